"""What share of a file's texts belongs to each class: counted, and corrected by a checked random sample."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from textcls_core.classifier import TextClassifier
from textcls_core.classify_file import classify_rows
from textcls_core.data.multi_label import as_matrix
from textcls_core.data.reading.columns import Columns, place_of
from textcls_core.data.reading.table import Table
from textcls_core.models.answers import Answer
from textcls_core.reports.checked import Checked
from textcls_core.reports.groups import groups_of
from textcls_core.reports.parts import Difference, Part, differences
from textcls_core.reports.shares import Rows
from textcls_core.reports.themes import Theme, find_themes
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.content_words import ContentWords
from textcls_core.text.showing import as_shown

SEVERAL_LABELS = Message("A text can have several labels, or none, so the shares need not add up to 100%.")
_TYPICAL = 2
_WORDS = 8
_TEXTS_FOR_WORDS = 20_000
_FEW_CLASSES = 3
_FEWEST_FOR_THEMES = 100
_TEXTS_FOR_THEMES = 400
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
    about: tuple[str, ...] = ()  # what a reader must know of the texts before reading any figure


@dataclass(frozen=True)
class Findings:
    file: str
    model: str
    whole: Part
    by: str | None
    groups: dict[str, Part]
    differences: list[Difference]
    typical: dict[str, list[str]]
    telling: dict[str, list[str]]
    themes: dict[str, list[Theme]]  # by class, the largest first
    accuracy: float | None  # of the model, on the checked texts
    notes: list[str]
    about: tuple[str, ...] = ()
    left_out: int = 0

    def as_json(self) -> dict[str, Any]:
        return asdict(self.whole) | {
            "corrected": self.whole.has_intervals,
            "by": self.by,
            "groups": {name: asdict(part) for name, part in self.groups.items()},
            "differences": [asdict(one) for one in self.differences],
            "typical_texts": self.typical,
            "telling_words": self.telling,
            "themes": {label: [theme.name for theme in some] for label, some in self.themes.items()},
            "accuracy": self.accuracy,
            "left_out": self.left_out,
            "notes": [*self.about, *self.notes],
        }


def _probabilities(answers: Sequence[Answer], width: int) -> np.ndarray:
    return np.array([list(answer.probabilities.values()) for answer in answers]).reshape(-1, width)


def classify_file(
    model: TextClassifier,
    name: str,
    table: Table,
    columns: Columns,
    by: str | None,
    on_progress: ProgressCallback = silent,
) -> Classified:
    place = place_of(table, by, "by") if by else None
    classes = model.trained_.labels
    texts = []
    cells = []
    answers = []
    left_out = unread = 0
    for row, answer in classify_rows(model.trained_, table, columns, on_progress):
        if row.problem:
            unread += 1
            continue
        if answer.reason:
            left_out += not row.is_blank
            continue
        texts.append(columns.text_of(row))
        answers.append(answer)
        cells += [] if place is None else [row.cells[place]]
    if not texts:
        raise TextClsError(Message("None of the texts has a token that this model reads."))
    notes = []
    if unread:
        notes.append(Message("Extra headers and broken rows that are left out: {count:,}.", count=unread))
    if 2 * sum(answer.unfamiliar for answer in answers) > len(answers):
        notes.append(
            Message("Most of these texts are in another language than the model's, or in words that it does not know.")
        )
    chosen = as_matrix(([one.label] if one.labels is None else one.labels for one in answers), classes)
    found = _probabilities(answers, len(classes))
    about = () if answers[0].labels is None else (SEVERAL_LABELS,)
    return Classified(
        table.name, name, list(map(str, classes)), texts, found, chosen, by, cells, left_out, tuple(notes), about
    )


def _typical(found: Classified, column: int) -> list[str]:
    """Texts that it is sure of, but not the surest tenth, which are mostly just the longest."""
    rows = np.flatnonzero(found.chosen[:, column])
    rows = rows[np.argsort(-found.probabilities[rows, column], kind="stable")][len(rows) // 10 :]
    return list(dict.fromkeys(as_shown(found.texts[row]) for row in rows[:200]))[:_TYPICAL]


def _telling(found: Classified) -> dict[str, list[str]]:
    some = np.random.default_rng(0).permutation(len(found.texts))[:_TEXTS_FOR_WORDS]
    content = ContentWords.of([found.texts[row] for row in some])
    return {name: content.telling(found.chosen[some, column], _WORDS) for column, name in enumerate(found.classes)}


def _themes(
    found: Classified, classes: list[str], kept: Mapping[str, list[Theme]], on_progress: ProgressCallback
) -> dict[str, list[Theme]]:
    """Those that the user `kept`. Other `classes` get some from a sample, unless the classes are many."""
    themes = dict(kept)
    for column, name in enumerate(classes if len(classes) <= _FEW_CLASSES else []):
        rows = np.random.default_rng(0).permutation(np.flatnonzero(found.chosen[:, column]))[:_TEXTS_FOR_THEMES]
        if name not in themes and len(rows) >= _FEWEST_FOR_THEMES:
            with suppress(TextClsError):  # they say too little
                themes[name] = find_themes([found.texts[row] for row in rows], None, on_progress).themes
    return {name: themes[name] for name in found.classes if themes.get(name)}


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


def findings(
    found: Classified,
    checked: Checked | None = None,
    themes: Mapping[str, list[Theme]] | None = None,
    on_progress: ProgressCallback = silent,
) -> Findings:
    group_of = np.array(groups_of(found.cells, found.by) if found.by else [], dtype=object)
    classes = found.classes
    chosen = found.chosen
    names = sorted(set(group_of))
    if checked:
        whole = Part.corrected(classes, chosen, checked.rows)
        groups = Part.of_groups(classes, chosen, checked.rows, group_of)
        notes = [_method(checked.rows), *checked.notes]
    else:
        whole = Part.raw(classes, chosen)
        groups = {name: Part.raw(classes, chosen[group_of == name]) for name in names}
        notes = [RAW_COUNTS]
    answered = classes[: checked.predicted.shape[1]] if checked else classes  # without the share of skipped texts
    if found.left_out:
        notes.append(
            Message(
                "Rows with no text that could be classified, and that are left out: {count:,}.", count=found.left_out
            )
        )
    return Findings(
        file=found.file,
        model=found.model,
        whole=whole,
        by=found.by,
        groups=groups,
        differences=differences(whole, groups),
        typical={name: _typical(found, column) for column, name in enumerate(classes)},
        telling=_telling(found),
        themes=_themes(found, answered, themes or {}, on_progress),
        accuracy=checked.accuracy if checked else None,
        notes=[*notes, *found.notes],
        about=found.about,
        left_out=found.left_out,
    )
