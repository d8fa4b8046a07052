"""The three columns that Label adds to its export, and finding them when that file comes back."""

import re
from collections.abc import Sequence
from typing import NamedTuple

NAMES = ("label", "label_source", "check_sample")
PREDICTED = "predicted"  # in `label_source`
# The values of `check_sample`. A text of the random sample is labelled or skipped.
IN_SAMPLE = "yes"
SKIPPED = "skipped"
OUTDATED = "outdated"  # its label was given before the last class was added
NOT_IN_SAMPLE = "no"
_NUMBERS = re.compile(r"( \(\d+\))+$")  # which a name gets if the file has it already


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
