"""What the lessons show of pretrained models. Where the model is not on this machine, a stored result stands in.

`python -m tools.pretrained_results` stores those of the shipped lessons again. `python -m tools.prompting_results`
measures the accuracies of prompts again, which are always stored, since that takes minutes.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from textcls_core.models.backbones.backbone import DEFAULTS, MissingBackbone
from textcls_core.models.backbones.language_model import FLAN_T5_BASE
from textcls_core.models.backbones.loading import word_pieces
from textcls_core.system.storage import read_json
from textcls_core.zero_shot_classifier import zero_shot
from textcls_core.zero_shot_classifier.prompting import reading_of

FILE = Path(__file__).with_suffix(".json")
PROMPTING_FILE = Path(__file__).with_name("prompting_results.json")


def _pieces(text: str) -> list[str]:
    pieces = word_pieces(DEFAULTS["mixed"]).tokenizer.encode(text, add_special_tokens=False)
    return [piece for start, end in pieces.offsets if (piece := text[start:end].strip())]


def _classes(text: str, *classes: str) -> dict[str, float]:
    DEFAULTS["mixed"].folder()  # a lesson downloads nothing
    (answer,) = zero_shot(classes, device="cpu").classify([text])
    return {label: round(chance, 4) for label, chance in answer.checked().probabilities.items()}


def _asked(text: str, *classes: str) -> dict[str, Any]:
    FLAN_T5_BASE.folder()
    model = zero_shot(classes, model=FLAN_T5_BASE.address, device="cpu")
    (answer,) = model.classify([text])
    probabilities = answer.checked().probabilities
    reading = reading_of(model, text)
    return {
        "probabilities": {label: round(chance, 4) for label, chance in probabilities.items()},
        "read": reading.read,
        "next_words": [[piece, round(chance, 4)] for piece, chance in reading.next_words],
    }


WORK: dict[str, Callable[..., Any]] = {"pieces": _pieces, "classes": _classes, "asked": _asked}


def result_of(kind: str, *asked: str) -> tuple[Any, bool]:
    """With whether it is a stored one."""
    try:
        return WORK[kind](*asked), False
    except MissingBackbone:
        if (stored := read_json(FILE).get("|".join([kind, *asked]))) is None:
            raise
        return stored, True


def prompting_results() -> dict[str, Any]:
    """Return the `corpus`, and a list of trials under each of `wording` and `examples`."""
    return read_json(PROMPTING_FILE)
