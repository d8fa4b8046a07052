"""Classifying a file: one row out for each row in, a part at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from textcls_core.analysis.answers import Answer
from textcls_core.data.reading.columns import Columns
from textcls_core.data.reading.table import Row, Table, as_text, distinct_names
from textcls_core.progress import Progress, Report, silent

if TYPE_CHECKING:
    from textcls_core.classifier import TextClassifier

ADDED_COLUMNS = ("predicted_label", "confidence", "second_choice", "needs_review", "note")
THRESHOLD = 0.8
_ROWS_AT_ONCE = 500


def classify_rows(
    model: "TextClassifier", table: Table, columns: Columns, report: Report = silent
) -> Iterator[tuple[Row, Answer]]:
    total = sum(1 for _ in table.rows()) if report is not silent else 0
    rows, done = table.rows(), 0
    while part := list(islice(rows, _ROWS_AT_ONCE)):
        report(Progress("Classifying", done, total))
        answers = model.classify(["" if row.problem else columns.text_of(row) for row in part])
        for row, answer in zip(part, answers, strict=True):
            yield row, Answer(None, {}, reason=f"its row is unusable ({row.problem})") if row.problem else answer
        done += len(part)


def needs_review(answer: Answer, threshold: float) -> bool:
    return answer.confidence is None or answer.confidence < threshold or answer.unfamiliar


def output_rows(table: Table, answered: Iterable[tuple[Row, Answer]], threshold: float) -> Iterator[list[Any]]:
    """The header, then each row's own cells followed by ADDED_COLUMNS."""
    width = len(table.columns)
    yield distinct_names([*table.columns, *ADDED_COLUMNS])
    for row, answer in answered:
        cells = list(row.cells)
        if len(cells) > width:  # nothing is lost: the surplus joins the last column
            cells[width - 1 :] = [" | ".join(map(as_text, cells[width - 1 :]))]
        second = answer.ranked[1][0] if answer.probabilities else None
        confidence = None if answer.confidence is None else round(answer.confidence, 4)
        note = f"Not classified: {answer.reason}." if answer.reason else " ".join(answer.warnings)
        yield [*cells, answer.label, confidence, second, "yes" if needs_review(answer, threshold) else "no", note]
