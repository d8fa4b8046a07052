"""Telling a person's labels from a model's guesses. An export from Label has both, and a column that says which."""

import re
from collections.abc import Callable

from textcls_core.data.reading.names import is_surely_label, plain
from textcls_core.data.reading.table import Row, Table, as_text
from textcls_core.system.messages import Message

GUESSED = Message("a label that a model predicted")
_SOURCE = re.compile(r"label[ _]source( \(\d+\)|\.\d+)?")  # a repeated name is numbered, by us or by pandas


def _sources(table: Table) -> list[int]:
    return [place for place, name in enumerate(table.columns) if _SOURCE.fullmatch(plain(name))]


def exported_label(table: Table) -> int | None:
    """Each export adds a label column and its source. This is the place of the newest label column."""
    before = [place - 1 for place in _sources(table) if place]
    return before[-1] if before and is_surely_label(table.columns[before[-1]]) else None


def _source_of(table: Table, label: int) -> int | None:
    """A column of the original file, such as a rating, has no source."""
    sources = _sources(table)
    if not sources or not (label + 1 in sources or is_surely_label(table.columns[label])):
        return None
    return next((place for place in sources if place > label), sources[-1])


def withdrawal(table: Table, label: int) -> Callable[[Row], str | None]:
    """The function that it returns says why a row's cell in the column `label` does not count, or gives None."""
    source = _source_of(table, label)
    from_tool = table.columns[label] in table.label_columns

    def reason(row: Row) -> str | None:
        if source is not None and plain(as_text(row.cells[source])) == "predicted":
            return GUESSED
        return row.withdrawn if from_tool else None

    return reason
