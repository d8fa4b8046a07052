"""From the cells of a label column to classes.

A cell may hold a list of labels, or a 0/1 vector whose ones name the labels by their places, counted from 0.
If no list is longer than one, each text has one label.
Lists of scores, and lists with one answer for each annotator, are refused.
"""

import ast
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from textcls_core.data.multi_label import pack, positions_in_vectors, unpack
from textcls_core.data.reading.columns import Columns
from textcls_core.data.reading.labelling_tools import DISAGREE, chosen_in
from textcls_core.data.reading.table import Table, as_text, cells_at
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, message_of

_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*m|[\0\xad\u200b\u200e\u200f\u2060\ufeff]"
)  # colour codes, NULs and marks of no width
_ITEM = re.compile(r"""'[^']*'|"[^"]*"|True|False|-?\d++(?:\.\d*+)?""")
_LIST = re.compile(
    rf"\[(?:\s*(?:{_ITEM.pattern}),?)*\s*\]|\((?:\s*(?:{_ITEM.pattern}),){{1,}}\s*(?:{_ITEM.pattern})?\)"
)
_YES = ("1", "1.0", "yes", "y", "true", "x", "✓", "√", "是")
_NO = ("0", "0.0", "no", "n", "false", "", "否")
_FULL_WIDTH = str.maketrans(";,|/", "；，｜／")  # as a Chinese keyboard types them
_LONGEST_WRITTEN = 100_000
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


def _clean(cell: Any) -> str:
    text = as_text(cell).encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def _item(item: str) -> Any:
    if item[0] in "'\"":
        return item[1:-1]
    return item == "True" if item.isalpha() else float(item)


def written(cell: str) -> Any:
    """A list or an object that was saved as text, by JSON, Python or NumPy, is that value."""
    cell = cell.strip()
    if cell.startswith(("[", "{")) and len(cell) < _LONGEST_WRITTEN:
        for parse in (json.loads, ast.literal_eval) if "{" in cell else (json.loads,):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return list(value) if isinstance(value := parse(cell), set) else value
    if _LIST.fullmatch(cell):
        return [_item(item) for item in _ITEM.findall(cell)]
    return cell


def cell_label(cell: Any) -> str:
    """The one label that a cell would give, alone or in a list."""
    value = _agreed(written(as_text(cell)))
    return _clean(value[0] if isinstance(value, list) and value else value)


def _agreed(value: Any) -> Any:
    """A labelling tool wraps each annotator's answer in an object. This is their one answer, or DISAGREE."""
    wrapped = [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]
    answers = [chosen_in(one) for one in wrapped if one.get("status") not in ("discarded", "draft")]
    if not wrapped or None in answers:
        return value
    distinct = {frozenset(map(as_text, one if isinstance(one, list) else [one])) for one in answers}
    return DISAGREE if len(distinct) > 1 else next(iter(answers), "")


def _ticked(answers: dict[str, str]) -> list[str]:
    for column, answer in answers.items():
        if answer not in (*_YES, *_NO):
            raise TextClsError(
                Message(
                    "The column {column!r} has {value!r}. Where each label has a column of its own, a cell must say "
                    "yes or no, 1 or 0, or x or nothing.",
                    value=answer[:40],
                    column=column,
                )
            )
    return [column for column, answer in answers.items() if answer in _YES]


def _label(value: Any, separator: str | None) -> str:
    """Where a cell gives a list of labels, even of one or none, they are packed."""
    labels = value if isinstance(value, list) else [value]
    if any(isinstance(label, list | dict) for label in labels):
        raise TextClsError(
            Message("The label holds marked spans or other nested values. A label is one class for the whole text.")
        )
    if separator:
        either_width = "|".join(map(re.escape, {separator, separator.translate(_FULL_WIDTH)}))
        return pack(filter(None, (_clean(part) for label in labels for part in re.split(either_width, as_text(label)))))
    return pack(filter(None, map(_clean, labels))) if isinstance(value, list) else _clean(value)


def label_cells(columns: Columns, rows: Sequence[Sequence[Any]]) -> Sequence[Hashable]:
    """What the cells of each row say of its label, in the form that `read_labels` takes."""
    if columns.yes_no:
        return list(zip(*(cells_at(place, rows) for place in columns.yes_no), strict=True))
    assert columns.label is not None
    return cells_at(columns.label, rows)


def read_labels(table: Table, columns: Columns, places: Mapping[Any, Callable[[], str]]) -> tuple[dict[Any, str], bool]:
    """The label of each distinct cell, and whether the column is multi-label. `places` say where each cell first is."""
    names = [table.columns[place] for place in columns.yes_no]
    values = {}
    if not names:
        values = {cell: _agreed(written(cell)) for cell in places}
    lists = {cell: value for cell, value in values.items() if isinstance(value, list) and value}
    if vectors := positions_in_vectors(list(lists.values())):
        values |= dict(zip(lists, vectors, strict=True))
    labels = {}
    for cell, place in places.items():
        try:
            if names:
                labels[cell] = pack(
                    _ticked({name: _clean(one).casefold() for name, one in zip(names, cell, strict=True)})
                )
            else:
                labels[cell] = DISAGREE if values[cell] is DISAGREE else _label(values[cell], columns.label_separator)
        except TextClsError as error:
            said = Message("{name}, {place}: {cause}", name=table.name, place=place(), cause=message_of(error))
            raise TextClsError(said) from None
    several = any(len(unpack(label)) > 1 for label in labels.values())
    return labels, bool(names or vectors or columns.label_separator or several)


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
    lowest = min(numbers.values())
    highest = max(numbers.values())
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
