"""From the cells of a label column to classes."""

import json
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from textcls_core.data.multi_label import pack
from textcls_core.data.reading.columns import Columns
from textcls_core.data.reading.table import Row, Table, as_text
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")  # colour codes, NULs and marks of no width
_ITEM = re.compile(r"""'[^']*'|"[^"]*"|\d++""")
_LIST = re.compile(rf"\[(?:\s*(?:{_ITEM.pattern}),?)*\s*\]")
_YES = ("1", "1.0", "yes", "y", "true", "x", "✓", "√", "是")
_NO = ("0", "0.0", "no", "n", "false", "", "否")
_FULL_WIDTH = str.maketrans(";,|/", "；，｜／")  # as a Chinese keyboard types them
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


def _clean(cell: Any) -> str:
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", as_text(cell))).split())


def written_list(cell: Any) -> Any:
    """A list that was saved as text, by JSON or by pandas, is that list."""
    if not (isinstance(cell, str) and _LIST.fullmatch(cell.strip())):
        return cell
    with suppress(ValueError):
        return json.loads(cell)
    return [item[1:-1] if item[0] in "'\"" else item for item in _ITEM.findall(cell)]


def cell_label(cell: Any) -> str:
    """The one label that a cell would give, alone or in a list."""
    value = written_list(cell)
    return _clean(value[0] if isinstance(value, list) and value else value)


def _ticked(table: Table, row: Row, places: tuple[int, ...]) -> list[str]:
    answers = {table.columns[place]: _clean(row.cells[place]).casefold() for place in places}
    for column, answer in answers.items():
        if answer not in (*_YES, *_NO):
            raise TextClsError(
                Message(
                    "In {name}, {place} has {value!r} in the column {column!r}. Where each label has a column of its "
                    "own, a cell must say yes or no, 1 or 0, or x or nothing.",
                    name=table.name,
                    place=row.place,
                    value=answer[:40],
                    column=column,
                )
            )
    return [column for column, answer in answers.items() if answer in _YES]


def label_of(table: Table, row: Row, columns: Columns) -> str:
    """A row's label, or nothing. Where a row gives a list of labels, even of one or none, they are packed."""
    assert columns.label is not None
    if columns.yes_no:
        return pack(_ticked(table, row, columns.yes_no))
    cell = written_list(row.cells[columns.label])
    labels = cell if isinstance(cell, list) else [cell]
    if any(isinstance(label, list | dict) for label in labels):
        raise TextClsError(
            Message(
                "In {name}, {place} has marked spans or other nested values as its label. A label is one class "
                "for the whole text.",
                name=table.name,
                place=row.place,
            )
        )
    if separator := columns.label_separator:
        either_width = "|".join(map(re.escape, {separator, separator.translate(_FULL_WIDTH)}))
        return pack(filter(None, (_clean(part) for label in labels for part in re.split(either_width, as_text(label)))))
    return pack(filter(None, map(_clean, labels))) if isinstance(cell, list) else _clean(cell)


def whole_numbers(labels: Collection[str]) -> dict[str, str]:
    """`1.0` → `1`, where both occur. pandas writes the first as soon as a column has a blank."""
    found = (_WHOLE_NUMBER.fullmatch(label) for label in labels)
    return {number[0]: number[1] for number in found if number and number[1] in labels}


def class_names(table: Table, labels: Collection[str]) -> tuple[dict[str, str], list[str]]:
    """The name of each numbered label, and any doubt. N names are for 0 to N-1, or for 1 to N if N occurs."""
    numbers = {label: int(label) for label in labels if label.isdecimal()}
    if table.class_list is None or not numbers:
        return {}, []
    file, names = table.class_list
    lowest, highest = min(numbers.values()), max(numbers.values())
    first = 1 if lowest > 0 and highest == len(names) else 0
    if highest - first >= len(names):
        raise TextClsError(
            Message(
                "{name} has labels from {lowest} to {highest}, but {file} names {count} classes. "
                "Mend or remove {file}.",
                name=table.name,
                lowest=lowest,
                highest=highest,
                file=file,
                count=len(names),
            )
        )
    doubt = Message("No text has the label 0. The first line of {file} was still taken to name it.", file=file)
    return {label: names[number - first] for label, number in numbers.items()}, [doubt] if lowest > first else []
