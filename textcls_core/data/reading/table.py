"""Rows under a header, whatever file they came from; the limits of a table; and the questions that its reader asks.

Rows are streamed, so a file need not fit in memory.
"""

import json
import math
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined

HEAD = 2000  # rows that guesses look at
Setting = Literal["text_column", "label_column", "split_column", "sheet", "encoding", "header", "by"]
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_ZIPPED_FILES = 200_000
MAX_COLUMNS = 5000
MAX_CELL_CHARACTERS = 10_000_000  # also of a line. A shorter text that is too long for a model costs only its own row


@dataclass(frozen=True)
class Reading:
    """What a user may say about a file. Whatever is left out is guessed."""

    text_column: tuple[str, ...] = ()  # several are joined, such as a title and a body
    label_column: str | None = None
    split_column: str | None = None  # "" for none
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None
    label_separator: str | None = None  # between several labels in one cell
    yes_no_columns: tuple[str, ...] = ()  # in place of `label_column`: one for each label, which is its name

    def labelled_by(self, columns: Sequence[str], separator: str | None = None) -> "Reading":
        """One column holds the labels. Of several, each says yes or no to a label."""
        columns = tuple(dict.fromkeys(columns))
        if len(columns) > 1 and separator:
            raise TextClsError(Message("Give either several label columns or a label separator, and not both."))
        if len(columns) > 1:
            return replace(self, label_column=None, yes_no_columns=columns)
        return replace(self, label_column=next(iter(columns), None), label_separator=separator or None)


class EmptyTable(TextClsError):
    pass


def row_place(number: int) -> str:
    return Message("row {number}", number=number)


def line_place(number: int) -> str:
    return Message("line {number}", number=number)


class Row(NamedTuple):
    number: int
    cells: Sequence[Any]  # one for each column; a problem row may have more
    problem: str | None = None  # why its cells cannot be trusted
    withdrawn: str | None = None  # why the label that a labelling tool gave it does not count
    place_of: Callable[[int], str] = row_place  # a sentence for every row would take more memory than the file

    @property
    def place(self) -> str:
        """Where a user finds it, such as "row 12"."""
        return self.place_of(self.number)

    @property
    def is_blank(self) -> bool:
        """A row that could not be read has no cells either, but it must be reported."""
        return not self.problem and not filled(self.cells)


@dataclass(frozen=True)
class Formatted:
    """A workbook's number or date, with the format in which its owner sees it."""

    value: Any
    number_format: str

    def __str__(self) -> str:
        return as_text(self.value)


Rows = Callable[[], Iterator[Row]]


class ClassList(NamedTuple):
    """A file such as class.txt, whose lines name the numbered labels."""

    file: str
    names: list[str]


@dataclass
class Table:
    name: str
    format: str
    columns: list[str]
    rows: Rows
    has_header: bool = True
    header_place: str | None = None  # None also for a format that names its own fields
    titles: list[str] = field(default_factory=list)  # the places of the rows above the header
    encoding: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    class_list: ClassList | None = None
    label_columns: list[str] = field(default_factory=list)  # where a labelling tool put its labels
    notes: list[str] = field(default_factory=list)


def as_text(cell: Any) -> str:
    """A cell's value as text: the number 1.0 is `1`, and a missing value is empty."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def cells_at(place: int, rows: Sequence[Sequence[Any]]) -> list[str]:
    """One column of these rows, as text."""
    return [cell if isinstance(cell := cells[place], str) else as_text(cell) for cells in rows]


def filled(cells: Sequence[Any]) -> list[str]:
    texts = (cell if isinstance(cell, str) else as_text(cell) for cell in cells if cell != [])
    return list(filter(None, map(str.strip, texts)))


def some_of(places: Sequence[str]) -> Message:
    """The first few, for a message."""
    return joined([*places[:5], "…"] if len(places) > 5 else places, "; ")


def distinct_names(names: Sequence[str]) -> list[str]:
    taken: dict[str, None] = {}
    for number, name in enumerate(names, start=1):
        name = " ".join(name.split()) or f"column {number}"
        while name in taken:
            name = f"{name} ({number})"
        taken[name] = None
    return list(taken)


class ReadingError(TextClsError):
    """One `setting` of `Reading` would settle it. The app shows `cause` beside a box; `str()` adds the flag."""

    def __init__(self, cause: str, setting: Setting, candidates: Sequence[str] = ()) -> None:
        super().__init__(cause, setting, candidates)
        self.cause = cause
        self.setting = setting
        self.candidates = list(candidates)

    def __str__(self) -> str:
        flag = "--" + self.setting.replace("_", "-")
        if self.setting == "header":
            return f"{self.cause} Use --header or --no-header."
        if self.setting == "encoding":
            return f"{self.cause} Try {flag} {self.candidates[0]}"
        return f"{self.cause} Choose with {flag}, from: {', '.join(self.candidates)}."


class SeveralFit(ReadingError):
    """Each of the candidates would do."""


def check_cell(characters: int, name: str) -> None:
    if characters > MAX_CELL_CHARACTERS:
        raise TextClsError(
            Message(
                "{name} has a cell or a line that is past the limit of {limit:,} characters.",
                name=name,
                limit=MAX_CELL_CHARACTERS,
            )
        )


def check_cells(rows: Iterable[Sequence[object]], name: str) -> None:
    check_cell(max((len(cell) for cells in rows for cell in cells if isinstance(cell, str)), default=0), name)


def check_width(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        raise TextClsError(Message("{name} is past the limit of {limit:,} columns.", name=name, limit=MAX_COLUMNS))


def check_unpacked(members: Sequence[zipfile.ZipInfo], name: str) -> None:
    """By the sizes that the zip declares: `zipfile` never gives more bytes than those."""
    if len(members) > MAX_ZIPPED_FILES or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise TextClsError(
            Message("{name} is past the limit of {limit:,} files or 2 GB unpacked.", name=name, limit=MAX_ZIPPED_FILES)
        )
