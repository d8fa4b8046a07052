"""From the bare rows of a sheet or a delimited file to a table. Only empty rows at the end go unmentioned."""

from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile, islice
from statistics import median_high, mode
from typing import Any

from textcls_core.data.reading.header import count_extra_headers, find_header
from textcls_core.data.reading.table import (
    HEAD,
    EmptyTable,
    Reading,
    Row,
    Table,
    as_text,
    check_cells,
    check_width,
    distinct_names,
    filled,
)
from textcls_core.system.messages import Message

Grid = Callable[[], Iterator[tuple[int, list[Any]]]]  # each row's number and its cells


def _used_width(row: Row) -> int:
    """Without the blank cells at its end."""
    return max((place + 1 for place, cell in enumerate(row.cells) if as_text(cell).strip()), default=0)


def _width(rows: Sequence[Row], has_header: bool, separated: bool) -> int:
    """Where cells are `separated`, a row that is wider than the rest was cut at a comma inside its text."""
    rows = [row for row in rows if filled(row.cells)]
    used = [_used_width(row) for row in rows]
    if not separated:
        return max(used)
    if has_header:
        return max(used[0], min(mode(used), len(rows[0].cells)))
    return min(mode(len(row.cells) for row in rows), max(used))


def from_grid(
    name: str,
    format: str,
    grid: Grid,
    reading: Reading,
    *,
    separated: bool = True,
    spreadsheet: bool = True,
    blank_lines: bool = True,
) -> Table:
    """`blank_lines` says whether a line with nothing on it is a row."""

    def is_row(cells: list[Any]) -> bool:
        return blank_lines or len(cells) > 1 or bool(filled(cells))

    check_width(median_high([len(cells) for _, cells in islice(grid(), 9)] or [0]), name)
    head = [Row(*row) for row in islice((row for row in grid() if is_row(row[1])), HEAD)]
    check_cells((row.cells for row in head), name)
    if not any(filled(row.cells) for row in head):
        raise EmptyTable(Message("{name} is empty.", name=name))
    header = find_header(head, reading, spreadsheet)
    width = _width(head[header or 0 :], header is not None, separated)

    def padded(cells: Sequence[Any]) -> Sequence[Any]:
        return cells if len(cells) == width else [*cells[:width], *[None] * (width - len(cells))]

    names = [""] * width if header is None else [as_text(cell).strip() for cell in padded(head[header].cells)]
    written_names = filled(names)
    start = 0 if header is None else head[header].number
    last_header = 0 if header is None else head[header + count_extra_headers(head, header)].number
    key = next((place for place, name in enumerate(names) if name), 0)
    doubtful = ("", names[key])  # what that cell holds in an empty row, and in a repeated header

    def checked(number: int, cells: list[Any]) -> Row:
        if filled(cells[width:]):
            return Row(number, cells, Message("more cells than the table has columns"))
        if len(written_names) > 1 and filled(cells) == written_names:
            return Row(number, padded(cells), Message("a repeated header"))
        return Row(number, padded(cells), Message("a further header") if number <= last_header else None)

    def rows() -> Iterator[Row]:
        empty: list[Row] = []  # held back, since empty rows at the end are not part of the table
        for number, cells in dropwhile(lambda row: row[0] <= start, grid()):
            if len(cells) == width and number > last_header and as_text(cells[key]).strip() not in doubtful:
                row = Row(number, cells)  # the usual row, which needs no closer look
            elif not is_row(cells):
                continue
            elif filled(cells) or cells == [""]:  # a line of just "" is an empty text, written on purpose
                row = checked(number, cells)
            else:
                empty.append(Row(number, padded(cells)))
                continue
            if empty:
                yield from empty
                empty = []
            yield row

    if header is None:
        return Table(name, format, distinct_names(names), rows, has_header=False)
    titles = [row.place for row in head[:header] if filled(row.cells)]
    return Table(name, format, distinct_names(names), rows, header_place=head[header].place, titles=titles)
