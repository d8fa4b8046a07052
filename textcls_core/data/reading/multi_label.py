"""How a file writes several labels for one text. A multi-label model's own labels give that away."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from textcls_core.data.reading.labels import written
from textcls_core.data.reading.table import HEAD, Reading, Table, as_text

_LONGEST_SEPARATOR = 5


def reading_for(table: Table, reading: Reading, labels: Sequence[str]) -> Reading:
    """With the yes/no columns or the label separator filled in, unless the user gave them or there are no `labels`."""
    if not labels or reading.label_separator or reading.yes_no_columns:
        return reading
    if not reading.label_column and set(labels) <= set(table.columns):
        return reading.labelled_by(labels)
    rows = [row for row in islice(table.rows(), HEAD) if not row.problem]
    places = [table.columns.index(reading.label_column)] if reading.label_column in table.columns else None
    for place in places or range(len(table.columns)):
        cells = [written(as_text(row.cells[place])) for row in rows]
        if separator := _separator([as_text(cell) for cell in cells if not isinstance(cell, list | dict)], labels):
            return replace(
                reading, label_column=reading.label_column or table.columns[place], label_separator=separator
            )
    return reading


def _separator(cells: Sequence[str], labels: Sequence[str]) -> str | None:
    """What stands between the labels. None unless most cells with any content hold labels and little else."""
    label = re.compile("|".join(map(re.escape, sorted(labels, key=len, reverse=True))), re.IGNORECASE)
    around = [label.split(cell.strip()) for cell in cells if cell.strip()]
    fitting = [parts for parts in around if len(parts) > 1 and all(map(_could_separate, parts))]
    if 2 * len(fitting) <= len(around):
        return None
    between = Counter(part.strip() or " " for parts in fitting for part in parts[1:-1] if part)
    return between.most_common(1)[0][0] if between else ";"  # with any separator, a blank cell has none of the labels


def _could_separate(part: str) -> bool:
    return len(part.strip()) <= _LONGEST_SEPARATOR and not any(map(str.isalnum, part))
