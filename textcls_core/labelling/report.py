"""What share of a file's texts belongs to each class: counted, and corrected by a checked random sample."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textcls_core.classifier import TextClassifier
from textcls_core.data.checks import Checks
from textcls_core.data.corpus import Corpus, corpus_of
from textcls_core.data.label_sets import as_matrix, pack, unpack
from textcls_core.data.reading.columns import Columns, choose, place_of
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading, Table, filled
from textcls_core.data.splits import repeat_key
from textcls_core.evaluation.labels import spelled_as
from textcls_core.labelling.file import classify_rows
from textcls_core.labelling.groups import groups_of
from textcls_core.labelling.shares import borrowed_share, corrected_share
from textcls_core.models.answers import Answer
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Report, silent

FEWEST_IN_A_GROUP = 10  # checked texts, for a group to be corrected by its own, with an interval
_TYPICAL = 3
RAW_COUNTS = Message(
    "These are raw counts of the model's answers. Its mistakes do not cancel out, so the true shares may be far from "
    "them. A checked random sample would correct them."
)


@dataclass(frozen=True)
class Classified:
    """A file's rows that have a text. The arrays are [rows, classes]."""

    file: str
    model: str
    classes: list[str]
    texts: list[str]
    probabilities: np.ndarray
    chosen: np.ndarray
    by: str | None = None
    cells: list[Any] = field(default_factory=list)  # of the column `by`
    left_out: int = 0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Checked:
    """A random sample of the same rows, with the labels that a person gave them."""

    texts: list[str]
    labels: list[list[str]]
    probabilities: np.ndarray
    skipped: int = 0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Share:
    counted: float
    share: float
    interval: list[float] | None  # None: these rows have too few checked texts, or none


@dataclass(frozen=True)
class Part:
    """All the rows, or one group of them."""

    rows: int
    checked: int
    shares: dict[str, Share]


@dataclass(frozen=True)
class Findings:
    file: str
    model: str
    whole: Part
    by: str | None
    groups: dict[str, Part]
    typical: dict[str, list[str]]
    telling: dict[str, list[str]]
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        more = {"typical_texts": self.typical, "telling_words": self.telling, "notes": self.notes}
        groups = {name: asdict(part) for name, part in self.groups.items()}
        return asdict(self.whole) | {"corrected": bool(self.whole.checked), "by": self.by, "groups": groups} | more


def _probabilities(answers: Sequence[Answer], width: int) -> np.ndarray:
    return np.array([list(answer.probabilities.values()) for answer in answers]).reshape(-1, width)


def classify_file(
    model: TextClassifier, name: str, table: Table, columns: Columns, by: str | None, report: Report = silent
) -> Classified:
    place, classes = place_of(table, by, "by") if by else None, model.trained_.labels
    texts, cells, answers, left_out = [], [], [], 0
    for row, answer in classify_rows(model, table, columns, report):
        if answer.reason:
            left_out += bool(filled(row.cells))
            continue
        texts.append(columns.text_of(row))
        answers.append(answer)
        cells += [] if place is None else [row.cells[place]]
    if not texts:
        raise TextClsError(Message("None of the texts has a token that this model reads."))
    notes = []
    if 2 * sum(answer.unfamiliar for answer in answers) > len(answers):
        notes.append(
            Message("Most of these texts are in another language than the model's, or in words that it does not know.")
        )
    chosen = as_matrix(([one.label] if one.labels is None else one.labels for one in answers), classes)
    found = _probabilities(answers, len(classes))
    return Classified(
        table.name, name, list(map(str, classes)), texts, found, chosen, by, cells, left_out, tuple(notes)
    )


def read_checked(path: Path, reading: Reading, text_columns: Sequence[str]) -> Corpus:
    """`text_columns` are those of the file that it is a sample of, and are used if it has them too."""
    table = open_table(path, reading)
    if set(text_columns) <= set(table.columns) and table.has_header:
        reading = replace(reading, text_column=tuple(text_columns))
    return corpus_of(table, choose(table, reading, labelled=True))


def checked_by(model: TextClassifier, sample: Corpus) -> Checked:
    """Texts that the model was trained on would hide its mistakes, so they are left out."""
    rows, notes = sample.rows, []
    if model.seen_ is not None and (seen := model.seen_.among(rows["text"])).any():
        if seen.all():
            raise TextClsError(
                Message(
                    "The model was trained on the checked texts, so they cannot check it. Label a new random sample."
                )
            )
        notes.append(
            Message(
                "Checked texts that the model was trained on, and that are left out: {count:,}.", count=int(seen.sum())
            )
        )
        rows = rows[~seen]
    known, answers = model.trained_.labels, model.classify(rows["text"])
    rows = rows[[not answer.reason for answer in answers]]
    labels = [spelled_as(unpack(label), known) for label in rows["label"]]
    if not {one for some in labels for one in some} & set(map(str, known)):
        raise TextClsError(
            Message(
                "The checked texts have none of the model's labels: {names}.", names=", ".join(map(str, known[:20]))
            )
        )
    probabilities = _probabilities([answer for answer in answers if not answer.reason], len(known))
    return Checked(rows["text"].tolist(), labels, probabilities, notes=tuple(notes))


def _part(found: Classified, rows: np.ndarray, p_checked: np.ndarray, y_checked: np.ndarray, own: np.ndarray) -> Part:
    """`own` are the checked texts that correct these rows. With none, the whole file's correction is borrowed."""
    shares = {}
    for column, name in enumerate(found.classes):
        counted = float(found.chosen[rows, column].mean())
        p_all, p, y = found.probabilities[:, column], p_checked[:, column], y_checked[:, column]
        if len(own):
            shares[name] = Share(counted, *corrected_share(p_all[rows], p[own], y[own]))
        else:
            shares[name] = Share(counted, borrowed_share(p_all[rows], p_all, p, y) if len(y) else counted, None)
    return Part(len(rows), len(own), shares)


def _with_classes(found: Classified, checked: Checked) -> tuple[Classified, Checked]:
    """With the classes that only the checked texts have. The model gives them no probability."""
    more = sorted({label for labels in checked.labels for label in labels} - set(found.classes))
    arrays = [
        np.pad(one, [(0, 0), (0, len(more))]) for one in (found.probabilities, found.chosen, checked.probabilities)
    ]
    notes = [
        Message("The model does not know these labels of the checked texts: {names}.", names=", ".join(more))
    ] * bool(more)
    found = replace(found, classes=found.classes + more, probabilities=arrays[0], chosen=arrays[1])
    return found, replace(checked, probabilities=arrays[2], notes=(*checked.notes, *notes))


def _rows_of(checked: Checked, found: Classified) -> np.ndarray:
    """A row of the file for each checked text, or -1. A text that is checked again takes its next row."""
    places = defaultdict(list)
    for row, text in enumerate(found.texts):
        places[repeat_key(text)].append(row)
    keys = [repeat_key(text) for text in checked.texts]
    random = np.random.default_rng(0)
    turns = {key: cycle(random.permutation(places.get(key, [-1]))) for key in dict.fromkeys(keys)}
    return np.array([next(turns[key]) for key in keys], dtype=int)


def _typical(found: Classified, column: int) -> list[str]:
    """Texts that it is sure of, but not the surest tenth, which are mostly just the longest."""
    rows = np.flatnonzero(found.chosen[:, column])
    rows = rows[np.argsort(-found.probabilities[rows, column], kind="stable")][len(rows) // 10 :]
    return list(dict.fromkeys(found.texts[row] for row in rows[:200]))[:_TYPICAL]


def _telling(found: Classified) -> dict[str, list[str]]:
    classes = np.array(found.classes, dtype=object)
    labels = [pack(classes[chosen]) for chosen in found.chosen]
    rows = pd.DataFrame(
        {"text": [text.encode(errors="replace").decode() for text in found.texts], "label": labels, "split": "train"}
    )
    return Checks(Corpus(found.file, rows)).telling_words if found.chosen.any() else {}


def _notes(found: Classified, checked: Checked, outside: int) -> list[str]:
    method = Message(
        "The shares are corrected for the model's mistakes by {count:,} checked texts, and have 95% intervals. That "
        "holds only if those texts were drawn at random from this file.",
        count=len(checked.texts),
    )
    counted = {
        Message("Checked texts that are not in this file: {count:,}.", count=outside): outside,
        Message(
            "Check texts that were skipped: {count:,}. If they differ from the rest, the shares are off.",
            count=checked.skipped,
        ): checked.skipped,
        Message(
            "Rows with no text that could be classified, and that are left out: {count:,}.", count=found.left_out
        ): found.left_out,
    }
    doubts = [note for note, count in counted.items() if count]
    return [method if checked.texts else RAW_COUNTS, *doubts, *checked.notes, *found.notes]


def findings(found: Classified, checked: Checked | None = None) -> Findings:
    found, checked = _with_classes(found, checked or Checked([], [], np.zeros((0, len(found.classes)))))
    p_checked, y_checked, places = (
        checked.probabilities,
        as_matrix(checked.labels, found.classes),
        _rows_of(checked, found),
    )
    groups = {}
    if found.by:
        group_of = np.array(groups_of(found.cells, found.by), dtype=object)
        for name in sorted(set(group_of)):
            inside = np.flatnonzero((places >= 0) & (group_of[places] == name))
            inside = inside if len(inside) >= FEWEST_IN_A_GROUP else inside[:0]
            groups[name] = _part(found, np.flatnonzero(group_of == name), p_checked, y_checked, inside)
    whole = _part(found, np.arange(len(found.texts)), p_checked, y_checked, np.arange(len(y_checked)))
    typical = {name: _typical(found, column) for column, name in enumerate(found.classes)}
    notes = _notes(found, checked, int((places < 0).sum()))
    return Findings(found.file, found.model, whole, found.by, groups, typical, _telling(found), notes)
