"""Scoring hand-ins on the teacher's own texts. A hand-in is a checkpoint, which is data: none of its code is run."""

import hashlib
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from textcls_core.checkpoints import archive
from textcls_core.checkpoints.header import MODEL
from textcls_core.classifier import TextClassifier, load
from textcls_core.data.label_sets import pack, unpack
from textcls_core.evaluation.intervals import wilson
from textcls_core.evaluation.labels import spelled_as
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, Report, silent


class Mark(BaseModel):
    name: str
    model: str | None = None
    accuracy: float | None = None
    interval: list[float] | None = None
    seen: int | None = None  # how many of the texts it says that it was trained on
    weights: str | None = None  # a digest
    same_as: list[str] = []  # the others with identical weights
    error: str | None = None


def _digest(model: TextClassifier) -> str:
    digest = hashlib.sha256()
    for _, tensor in sorted(model.trained_.network.state_dict().items()):
        digest.update(tensor.cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


def mark_model(name: str, model: TextClassifier, rows: pd.DataFrame) -> Mark:
    """A text that the model cannot read is a mistake, so that everyone is marked on the same texts.

    Of several labels, all must be right.
    """
    texts, labels = rows["text"].tolist(), model.trained_.labels
    true = [pack(spelled_as(unpack(label), labels)) for label in rows["label"]]
    wanted = {one for label in true for one in unpack(label)}
    if not wanted & set(map(str, labels)):
        raise TextClsError(
            Message(
                "Its labels ({own}) are not those of the texts ({wanted}).",
                own=", ".join(map(str, labels[:5])),
                wanted=", ".join(sorted(wanted)[:5]),
            )
        )
    given = [
        "" if one.reason else pack([one.label] if one.labels is None else one.labels) for one in model.classify(texts)
    ]
    right = sum(answer == label for answer, label in zip(given, true, strict=True))
    return Mark(
        name=name,
        model=model.model,
        accuracy=right / len(texts),
        interval=wilson(right, len(texts)),
        seen=None if model.seen_ is None else int(model.seen_.among(texts).sum()),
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
    folder: Path, rows: pd.DataFrame, device: str = "auto", skip: Collection[Path] = (), report: Report = silent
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
        report(Progress(Message("Marking"), done, len(hand_ins)))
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
