"""What share of a file's texts belongs to each class: counted, and corrected by a checked random sample."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from textcls_core.classifier import TextClassifier
from textcls_core.data.checks import Checks
from textcls_core.data.corpus import Corpus
from textcls_core.data.multi_label import as_matrix, pack
from textcls_core.data.reading.columns import Columns, place_of
from textcls_core.data.reading.table import Table, filled
from textcls_core.labelling.checked import Checked
from textcls_core.labelling.classify_file import classify_rows
from textcls_core.labelling.groups import groups_of
from textcls_core.labelling.shares import Rows, corrected_share, expected_labels
from textcls_core.models.answers import Answer
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent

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
class Share:
    counted: float
    share: float
    interval: list[float] | None  # None: these rows have too few checked texts, or none


@dataclass(frozen=True)
class Part:
    """All the rows, or one group of them."""

    rows: int
    checked: int  # different texts of the random sample
    shares: dict[str, Share]

    @property
    def has_intervals(self) -> bool:
        return all(share.interval for share in self.shares.values())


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
        return asdict(self.whole) | {"corrected": self.whole.has_intervals, "by": self.by, "groups": groups} | more


def _probabilities(answers: Sequence[Answer], width: int) -> np.ndarray:
    return np.array([list(answer.probabilities.values()) for answer in answers]).reshape(-1, width)


def classify_file(
    model: TextClassifier, name: str, table: Table, columns: Columns, by: str | None, report: ProgressCallback = silent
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


def _method(rows: Rows) -> str:
    if not rows.unknown.any():
        return Message("Every row has a label that a person gave, so the shares are exact.")
    if not rows.sample_size:
        return Message("No text of the random sample has a label yet, so only the labelled rows narrow the intervals.")
    return Message(
        "Rows with a known label are counted. The others are estimated from the model's answers, corrected by "
        "{count:,} checked texts. The 95% intervals hold only if those were drawn at random from this file.",
        count=rows.sample_size,
    )


def _raw(found: Classified, inside: np.ndarray) -> Part:
    counted = found.chosen[inside].mean(axis=0).tolist()
    return Part(
        int(inside.sum()), 0, {name: Share(one, one, None) for name, one in zip(found.classes, counted, strict=True)}
    )


def _corrected(found: Classified, inside: np.ndarray, rows: Rows, expected: np.ndarray | None = None) -> Part:
    """With too few checked texts of its own, a group takes the mean of its `expected` labels, and has no interval."""
    own, shares = rows.where(inside), {}
    borrows = own.sample_size < FEWEST_IN_A_GROUP and own.unknown.any()
    for column, name in enumerate(found.classes):
        counted = float(found.chosen[inside, column].mean())
        if expected is not None and borrows:
            shares[name] = Share(counted, float(expected[inside, column].mean().clip(0, 1)), None)
        else:
            shares[name] = Share(counted, *corrected_share(own, column))
    return Part(len(own.text), own.sample_size, shares)


def findings(found: Classified, checked: Checked | None = None) -> Findings:
    everything = np.ones(len(found.texts), bool)
    group_of = np.array(groups_of(found.cells, found.by) if found.by else [], dtype=object)
    names = sorted(set(group_of))
    if checked:
        expected = np.column_stack([expected_labels(checked.rows, column) for column in range(len(found.classes))])
        whole = _corrected(found, everything, checked.rows)
        groups = {name: _corrected(found, group_of == name, checked.rows, expected) for name in names}
        notes = [_method(checked.rows), *checked.notes]
    else:
        whole, groups = _raw(found, everything), {name: _raw(found, group_of == name) for name in names}
        notes = [RAW_COUNTS]
    if found.left_out:
        notes.append(
            Message(
                "Rows with no text that could be classified, and that are left out: {count:,}.", count=found.left_out
            )
        )
    typical = {name: _typical(found, column) for column, name in enumerate(found.classes)}
    return Findings(found.file, found.model, whole, found.by, groups, typical, _telling(found), [*notes, *found.notes])
