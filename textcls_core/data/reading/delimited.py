"""Text files of one row a line: CSV, TSV, bare texts, or fastText's lines, which have `__label__x` at either end."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from textcls_core.data.formula_guard import unguarded
from textcls_core.data.reading.decoding import TextFile
from textcls_core.data.reading.grid import from_grid
from textcls_core.data.reading.separators import find_separator, format_name
from textcls_core.data.reading.table import HEAD, MAX_CELL_CHARACTERS, Reading, Row, Table, check_cell, line_place
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_NO_SEPARATOR = "\0"
_BACKSLASH = re.compile(r"""(\\[\\"'])|\\""")

csv.field_size_limit(2**31 - 1)
_SPACED_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?: , )?")
_MARKED_LABEL = re.compile(r"(?<![^\s,，;|])__label__([^\s,，;|]+)\s*[,，;|]?")
_MARK_AFTER_LABEL = re.compile(r"__label__[^\s,，;|]+\s?[,，;|]")


class Quoting(NamedTuple):
    mark: str = '"'
    backslash: bool = False  # whether a mark inside a cell is written \" and not ""


def _cells(lines: Iterable[str], separator: str, quoting: Quoting | None) -> Iterator[list[str]]:
    if quoting is None:
        lines = (line.rstrip("\n") for line in lines)
        return ([] if not line else [line] if separator == _NO_SEPARATOR else line.split(separator) for line in lines)
    if quoting.backslash:  # csv drops every backslash, so those that escape nothing, as in C:\temp, are doubled
        lines = (_BACKSLASH.sub(lambda found: found[1] or "\\\\", line) for line in lines)
    escape = "\\" if quoting.backslash else None
    return csv.reader(
        lines,
        delimiter=separator,
        quotechar=quoting.mark,
        escapechar=escape,
        skipinitialspace=separator != "\t",
        strict=True,
    )


def _regular_rows(head: list[str], separator: str, mark: str) -> int:
    """How many of the first rows have the usual number of cells, if this is the quote mark."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        widths.update(map(len, _cells(head, separator, Quoting(mark))))
    return max(widths.values(), default=0)


def _quote_mark(head: list[str], separator: str) -> str:
    """Apostrophes quote where they make the table more regular, or stand round a cell in most lines."""
    edge = re.escape(separator)
    quoted = sum(bool(re.search(rf"(^|{edge} ?)'.*'({edge}|$)", line)) for line in head)
    if not quoted or separator == _NO_SEPARATOR:
        return '"'
    gain = _regular_rows(head, separator, "'") - _regular_rows(head, separator, '"')
    return "'" if gain > 0 or (gain == 0 and 2 * quoted > len(head)) else '"'


def _is_regular(source: TextFile, separator: str) -> bool:
    """Whether every line has the separator equally often."""
    counts = (line.count(separator) for line in source.lines() if line.strip())
    first = next(counts, 0)
    return first > 0 and all(count == first for count in counts)


def _needs_no_quotes(source: TextFile, separator: str) -> bool:
    return separator in ("\t", _NO_SEPARATOR) or _is_regular(source, separator)


def _open_quotes(source: TextFile, separator: str, quoting: Quoting) -> tuple[int | None, bool]:
    """The line of a quote mark that never closes, and whether any cell goes on past the end of its line."""
    begun: list[int] = []  # the numbers of the lines of the row that is being read

    def marked() -> Iterator[str]:  # no other line can open or close a cell
        length = 0  # of the row, after its first line
        for number, line in enumerate(source.lines(), start=1):
            length = length + len(line) if begun else 0
            if length > MAX_CELL_CHARACTERS:
                if _needs_no_quotes(source, separator):
                    raise csv.Error  # the mark is taken for a stray one
                check_cell(length, source.file.name)
            if quoting.mark in line:
                begun.append(number)
                yield line

    spans_lines = False
    try:
        for _ in _cells(marked(), separator, quoting):
            spans_lines |= len(begun) > 1
            begun.clear()
    except csv.Error:
        return begun[0], spans_lines
    return None, spans_lines


def _quoting(source: TextFile, head: list[str], separator: str) -> Quoting | None:
    """None if quote marks are only part of the text, as in many TSV files."""
    mark = _quote_mark(head, separator)
    unclosed = []
    for quoting in (Quoting(mark), Quoting(mark, backslash=True)):
        line, spans_lines = _open_quotes(source, separator, quoting)
        if line is None:
            are_stray = separator == "\t" and spans_lines and _is_regular(source, separator)
            return None if are_stray else quoting
        unclosed.append(line)
    if _needs_no_quotes(source, separator):
        return None
    raise TextClsError(
        Message(
            "A quote mark in line {line} of {name} opens a cell but does not close it. Inside a "
            'quoted cell, write a quote mark twice: "".',
            line=max(unclosed),
            name=source.file.name,
        )
    )


def read_delimited(source: TextFile, reading: Reading) -> Table:
    name = source.file.name
    suffix = source.file.suffix.lower()
    head = list(islice(source.lines(), HEAD))
    if not any(line.strip() for line in head):
        raise TextClsError(Message("{name} is empty.", name=name))
    if is_fasttext(head):
        return read_fasttext(source, head)
    spreadsheet = suffix in (".csv", ".tsv")
    declared = re.fullmatch(r'"?sep=(.)"?\n', head[0])  # Excel's way to name the separator
    separator = declared[1] if declared else find_separator(head, spreadsheet) or _NO_SEPARATOR
    one_column = separator == _NO_SEPARATOR
    may_quote = suffix == ".csv" if one_column else len(separator) == 1
    quoting = _quoting(source, head, separator) if may_quote else None

    def grid() -> Iterator[tuple[int, list[str]]]:
        rows = _cells(source.lines(), separator, quoting)
        if suffix == ".csv" and source.has_byte_order_mark:  # as we write it
            rows = map(unguarded, rows)
        return islice(enumerate(rows, start=1), bool(declared), None)

    format = Message("lines") if one_column else format_name(separator)
    return from_grid(name, format, grid, reading, spreadsheet=spreadsheet or not one_column, blank_lines=one_column)


def _in_most(pattern: re.Pattern[str], lines: list[str], share: float) -> bool:
    return sum(bool(pattern.search(line)) for line in lines) > share * sum(bool(line.strip()) for line in lines)


def is_fasttext(head: list[str]) -> bool:
    return _in_most(_SPACED_LABEL, head, 0.5)


def read_fasttext(source: TextFile, head: list[str]) -> Table:
    """A label ends at a space. If nearly every line has a comma or the like after its label, it ends there too."""
    pattern = _MARKED_LABEL if _in_most(_MARK_AFTER_LABEL, head, 0.9) else _SPACED_LABEL

    def rows() -> Iterator[Row]:
        for number, line in enumerate(source.lines(), start=1):
            if line.strip():
                labels = pattern.findall(line)
                text = pattern.sub("", line).strip()
                label = labels if len(labels) > 1 else "".join(labels)
                yield Row(number, [text, label], place_of=line_place)

    return Table(source.file.name, "fastText", ["text", "label"], rows)
