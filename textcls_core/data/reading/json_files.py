"""JSON and JSON Lines. Each item is a row, and its fields are the columns."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from io import StringIO
from itertools import islice
from typing import Any

from textcls_core.data.reading.decoding import TextFile
from textcls_core.data.reading.labelling_tools import Annotated, annotated
from textcls_core.data.reading.names import split_named
from textcls_core.data.reading.table import Row, Table, check_width, distinct_names, line_place
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined

Item = tuple[Callable[[int], str], int, Any]  # what words its place, its number, and the item
Items = Callable[[], Iterator[Item]]
_BROKEN = object()
_DECODER = json.JSONDecoder(strict=False)  # which allows a raw tab or line break in a string
_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*[\[\n]\s*"')


def is_json(source: TextFile) -> bool:
    if source.file.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return True
    return bool(_OPENING.match("".join(line[:100] for line in islice(StringIO(source.start()), 5))))


def _flat(item: Any, prefix: str = "") -> dict[str, Any]:
    """`{"meta": {"label": 1}}` has the column `meta.label`. A bare string is a text."""
    if isinstance(item, list):
        return {f"column {number}": value for number, value in enumerate(item, start=1)}
    if not isinstance(item, dict):
        return {} if item is _BROKEN else {"text": item}
    fields: dict[str, Any] = {}
    for key, value in item.items():
        fields |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {f"{prefix}{key}".strip(): value}
    return fields


def _parts(item: Any) -> Annotated:
    found = annotated(item if isinstance(item, dict) else _flat(item))
    return Annotated(_flat(found.fields) | found.labels, found.labels, found.withdrawn)


def _table(name: str, format: str, items: Items) -> Table:
    keys: dict[str, None] = {}
    label_keys: set[str] = set()
    for _, _, item in items():
        parts = _parts(item)
        keys |= dict.fromkeys(parts.fields)
        label_keys.update(parts.labels)
        check_width(len(keys), name)
    if not keys:
        raise TextClsError(Message("{name} holds no {format} item.", name=name, format=format))

    def rows() -> Iterator[Row]:
        for place_of, number, item in items():
            parts = _parts(item)
            problem = Message("invalid JSON") if item is _BROKEN else None
            yield Row(number, [parts.fields.get(key) for key in keys], problem, parts.withdrawn, place_of)

    columns = distinct_names(list(keys))
    label_columns = [column for column, key in zip(columns, keys, strict=True) if key in label_keys]
    is_named = any(not key.startswith("column ") for key in keys.keys() - {"split"})
    return Table(name, format, columns, rows, has_header=is_named, label_columns=label_columns)


def _parsed(line: str) -> Any:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        return _BROKEN


def _read_json_lines(source: TextFile) -> Table:
    def items() -> Iterator[Item]:
        for number, line in enumerate(source.lines(), start=1):
            if line.strip():
                yield line_place, number, _parsed(line.rstrip().rstrip(","))

    return _table(source.file.name, "JSON Lines", items)


def _begins_as_json_lines(text: str) -> bool:
    first, _, rest = text.strip().partition("\n")
    return bool(rest) and _parsed(first) is not _BROKEN


def read_json(source: TextFile) -> Table:
    """One JSON value, or one on each line: files of both kinds go by both names."""
    name = source.file.name
    if _begins_as_json_lines(source.start()):
        return _read_json_lines(source)
    whole = source.whole()
    try:
        value = _DECODER.decode(whole)
    except (json.JSONDecodeError, RecursionError) as error:
        if source.file.suffix.lower() != ".json" or _begins_as_json_lines(whole):
            return _read_json_lines(source)
        raise TextClsError(Message("{name} is not valid JSON: {error}.", name=name, error=error)) from None
    if splits := _splits_in(value):
        return _table(name, "JSON", lambda: _items_of_splits(splits))
    items = _items_in(value, name)
    return _table(name, "JSON", lambda: _numbered(items))


def _numbered(items: Iterable[Any], *within: str) -> Iterator[Item]:
    def place_of(number: int) -> str:
        return joined([*within, Message("item {number}", number=number)], ", ")

    return ((place_of, number, item) for number, item in enumerate(items, start=1))


def _lists_in(value: dict[str, Any]) -> dict[str, list[Any]]:
    return {key: part for key, part in value.items() if isinstance(part, list) and part}


def _splits_in(value: Any) -> dict[str, list[Any]]:
    """The lists of `{"train": [...], "test": [...]}`. Others of the same shape come too, so that they get reported."""
    lists = _lists_in(value) if isinstance(value, dict) else {}
    if all(map(split_named, lists)):
        return lists
    nested = {key: part for key, part in lists.items() if isinstance(part[0], list | dict)}
    return nested if any(map(split_named, nested)) else {}


def _items_of_splits(splits: dict[str, list[Any]]) -> Iterator[Item]:
    for key, items in splits.items():
        yield from _numbered(
            ((item if isinstance(item, dict) else _flat(item)) | {"split": key} for item in items), key
        )


def _items_in(value: Any, name: str) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if annotated(value).labels:
        return [value]
    lists = _lists_in(value)
    if {"columns", "data"} <= lists.keys():  # pandas, orient="split"
        return [dict(zip(map(str, lists["columns"]), row, strict=False)) for row in lists["data"]]
    tables = [key for key, part in lists.items() if isinstance(part[0], dict)]
    if len(tables) > 1:
        raise TextClsError(
            Message(
                "{name} holds several lists of items: {names}. Keep one of them in the file.",
                name=name,
                names=", ".join(tables),
            )
        )
    if tables:
        return lists[tables[0]]
    if lists and len(lists) == len(value) and len({len(part) for part in lists.values()}) == 1:  # a list per column
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if value and all(isinstance(part, dict) for part in value.values()):
        if not all(key.isdecimal() for part in value.values() for key in part):
            return list(value.values())  # items under their ids
        numbers = {number: None for part in value.values() for number in part}  # pandas, orient="columns"
        return [{key: part.get(number) for key, part in value.items()} for number in numbers]
    return [value]
