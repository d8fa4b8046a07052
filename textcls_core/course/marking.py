"""Scoring hand-ins on the teacher's own texts. A hand-in is a checkpoint, which is data: none of its code is run."""

import hashlib
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel

from textcls_core.checkpoints import archive
from textcls_core.checkpoints.header import MODEL
from textcls_core.classifier import TextClassifier, load
from textcls_core.data.label_spelling import spelled_as
from textcls_core.data.multi_label import unpack
from textcls_core.evaluation.intervals import wilson
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent

SAME_WEIGHTS = Message(
    "Equal weights are no proof of copying: the same model, settings, seed and texts give the same weights."
)


class Mark(BaseModel):
    name: str
    model: str | None = None
    accuracy: float | None = None
    interval: list[float] | None = None
    seen: int | None = None  # how many of the texts it says that it was trained on; they are not scored
    weights: str | None = None  # a digest
    same_as: list[str] = []  # the others with identical weights
    error: str | None = None


def _digest(model: TextClassifier) -> str:
    digest = hashlib.sha256()
    for _, tensor in sorted(model.trained_.network.state_dict().items()):
        digest.update(tensor.cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


def _in_the_teachers_spelling(labels: Sequence[Any], wanted: Collection[str]) -> dict[str, str]:
    """Of the model's labels and the teacher's. A model may lack a class, or have one more, but not misname one."""
    own = dict(zip(map(str, labels), spelled_as(labels, wanted), strict=True))
    theirs = dict(zip(wanted, spelled_as(wanted, labels), strict=True))
    lacking = [name for name in theirs if theirs[name] not in own]
    extra = set(own.values()) - set(wanted)
    if lacking and extra:
        raise TextClsError(
            Message(
                "Its labels ({own}) are not those of the texts ({wanted}).",
                own=", ".join(sorted(extra)[:5]),
                wanted=", ".join(sorted(lacking)[:5]),
            )
        )
    return own | {name: own.get(spelled, name) for name, spelled in theirs.items()}


def mark_model(name: str, model: TextClassifier, rows: pd.DataFrame, include_seen: bool = False) -> Mark:
    """On the texts that the model did not see in training. One that it cannot read is a mistake.

    Of several labels, all must be right.
    """
    wanted = sorted({one for label in set(rows["label"]) for one in unpack(label)})
    spelling = _in_the_teachers_spelling(model.trained_.labels, wanted)
    seen = None
    if model.seen_ is not None and not include_seen:
        is_seen = model.seen_.among(rows["text"])
        rows = rows[~is_seen]
        seen = int(is_seen.sum())
    if rows.empty:
        raise TextClsError(Message("It was trained on every one of the texts, so none is left to mark it on."))
    right = 0
    for answer, true in zip(model.classify(rows["text"]), rows["label"], strict=True):
        if not answer.reason:
            given = [answer.label] if answer.labels is None else answer.labels
            right += {spelling[str(one)] for one in given} == {spelling[one] for one in unpack(true)}
    return Mark(
        name=name,
        model=model.model,
        accuracy=right / len(rows),
        interval=wilson(right, len(rows)),
        seen=seen,
        weights=_digest(model),
    )


def with_copies_named(marks: Sequence[Mark]) -> list[Mark]:
    def others(mark: Mark) -> list[str]:
        return [other.name for other in marks if other is not mark and mark.weights and other.weights == mark.weights]

    return [mark.model_copy(update={"same_as": others(mark)}) for mark in marks]


def _open(hand_in: Path, scratch: Path, device: str) -> TextClassifier:
    """A zip, or a folder with one checkpoint or one zip somewhere in it."""
    if hand_in.is_dir():
        found = [path.parent for path in hand_in.rglob(MODEL)] or list(hand_in.rglob("[!.]*.zip"))
        if len(found) != 1:
            raise TextClsError(
                Message(
                    "{name} must hold exactly one checkpoint, but it holds {count}.",
                    name=hand_in.name,
                    count=len(found),
                )
            )
        hand_in = found[0]
    if hand_in.is_dir():
        return load(hand_in, device)
    archive.unpack(hand_in, scratch / "model")
    return load(scratch / "model", device)


def mark_folder(
    folder: Path,
    rows: pd.DataFrame,
    device: str = "auto",
    skip: Collection[Path] = (),
    on_progress: ProgressCallback = silent,
) -> list[Mark]:
    """One mark for each thing in the folder, but for hidden files and those to `skip`."""
    if not folder.is_dir():
        raise TextClsError(Message("{folder} is not a folder of hand-ins.", folder=folder))
    skipped = {path.resolve() for path in skip}
    listed = [folder] if (folder / MODEL).is_file() else sorted(folder.iterdir())
    hand_ins = [
        one for one in listed if not one.name.startswith((".", "~$", "__MACOSX")) and one.resolve() not in skipped
    ]
    if not hand_ins:
        raise TextClsError(Message("There is no hand-in in {folder}.", folder=folder))
    marks = []
    for done, hand_in in enumerate(hand_ins):
        on_progress(Progress(Message("Marking"), done, len(hand_ins)))
        name = hand_in.stem if hand_in.is_file() and hand_in.suffix.lower() == ".zip" else hand_in.name
        with tempfile.TemporaryDirectory() as scratch:
            try:
                marks.append(mark_model(name, _open(hand_in, Path(scratch), device), rows))
            except Exception as error:  # whatever is wrong with one hand-in, the others are marked
                cause = str(error).replace(str(Path(scratch, "model")), hand_in.name)
                marks.append(Mark(name=name, error=cause or type(error).__name__))
    return with_copies_named(marks)


def mark_rows(marks: Sequence[Mark]) -> list[list[object]]:
    """For a spreadsheet. The first row is the header."""
    rows: list[list[object]] = [["name", "model", "accuracy", "low", "high", "seen", "same weights as", "error"]]
    for mark in marks:
        low, high = mark.interval or (None, None)
        rows.append([mark.name, mark.model, mark.accuracy, low, high, mark.seen, ", ".join(mark.same_as), mark.error])
    return rows
