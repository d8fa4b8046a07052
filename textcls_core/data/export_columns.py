"""The columns that Label adds to its export. When that file comes back, they tell a person's labels from guesses."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from textcls_core.data.reading.names import is_surely_label, plain
from textcls_core.data.reading.table import Row, Table, as_text
from textcls_core.system.messages import Message

NAMES = ("label", "label_source", "check_sample")
PREDICTED = "predicted"  # in `label_source`
# The values of `check_sample`. A text of the random sample is labelled or skipped.
IN_SAMPLE = "yes"
SKIPPED = "skipped"
OUTDATED = "outdated"  # its label was given before the last class was added
NOT_IN_SAMPLE = "no"
_NUMBERS = re.compile(r"( \(\d+\))+$")  # which a name gets if the file has it already
GUESSED = Message("a label that a model predicted")
_SOURCE = re.compile(r"label[ _]source( \(\d+\)|\.\d+)?")  # a repeated name is numbered, by us or by pandas


class ExportColumns(NamedTuple):
    """Places in a row."""

    label: int
    source: int
    check: int

    def is_guess(self, cells: Sequence[object]) -> bool:
        return cells[self.source] == PREDICTED


def export_columns(columns: Sequence[str]) -> ExportColumns | None:
    """Return those of the latest export that the table has been through, or None if it is no export."""
    places = {_NUMBERS.sub("", name): place for place, name in enumerate(columns)}
    return ExportColumns(*(places[name] for name in NAMES)) if places.keys() >= set(NAMES) else None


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
