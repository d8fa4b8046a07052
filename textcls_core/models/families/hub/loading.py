"""A hub classifier in memory. It is loaded once for each device, and nobody may change it."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from safetensors.torch import load_file

from textcls_core.models.backbones.hub_classifier import HUB_ENCODER, HubClassifier
from textcls_core.models.backbones.loading import LOADING, own_attention, reading
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_KEPT = 2  # in memory, beside those that a model still holds
_MOST_PIECES = 4096  # of one text. Attention needs memory for the square of this


class HubTokenizer:
    """The classifier's own tokenizer, set as it was saved. Each call changes its state, so threads take turns."""

    def __init__(self, tokenizer: Any, positions: int) -> None:
        self._tokenizer, self._turn = tokenizer, threading.Lock()
        self.limit = min(tokenizer.model_max_length, positions, _MOST_PIECES)  # pieces, with marks such as [CLS]
        self.padding = tokenizer.pad_token_id or 0
        tokenizer.truncation_side = "right"

    def __call__(self, texts: Sequence[str]) -> Any:
        with self._turn:
            return self._tokenizer(list(texts), truncation=True, max_length=self.limit)

    def fits(self, text: str) -> bool:
        with self._turn:
            return len(self._tokenizer(text, truncation=True, max_length=self.limit + 1)["input_ids"]) <= self.limit

    def knows(self, word: str) -> bool:
        with self._turn:
            ids = self._tokenizer(word, add_special_tokens=False, verbose=False)["input_ids"]
        return bool(ids) and self._tokenizer.unk_token_id not in ids


def _config(classifier: HubClassifier) -> Any:
    from transformers import CONFIG_MAPPING, MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING, AutoConfig

    folder, kind = classifier.sound_folder(), classifier.settings()["model_type"]
    known = kind in CONFIG_MAPPING and CONFIG_MAPPING[kind] in MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING
    if not known or classifier.settings().get("quantization_config"):
        raise TextClsError(
            Message("{name} needs code that is not part of transformers. Such code is never run.", name=classifier.name)
        )
    with reading(classifier) as settings:
        return AutoConfig.from_pretrained(folder, **settings)


@lru_cache(2 * _KEPT)  # one on a GPU is on the CPU too
def _model(classifier: HubClassifier, device: torch.device) -> Any:
    from transformers import MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING

    config = _config(classifier)
    with reading(classifier), torch.random.fork_rng([]), torch.device("cpu"):
        weights = {name: one for file in classifier.weight_files() for name, one in load_file(file).items()}
        kind: Any = MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING[type(config)]
        model, loaded = kind.from_pretrained(
            None,
            config=config,
            state_dict=weights,
            attn_implementation=own_attention() if classifier.model == HUB_ENCODER else "eager",
            dtype=torch.float32,
            output_loading_info=True,
        )
    if missing := sorted(loaded["missing_keys"]):  # transformers would fill them with random numbers
        raise TextClsError(
            Message("{name} lacks some of its weights, such as {weight}.", name=classifier.name, weight=missing[0])
        )
    return model.requires_grad_(False).eval().to(device)


@lru_cache(_KEPT)
def _tokenizer(classifier: HubClassifier) -> HubTokenizer:
    from transformers import AutoTokenizer

    config = _config(classifier)
    with reading(classifier) as settings:
        tokenizer = AutoTokenizer.from_pretrained(classifier.folder(), **settings)
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise ValueError("it has no vocabulary")
    positions = getattr(config, "max_position_embeddings", 0)
    if tokenizer.model_max_length > positions > 0:
        return HubTokenizer(tokenizer, positions - 2 * (positions % 8 == 2))  # RoBERTa's 514 are 512 and two unused
    return HubTokenizer(tokenizer, _MOST_PIECES)


def shared_classifier(classifier: HubClassifier, device: torch.device) -> Any:
    with LOADING:
        return _model(classifier, device)


def tokenizer_of(classifier: HubClassifier) -> HubTokenizer:
    with LOADING:
        return _tokenizer(classifier)
