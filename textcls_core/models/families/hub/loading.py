"""A hub classifier in memory. It is loaded once for each device, and nobody may change it."""

import sys
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import torch
from safetensors.torch import load_file

from textcls_core.models.backbones.backbone import ARCHITECTURES, WEIGHTS, architecture
from textcls_core.models.backbones.hub_classifier import HUB_ENCODER, HUB_OTHER, HubClassifier
from textcls_core.models.backbones.hub_model import HubModel
from textcls_core.models.backbones.loading import LOADING, own_attention, reading
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_KEPT = 2  # in memory, beside those that a model still holds
_MOST_PIECES = 4096  # of one text. Attention needs memory for the square of this


class HubTokenizer:
    """The classifier's own tokenizer, set as it was saved. Each call changes its state, so threads take turns."""

    _turn = threading.Lock()

    def __init__(self, classifier: HubClassifier, tokenizer: Any, positions: int, vectors: int) -> None:
        """The weights have room for this many `positions`, and have `vectors` for this many pieces."""
        self._classifier = classifier
        self._tokenizer = tokenizer
        self._vectors = vectors
        self.limit = min(tokenizer.model_max_length, positions, _MOST_PIECES)  # pieces, with marks such as [CLS]
        self.padding = min(tokenizer.pad_token_id or 0, vectors - 1)  # padding is masked, but it needs a vector
        self.cuts_start = tokenizer.truncation_side == "left"
        if len(tokenizer) > vectors:  # a special token that no text needs, such as an added [PAD], does no harm
            self._check_ids(set(tokenizer.get_vocab().values()) - set(tokenizer.all_special_ids))

    def _check_ids(self, ids: Iterable[int]) -> None:
        if max(ids, default=0) >= self._vectors:
            raise TextClsError(
                Message(
                    "The tokenizer of {name} has more tokens than its weights: {tokens:,} against {vectors:,}. Tokens "
                    "were added without resize_token_embeddings(), or the tokenizer belongs to another model.",
                    name=self._classifier.name,
                    tokens=len(self._tokenizer),
                    vectors=self._vectors,
                )
            )

    def __call__(self, texts: Sequence[str]) -> Any:
        with self._turn:
            encoded = self._tokenizer(list(texts), truncation=True, max_length=self.limit)
        self._check_ids(chain.from_iterable(encoded["input_ids"]))
        return encoded

    def fits(self, text: str) -> bool:
        with self._turn:
            return len(self._tokenizer(text, truncation=True, max_length=self.limit + 1)["input_ids"]) <= self.limit

    def knows(self, word: str) -> bool:
        with self._turn:
            ids = self._tokenizer(word, add_special_tokens=False, verbose=False)["input_ids"]
        return bool(ids) and self._tokenizer.unk_token_id not in ids


def _needs_code(saved: HubModel) -> TextClsError:
    return TextClsError(
        Message("{name} needs code that is not part of transformers. Such code is never run.", name=saved.name)
    )


def _config(saved: HubModel) -> Any:
    from transformers import CONFIG_MAPPING, AutoConfig

    folder = saved.sound_folder()
    stated = saved.settings()
    kind = stated["model_type"]
    if kind not in CONFIG_MAPPING or CONFIG_MAPPING[kind] not in saved.classes_in_transformers():
        raise _needs_code(saved)
    if stated.get("quantization_config"):
        raise TextClsError(
            Message("The weights of {name} are quantised. Use the model that they were made from.", name=saved.name)
        )
    if stated.get("transformers_weights") not in (None, WEIGHTS, f"{WEIGHTS}.index.json"):
        raise TextClsError(
            Message("The config.json of {name} names other weights than model.safetensors.", name=saved.name)
        )
    with reading(saved) as settings:
        return AutoConfig.from_pretrained(folder, return_dict=True, **settings)


@lru_cache(_KEPT)
def saved_tokenizer(saved: HubModel) -> Any:
    from transformers import AutoTokenizer

    _config(saved)  # its refusals say more than the tokenizer's would
    with reading(saved) as settings:
        try:
            tokenizer = AutoTokenizer.from_pretrained(saved.folder(), **settings)
        except ImportError as error:  # such as fugashi, which cuts Japanese
            raise TextClsError(
                Message(
                    "The tokenizer of {name} needs a package that is not installed: {cause}",
                    name=saved.name,
                    cause=" ".join(str(error).split()),
                )
            ) from error
        except ValueError as error:
            if "trust_remote_code" in str(error):
                raise _needs_code(saved) from error
            raise
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise ValueError("it has no vocabulary")
    return tokenizer


def _can_be_drawn(classifier: HubClassifier) -> bool:
    """Drawing needs each piece's place in the text, which a tokenizer that is written in Python does not give."""
    tokenizer = saved_tokenizer(classifier)
    return architecture(classifier.settings()) in ARCHITECTURES and tokenizer.is_fast


def _check_weights(classifier: HubClassifier, model: Any, loaded: dict[str, Any]) -> None:
    """Refuse weights of another size. transformers has put random numbers in their place."""
    name = classifier.name
    labels = len(classifier.labels)
    outputs = model.config.num_labels
    for weight, stored, expected in sorted(loaded["mismatched_keys"]):
        if weight.startswith(f"{model.base_model_prefix}.") or expected[0] != model.config.num_labels:
            raise TextClsError(
                Message(
                    "The weight {weight} of {name} has another size than its config.json says.",
                    name=name,
                    weight=weight,
                )
            )
        outputs = stored[0]
    if outputs != labels or loaded["mismatched_keys"]:
        raise TextClsError(
            Message(
                "{name} has {labels} names of labels for the {outputs} outputs of its head. Give each output a name "
                "in id2label, in its config.json.",
                name=name,
                labels=labels,
                outputs=outputs,
            )
        )


def read_weights(saved: HubModel, attention: str | None) -> tuple[Any, dict[str, Any]]:
    """Return the model, and what transformers says of its loading. Only safetensors files are opened."""
    config = _config(saved)
    with reading(saved), torch.random.fork_rng([]), torch.device("cpu"):
        weights = {name: one for file in saved.weight_files() for name, one in load_file(file).items()}
        model, loaded = saved.classes_in_transformers()[type(config)].from_pretrained(
            None,
            config=config,
            state_dict=weights,
            attn_implementation=attention,
            dtype=torch.float32,
            ignore_mismatched_sizes=True,
            output_loading_info=True,
        )
    if missing := sorted(loaded["missing_keys"]):
        raise TextClsError(
            Message("{name} lacks some of its weights, such as {weight}.", name=saved.name, weight=missing[0])
        )
    return model, loaded


@lru_cache(2 * _KEPT)  # one on a GPU is on the CPU too
def _model(classifier: HubClassifier, device: torch.device) -> Any:
    model, loaded = read_weights(classifier, own_attention() if _can_be_drawn(classifier) else "eager")
    _check_weights(classifier, model, loaded)
    return model.requires_grad_(False).eval().to(device)


def _positions(model: Any) -> int:
    """Return how many pieces it can place. RoBERTa and its like count from one past the id of padding."""
    positions = getattr(model.config, "max_position_embeddings", None) or 0
    if positions <= 0:
        return _MOST_PIECES
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return positions if padding is None else positions - padding - 1


@lru_cache(_KEPT)
def _tokenizer(classifier: HubClassifier) -> HubTokenizer:
    model = _model(classifier, torch.device("cpu"))
    vectors = getattr(model.config, "vocab_size", None) or sys.maxsize
    return HubTokenizer(classifier, saved_tokenizer(classifier), _positions(model), vectors)


def model_of(classifier: HubClassifier) -> str:
    """Return which of our two models it is."""
    with LOADING:
        return HUB_ENCODER if _can_be_drawn(classifier) else HUB_OTHER


def shared_classifier(classifier: HubClassifier, device: torch.device) -> Any:
    with LOADING:
        return _model(classifier, device)


def tokenizer_of(classifier: HubClassifier) -> HubTokenizer:
    with LOADING:
        return _tokenizer(classifier)
