"""Finding what separates the cells of a line.

Commas, tabs, semicolons and bars do. So does an unusual mark, if nearly every line has it equally often.
A space or a single colon never does.
"""

import csv
import re
from collections import Counter
from statistics import mode

from textcls_core.data.reading.names import is_column_name
from textcls_core.system.messages import Message

_USUAL = {
    "\t": Message("separated by tabs"),
    ",": Message("separated by commas"),
    ";": Message("separated by semicolons"),
    "|": Message("separated by bars"),
}
# Marks that sentences seldom hold, such as `_!_`, `::`, `<SEP>` or `@`.
_UNUSUAL = re.compile(r"[<\[](?:SEP|sep)[>\]]|[_!#$%&*+:<=>@^~|-]{2,9}|[#$@^~]")


def format_name(separator: str) -> str:
    return _USUAL.get(separator) or Message("separated by {separator}", separator=separator)


def _fit(lines: list[str], separator: str) -> tuple[bool, float]:
    """Whether this separator uncovers a familiar column name, and how regular the rows that it makes are."""
    rows = [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
    named = any(
        len(row) > 1 and sum(map(is_column_name, row)) >= 1 + bool(place) for place, row in enumerate(rows[:20])
    )
    widths = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    return named, widths[0][1] / len(rows) if widths else 0.0


def _one_end_repeats(lines: list[str], separator: str) -> bool:
    """As a column of labels does."""
    ends = [[line.split(separator)[end].strip() for line in lines] for end in (0, -1)]
    return any(any(end) and 2 * len(set(end)) <= len(end) for end in ends)


def _unusual_separator(lines: list[str]) -> str | None:
    """A mark that stands between cells equally often in nearly every line. One character alone proves little."""
    marks = Counter(mark for line in lines for mark in set(_UNUSUAL.findall(line)) if mark.strip("_"))
    for mark, _ in marks.most_common(3):
        times = mode(line.count(mark) for line in lines)
        regular = [line for line in lines if line.count(mark) == times and not line.startswith(mark)]
        if not times or len(regular) < max(3, 0.8 * len(lines)):
            continue
        is_named = any(map(is_column_name, regular[0].split(mark)))
        has_three_cells = times > 1 and (len(mark) > 1 or mark == "^")
        if is_named or has_three_cells or (times == 1 and _one_end_repeats(regular, mark)):
            return mark
    return None


def find_separator(head: list[str], spreadsheet: bool) -> str | None:
    """None for a file of one column."""
    lines = [line for line in head if line.strip()]
    fits = {separator: _fit(head, separator) for separator in _USUAL}
    best = max(fits, key=lambda separator: (fits[separator][0], round(fits[separator][1], 1)))
    named, regular = fits[best]
    if named:
        return best
    if is_column_name(lines[0].strip().strip('"')):
        return None
    if best == "\t" and regular > 0.6:
        return best
    # Sentences have commas too. Outside a spreadsheet they separate cells only if one end of the lines repeats.
    usual_fits = regular > 0.6 if spreadsheet else regular > 0.9 and _one_end_repeats(lines, best)
    unusual = _unusual_separator(lines)
    if not usual_fits:
        return unusual
    # Both fit, as when one of the cells lists keywords.
    unusual_wins = unusual and len(unusual) > 1 and (not spreadsheet or lines[0].count(unusual) > 1)
    between_quotes = f'"{best}"' in lines[0]
    return unusual if unusual_wins and not between_quotes else best
