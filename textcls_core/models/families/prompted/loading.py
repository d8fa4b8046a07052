"""A language model in memory. It is loaded once for each device, and nobody may change it."""

from functools import lru_cache
from typing import Any

import torch

from textcls_core.models.backbones.backbone import damaged
from textcls_core.models.backbones.language_model import LanguageModel
from textcls_core.models.backbones.loading import LOADING, reading
from textcls_core.models.families.hub.loading import read_weights, saved_tokenizer
from textcls_core.models.families.prompted.options import PromptedOptions
from textcls_core.models.families.prompted.question import Question
from textcls_core.models.families.prompted.scoring import DecoderScorer, EncoderDecoderScorer, Scorer
from textcls_core.models.families.prompted.tokenizer import PromptTokenizer
from textcls_core.models.fast_ops.linear import replace_linear_layers
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_KEPT = 3  # in memory, beside those that a classifier still holds
_MOST_PIECES = 2048  # of a prompt with its text, which bounds the time of one answer
_LIMITS_IN_A_CONFIG = ("max_position_embeddings", "n_positions", "max_seq_len")


@lru_cache(_KEPT)
def _model(saved: LanguageModel, device: torch.device) -> Any:
    model, loaded = read_weights(saved, None)
    if loaded["mismatched_keys"] or len(saved_tokenizer(saved)) > model.get_input_embeddings().num_embeddings:
        raise damaged(saved.name)
    model.requires_grad_(False).eval()
    if not model.config.is_encoder_decoder and not _keeps_keys_and_values(model):
        raise TextClsError(
            Message(
                "{name} is not a transformer that reads from left to right, so it cannot be asked.", name=saved.name
            )
        )
    replace_linear_layers(model)
    return model.to(device)


def _keeps_keys_and_values(decoder: Any) -> bool:
    output = decoder.base_model(input_ids=torch.zeros(1, 1, dtype=torch.long), use_cache=True)
    return getattr(output, "cache", None) is not None


@lru_cache(_KEPT)
def _tokenizer(saved: LanguageModel) -> PromptTokenizer:
    with reading(saved):
        return PromptTokenizer(saved, saved_tokenizer(saved))


@lru_cache(64)
def _question(options: PromptedOptions) -> Question:
    saved = options.pinned_backbone
    tokenizer = _tokenizer(saved)
    settings = saved.settings()
    limits = [settings.get(name) or _MOST_PIECES for name in _LIMITS_IN_A_CONFIG]
    positions = min(_MOST_PIECES, saved_tokenizer(saved).model_max_length, *limits)
    return Question(options, tokenizer, positions, bool(settings.get("is_encoder_decoder")))


def question_of(options: PromptedOptions) -> Question:
    """It needs only the tokenizer, so a faulty prompt is refused before the weights are read."""
    with LOADING:
        return _question(options)


def scorer_of(options: PromptedOptions, device: torch.device) -> Scorer:
    with LOADING:
        question = _question(options)
        model = _model(options.pinned_backbone, device)
    kind = EncoderDecoderScorer if model.config.is_encoder_decoder else DecoderScorer
    return kind(model, question, device)
