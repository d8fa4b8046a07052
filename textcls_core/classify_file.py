"""Classifying a file: one row out for each row in, a part at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from textcls_core.data.reading.columns import Columns
from textcls_core.data.reading.decoding import is_damaged
from textcls_core.data.reading.table import Row, Table, as_text, distinct_names
from textcls_core.data.writing import XLSX_CHARACTERS, XLSX_ROWS, write_rows
from textcls_core.models.answers import UNSURE, Answer, classify
from textcls_core.models.trained import TrainedModel
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.text.empty_cells import has_words

ADDED_COLUMNS = ("predicted_label", "confidence", "second_choice", "needs_review", "note")
THRESHOLD = 0.8
_ROWS_AT_ONCE = 500


class Prediction(NamedTuple):
    """What the output needs of an answer."""

    label: Any
    confidence: float | None
    second: Any
    notes: tuple[str, ...]
    unfamiliar: bool
    labels: tuple[Any, ...] = ()  # each that it counts for

    @classmethod
    def of(cls, answer: Answer) -> "Prediction":
        if answer.confidence is None:
            return cls(None, None, None, (Message("Not classified: {reason}.", reason=answer.reason),), True)
        if answer.labels is None or answer.least_sure is None:
            confidence = round(answer.confidence, 4)
            second = answer.ranked[1][0]
            return cls(answer.label, confidence, second, answer.warnings, answer.unfamiliar, (answer.label,))
        second = next((label for label, _ in answer.ranked if label not in answer.labels), None)
        labels = "; ".join(map(str, answer.labels))
        return cls(
            labels, round(answer.least_sure, 4), second, answer.warnings, answer.unfamiliar, tuple(answer.labels)
        )

    def needs_review(self, threshold: float) -> bool:
        return self.unfamiliar or UNSURE in self.notes or (self.confidence or 0) < threshold


def classify_cells(model: TrainedModel, cells: Sequence[str]) -> list[Answer]:
    """A cell with no word in it, such as -99 or a bare link, gets no label."""
    answers = classify(model, cells)
    no_words = Answer(None, {}, reason=Message("it has no words"), labels=[] if model.thresholds else None)
    return [one if one.reason or has_words(cell) else no_words for cell, one in zip(cells, answers, strict=True)]


def _with_row_notes(answer: Answer, row: Row, text: str) -> Answer:
    if row.problem:
        return replace(answer, reason=Message("its row has {problem}", problem=row.problem))
    if is_damaged(text):
        return replace(answer, warnings=(*answer.warnings, Message("The text has NUL bytes or broken characters.")))
    return answer


def classify_rows(
    model: TrainedModel, table: Table, columns: Columns, on_progress: ProgressCallback = silent
) -> Iterator[tuple[Row, Answer]]:
    total = sum(1 for _ in table.rows()) if on_progress is not silent else 0
    rows = table.rows()
    done = 0
    while part := list(islice(rows, _ROWS_AT_ONCE)):
        on_progress(Progress(Message("Classifying"), done, total))
        texts = [columns.text_of(row) for row in part]
        for row, text, found in zip(part, texts, classify_cells(model, texts), strict=True):
            yield row, _with_row_notes(found, row, text)
        done += len(part)


def own_cells(table: Table, row: Row) -> list[Any]:
    """One for each column. Nothing is lost: any surplus joins the last."""
    cells = list(row.cells)
    width = len(table.columns)
    if len(cells) > width:
        cells[width - 1 :] = [" | ".join(map(as_text, cells[width - 1 :]))]
    return cells


def output_rows(
    table: Table, answered: Iterable[tuple[Row, Prediction]], threshold: float, translate: Callable[[str], str] = str
) -> Iterator[list[Any]]:
    """The header, then each row's own cells followed by ADDED_COLUMNS."""
    yield distinct_names([*table.columns, *ADDED_COLUMNS])
    for row, prediction in answered:
        review = "yes" if prediction.needs_review(threshold) else "no"
        yield [
            *own_cells(table, row),
            prediction.label,
            prediction.confidence,
            prediction.second,
            review,
            " ".join(map(translate, prediction.notes)),
        ]


@dataclass(frozen=True)
class ClassifiedFile:
    """A file's answers, kept so that the threshold can change. Its rows are read again when they are written."""

    table: Table
    answers: list[Prediction]
    fits_xlsx: bool

    @classmethod
    def of(
        cls, model: TrainedModel, table: Table, columns: Columns, on_progress: ProgressCallback = silent
    ) -> "ClassifiedFile":
        answers = []
        longest = 0
        for row, answer in classify_rows(model, table, columns, on_progress):
            answers.append(Prediction.of(answer))
            longest = max(longest, *(len(as_text(cell)) for cell in row.cells))
        return cls(table, answers, longest <= XLSX_CHARACTERS and len(answers) < XLSX_ROWS)

    @property
    def unanswered(self) -> int:
        return sum(prediction.confidence is None for prediction in self.answers)

    @property
    def counts(self) -> Counter[Any]:
        return Counter(label for prediction in self.answers for label in prediction.labels)

    @property
    def unsure(self) -> int:
        return sum(UNSURE in prediction.notes for prediction in self.answers)

    def to_review(self, threshold: float) -> int:
        return sum(prediction.needs_review(threshold) for prediction in self.answers)

    def rows(self, threshold: float, translate: Callable[[str], str] = str) -> Iterator[list[Any]]:
        return output_rows(self.table, zip(self.table.rows(), self.answers, strict=True), threshold, translate)

    def write(self, path: Path, threshold: float, translate: Callable[[str], str] = str) -> None:
        write_rows(path, self.rows(threshold, translate))
