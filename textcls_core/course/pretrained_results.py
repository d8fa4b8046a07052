"""What the lessons show of pretrained models. Where the model is not on this machine, a stored result stands in.

`python -m textcls_core.course.pretrained_results` stores those of the shipped lessons again.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from textcls_core.course.lessons import SHIPPED, read_lesson
from textcls_core.experiments.zero_shot import zero_shot
from textcls_core.models.backbones.backbone import DEFAULTS, MissingBackbone
from textcls_core.models.backbones.loading import word_pieces
from textcls_core.system.storage import read_json, write_json

_FILE = Path(__file__).with_suffix(".json")


def _pieces(text: str) -> list[str]:
    pieces = word_pieces(DEFAULTS["mixed"]).tokenizer.encode(text, add_special_tokens=False)
    return [piece for start, end in pieces.offsets if (piece := text[start:end].strip())]


def _classes(text: str, *classes: str) -> dict[str, float]:
    DEFAULTS["mixed"].folder()  # a lesson downloads nothing
    (answer,) = zero_shot(classes, device="cpu").classify([text])
    return {label: round(chance, 4) for label, chance in answer.checked().probabilities.items()}


_WORK: dict[str, Callable[..., Any]] = {"pieces": _pieces, "classes": _classes}


def result_of(kind: str, *asked: str) -> tuple[Any, bool]:
    """With whether it is a stored one."""
    try:
        return _WORK[kind](*asked), False
    except MissingBackbone:
        if (stored := read_json(_FILE).get("|".join([kind, *asked]))) is None:
            raise
        return stored, True


if __name__ == "__main__":
    views = [view for path in sorted(SHIPPED.glob("*.md")) for step in read_lesson(path).steps for view in step.views]
    jobs = [(view.page, *view.choices["text"], *view.choices.get("class", [])) for view in views if view.page in _WORK]
    write_json(_FILE, {"|".join(job): _WORK[job[0]](*job[1:]) for job in jobs})
