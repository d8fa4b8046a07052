"""Which columns hold the text, the label and the split: told by their names and values, or asked.

The text column is known by its name, in English or Chinese, and by its words. Links, ids and dates are never texts.
The label column is taken only if it is named like a label, because a column that repeats may be a product's colour.
A `category`, `topic` or `rating` is taken for training if no other column could hold labels.
In a file with no header, the label is the column that repeats.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from textcls_core.data.export_columns import exported_label
from textcls_core.data.reading.names import Fit, is_id_name, is_surely_label, name_fit, plain, split_named
from textcls_core.data.reading.table import (
    HEAD,
    Reading,
    ReadingError,
    Row,
    Setting,
    SeveralFit,
    Table,
    cells_at,
    check_cells,
    filled,
    some_of,
)
from textcls_core.data.reading.values import Column, columns_of
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined

_GUESS_ROWS = 50_000  # a file may be sorted by label, so its head may hold only one
_NAMELESS = re.compile(r"column \d+|Unnamed: \d+")  # by us, and by pandas


@dataclass(frozen=True)
class Columns:
    """Places in a row."""

    text: tuple[int, ...]
    label: int | None
    split: int | None
    notes: tuple[str, ...] = ()  # doubts about this choice
    label_separator: str | None = None
    yes_no: tuple[int, ...] = ()  # `label` is then the first of them

    def text_of(self, row: Row) -> str:
        """A row whose cells cannot be trusted has no text."""
        return "" if row.problem else self.texts_of([row.cells])[0]

    def texts_of(self, rows: Sequence[Sequence[Any]]) -> list[str]:
        """From the cells of each row."""
        if len(self.text) == 1:
            texts = list(map(str.strip, cells_at(self.text[0], rows)))
        else:
            texts = ["\n".join(filled([cells[place] for place in self.text])) for cells in rows]
        return list(map(partial(unicodedata.normalize, "NFC"), texts))


def _names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def _preferring(columns: list[Column], test: Callable[[Column], bool]) -> list[Column]:
    """Those that pass the test, or all if none does."""
    return [column for column in columns if test(column)] or columns


def _minding_gaps(likely: list[Column], others: list[Column]) -> list[Column]:
    """A mostly empty column gives way to another likely one. If it is the only one, fuller columns are offered too."""
    likely = _preferring(likely, lambda column: not column.is_mostly_empty)
    if len(likely) != 1:
        return likely
    fuller = [column for column in others if 0.8 * column.share_filled > likely[0].share_filled]
    return likely + [column for column in fuller if likely[0].is_mostly_empty or column.has_sentences]


def _likely_texts(table: Table, columns: list[Column]) -> list[Column]:
    if len(table.columns) == 1:
        return columns
    if exact := [column for column in columns if name_fit(column.name, "text") == Fit.EXACT]:
        return exact[:1]
    worded = [column for column in columns if column.words >= 0.5 and name_fit(column.name, "label") < Fit.USUAL]
    worded = [column for column in worded if column.name not in table.label_columns]
    if named := [column for column in worded if name_fit(column.name, "text")]:
        # A name decides, unless another column holds far more words.
        most = max(column.words for column in named)
        likely = [column for column in worded if column in named or column.words > 3 * most]
    else:
        most = max((column.words for column in worded), default=0)
        likely = [column for column in worded if 2 * column.words > most or (table.has_header and column.has_sentences)]
    likely = _preferring(
        likely, lambda column: not column.has_short_repeats or name_fit(column.name, "text") >= Fit.USUAL
    )
    return _minding_gaps(likely, [column for column in worded if not column.has_short_repeats])


def _identifies(column: Column) -> bool:
    """Whether it holds ids, links or dates."""
    is_list = column.mostly(lambda value: value.startswith("["))
    return (
        column.has_links_or_dates or is_id_name(column.name) or (column.has_codes and not (column.repeats or is_list))
    )


def _could_be_labels(columns: list[Column]) -> list[Column]:
    """By their values alone."""
    able = [column for column in columns if column.repeats and not (_identifies(column) or column.has_splits)]
    return _preferring(able, lambda column: len(column.distinct) > 1)


def _certain_label(table: Table, columns: list[Column], needed: bool) -> list[Column]:
    """Those that need no question, if there is only one of them. A column's values alone prove nothing."""
    if exported := [column for column in columns if column.place == exported_label(table)]:
        return exported
    if from_tool := [column for column in columns if column.name in table.label_columns]:
        return from_tool
    if exact := [column for column in columns if name_fit(column.name, "label") == Fit.EXACT]:
        return exact
    able = _could_be_labels(columns)
    if not table.has_header:
        if len(table.columns) == 2:
            return [column for column in columns if not column.has_splits]
        return _preferring(able, lambda column: not column.has_numbers) if needed else []  # a name before its number
    if named := [column for column in columns if is_surely_label(column.name)]:
        named = _preferring(named, lambda column: name_fit(column.name, "label") == Fit.USUAL)
        return named + [column for column in able if named[0].is_mostly_empty and column not in named]
    perhaps = [column for column in columns if name_fit(column.name, "label") == Fit.USUAL]
    return perhaps if needed and all(column in perhaps for column in able) else []


def _question(table: Table, cause: str, setting: Setting, candidates: Sequence[str], fit: bool = False) -> ReadingError:
    """Without a header the candidates are mere numbers, so the question shows a row."""
    if not table.has_header:
        cells = filled(next(row for row in table.rows() if filled(row.cells)).cells)
        sample = Message(
            "It has no header ({format}), and begins: {cells}.",
            format=table.format,
            cells=some_of([repr(cell[:30]) for cell in cells]),
        )
        cause = joined([cause, sample])
    return (SeveralFit if fit else ReadingError)(cause, setting, candidates)


def place_of(table: Table, name: str, setting: Setting) -> int:
    for same in (str, plain):
        if same(name) in (names := [same(column) for column in table.columns]):
            return names.index(same(name))
    cause = Message("{name} has no column {column!r}.", name=table.name, column=name)
    raise _question(table, cause, setting, table.columns)


def _split_column(columns: list[Column]) -> int | None:
    for column in columns:
        fit = name_fit(column.name, "split")
        if name_fit(column.name, "label") >= Fit.USUAL:
            continue
        if column.has_splits or (fit >= Fit.USUAL and any(map(split_named, column.distinct))):
            return column.place
    return None


def _text_column(table: Table, columns: list[Column]) -> int:
    likely = _likely_texts(table, columns)
    if len(likely) == 1:
        return likely[0].place
    if likely:
        cause = Message("Several columns of {name} could hold the text.", name=table.name)
        raise _question(table, cause, "text_column", _names(likely), fit=True)
    cause = Message("No column of {name} seems to hold text.", name=table.name)
    raise _question(table, cause, "text_column", table.columns)


def _label_column(table: Table, columns: list[Column], needed: bool) -> int | None:
    others = [column for column in columns if column.values and not column.has_splits]
    likely = _certain_label(table, others, needed)
    if len(likely) == 1:
        return likely[0].place
    if not needed:
        return None
    if others and not any(name_fit(column.name, "label") == Fit.EXACT and not column.values for column in columns):
        able = _could_be_labels(others)
        offered = _preferring(others, lambda column: not _identifies(column))
        cause = Message("It is not clear which column of {name} holds the labels, if any does.", name=table.name)
        raise _question(table, cause, "label_column", list(dict.fromkeys(_names(likely + able + offered))), bool(able))
    cause = Message(
        "{name} has texts but no labels. Add a column named label, with a class for each text.", name=table.name
    )
    hint = Message("A space or a colon does not separate cells: put a tab between a text and its label.")
    raise TextClsError(cause if table.has_header else joined([cause, hint]))


def _cut_text_note(rows: Sequence[Row], text: tuple[int, ...], others: list[Column]) -> list[str]:
    """A text that was once cut at its commas has its rest in nameless columns."""
    for column in others:
        if column.place - 1 in text and _NAMELESS.fullmatch(column.name) and column.values and column.is_mostly_empty:
            places = some_of([row.place for row in rows if filled([row.cells[column.place]])])
            return [
                Message(
                    "The column {column!r} is filled in a few rows only ({places}). If it holds the rest of those "
                    "texts, add it to the text columns.",
                    column=column.name,
                    places=places,
                )
            ]
    return []


def choose(table: Table, reading: Reading, labelled: bool) -> Columns:
    """The user's choices, with the rest guessed. Unless `labelled`, the table need have no label."""
    rows = [row for row in islice(table.rows(), _GUESS_ROWS if labelled else HEAD) if not row.problem]
    check_cells((row.cells for row in rows), table.name)
    if not rows and next(table.rows(), None) is None:
        cause = Message("{name} has no rows below its header.", name=table.name)
        raise ReadingError(cause, "header") if table.header_place else TextClsError(cause)
    text = tuple(place_of(table, name, "text_column") for name in reading.text_column)
    label = place_of(table, reading.label_column, "label_column") if reading.label_column else None
    yes_no = tuple(dict.fromkeys(place_of(table, name, "label_column") for name in reading.yes_no_columns))
    label = yes_no[0] if yes_no else label
    split = place_of(table, reading.split_column, "split_column") if reading.split_column else None
    columns = columns_of(table.columns, rows)

    def free() -> list[Column]:
        return [column for column in columns if column.place not in (*text, *yes_no, label, split)]

    if label in text:
        cause = Message("The column {column!r} cannot be both the text and the label.", column=table.columns[label])
        raise ReadingError(cause, "label_column", _names(free()))
    if reading.split_column is None and len(columns) > 1:
        split = _split_column(free())
    text = text or (_text_column(table, free()),)
    if label is None:
        label = _label_column(table, free(), labelled)
    return Columns(text, label, split, tuple(_cut_text_note(rows, text, free())), reading.label_separator, yes_no)


def read_as(table: Table, columns: Columns, labelled: bool = True) -> dict[str, str]:
    """Every choice that was made in reading a table, for the user to check."""

    def named(*places: int | None) -> str:
        return " + ".join(table.columns[place] for place in places if place is not None)

    titles = Message("{count} ({places})", count=len(table.titles), places=some_of(table.titles))
    choices = {
        Message("format"): table.format,
        Message("encoding"): table.encoding,
        Message("sheet"): table.sheet,
        Message("header"): table.header_place if table.has_header else Message("none"),
        Message("rows skipped above the header"): titles if table.titles else None,
        Message("text column"): named(*columns.text),
        Message("label column"): named(*columns.yes_no or [columns.label]) if labelled else None,
        Message("label separator"): repr(columns.label_separator) if labelled and columns.label_separator else None,
        Message("split column"): named(columns.split) if labelled else None,
    }
    return {name: choice for name, choice in choices.items() if choice}


def described(choices: dict[str, str]) -> Message:
    """What `read_as` gave, on one line."""
    parts = [Message("{name}: {value}", name=name, value=value) for name, value in choices.items()]
    return Message("Read with {choices}.", choices=joined(parts, "; "))
