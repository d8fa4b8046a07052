"""A first look at a file: how it would be read, or what the user has yet to say."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from textcls_core.data.reading.columns import Columns, choose
from textcls_core.data.reading.formats import open_table, sheet_names
from textcls_core.data.reading.multi_label import reading_for
from textcls_core.data.reading.table import Reading, ReadingError, Table, as_text

ROWS_SHOWN = 5
_CHARACTERS_SHOWN = 300


@dataclass(frozen=True)
class Preview:
    reading: Reading  # the user's choices, with every settled guess filled in
    sheets: list[str]
    table: Table | None = None  # None while the sheet or the encoding is in question
    rows: list[list[str]] = field(default_factory=list)
    columns: Columns | None = None  # None exactly when there is a question
    question: ReadingError | None = None

    @property
    def notes(self) -> list[str]:
        return [*(self.table.notes if self.table else ()), *(self.columns.notes if self.columns else ())]


def _filled_in(reading: Reading, table: Table, columns: Columns, labelled: bool) -> Reading:
    reading = replace(reading, text_column=tuple(table.columns[place] for place in columns.text))
    if labelled and columns.label is not None:
        reading = replace(reading, label_column=table.columns[columns.label])
    if labelled and columns.split is not None:
        reading = replace(reading, split_column=table.columns[columns.split])
    return reading


def preview(path: Path, reading: Reading, labelled: bool, label_set: Sequence[str] = ()) -> Preview:
    """A problem that no setting can mend is raised. One that a setting can mend is the `question`."""
    try:
        table = open_table(path, reading)
        width = len(table.columns)
        first_rows = islice(table.rows(), ROWS_SHOWN)
        rows = [[as_text(cell)[:_CHARACTERS_SHOWN] for cell in row.cells[:width]] for row in first_rows]
    except ReadingError as question:
        return Preview(reading, sheet_names(path), question=question)
    reading = replace(reading_for(table, reading, label_set), sheet=table.sheet, header=table.has_header)
    try:
        columns = choose(table, reading, labelled)
    except ReadingError as question:
        with suppress(ReadingError):  # the text may be settled, though the label is not
            settled = choose(table, replace(reading, label_column=None), labelled=False)
            reading = _filled_in(reading, table, replace(settled, label=None), labelled)
        return Preview(reading, table.sheets, table, rows, question=question)
    return Preview(_filled_in(reading, table, columns, labelled), table.sheets, table, rows, columns)
