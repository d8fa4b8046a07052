"""A pool on disk: one SQLite file with the uploaded table, kept whole, and the log of its labels."""

import datetime
import hashlib
import json
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any, get_args
from urllib.parse import quote

import numpy as np

from textcls_core.classify_file import own_cells
from textcls_core.data.export_columns import OUTDATED, export_columns, withdrawal
from textcls_core.data.multi_label import unpack
from textcls_core.data.reading.columns import Columns
from textcls_core.data.reading.labelling_tools import DISAGREE
from textcls_core.data.reading.labels import label_cells, read_labels
from textcls_core.data.reading.names import means_unlabelled
from textcls_core.data.reading.table import Formatted, Row, Table
from textcls_core.data.splits import repeat_key
from textcls_core.labelling.log import Kind
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.system.storage import staged
from textcls_core.text.cache import forget_texts
from textcls_core.text.empty_cells import has_words
from textcls_core.text.tokens import MAX_CHARACTERS
from textcls_core.upgrading.pools import comparable_cell, comparable_text

FORMAT = 2
MOST_ROWS = 500_000
MOST_CLASSES = 50
_SCHEMA = """
CREATE TABLE about (name TEXT, columns TEXT, created REAL);
CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT);  -- distinct, and numbered from 0 in a random order
CREATE TABLE rows (number INTEGER PRIMARY KEY, cells TEXT, text INTEGER);  -- a row with no text has NULL
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT);  -- each value is JSON
CREATE TABLE log (number INTEGER PRIMARY KEY, kind TEXT, subject INTEGER, target INTEGER, name TEXT, time REAL);
"""
_TIMES = {kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)}


def folder_of(owner: str) -> Path:
    return paths.home() / "visitors" / owner / "pools" if owner else paths.home() / "pools"


def address_of(path: PurePath) -> str:
    """As SQLite wants it: with no host, so a Windows share is file:////server/share, and not file://server/share."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{name if name.startswith('/') else '/' + name}?mode=rw"


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction. It never makes the file, which another tab may have deleted."""
    try:
        with closing(sqlite3.connect(address_of(path), timeout=30, uri=True)) as database, database:
            if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise TextClsError(Message("This file's labels were saved by a newer TextCls Lab. Update to open it."))
            yield database
    except sqlite3.Error as error:
        raise TextClsError(Message("The labels could not be read or saved: {cause}.", cause=error)) from error


def check_whole(path: Path) -> None:
    """SQLite reads the missing end of a file as zeros, and would give the labels that are left without a word."""
    with connected(path) as database:
        database.execute("BEGIN")  # so that no label is added between the counts
        (pages,), (page_size,) = (database.execute(f"PRAGMA {name}").fetchone() for name in ("page_count", "page_size"))
        is_whole = path.stat().st_size >= pages * page_size
        is_whole = is_whole and database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        kinds = {kind for (kind,) in database.execute("SELECT DISTINCT kind FROM log")} if is_whole else set()
    if not is_whole or kinds - set(get_args(Kind)):
        raise TextClsError(
            Message("{path} is damaged, and some of its labels are missing. Put a copy in its place.", path=path)
        )


def delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    forget_texts()


def created(path: Path) -> float:
    """It tells a pool from an earlier one of the same table that was deleted."""
    with connected(path) as database:
        return database.execute("SELECT created FROM about").fetchone()[0]


def _stored_cell(cell: Any) -> Any:
    if isinstance(cell, Formatted):
        return {"$formatted": [cell.value, cell.number_format]}
    kind = next((name for name, kind in _TIMES.items() if isinstance(cell, kind)), None)
    return {"$time": [kind, cell.isoformat()]} if kind else str(cell)


def read_cells(stored: str) -> list[Any]:
    def revived(fields: dict[str, Any]) -> Any:
        match fields:
            case {"$time": [str(kind), str(value)]} if kind in _TIMES:
                return _TIMES[kind].fromisoformat(value)
            case {"$formatted": [value, str(number_format)]}:
                return Formatted(value, number_format)
        return fields

    return json.loads(stored, object_hook=revived)


def _are_lists(cells: Iterable[Any]) -> bool:
    """An export writes several labels as "a; b". That is no class's own name if `a` or `b` is in another cell too."""
    uses = Counter(label for cell in set(cells) for label in str(cell).split("; "))
    return max(uses.values()) > 1


def _given_labels(table: Table, columns: Columns, rows: Sequence[Row]) -> list[str]:
    cells = label_cells(columns, [row.cells for row in rows])
    if export_columns(table.columns) and _are_lists(cells):
        columns = replace(columns, label_separator=";")
    first_rows = dict(zip(reversed(cells), reversed(rows), strict=True))
    labels, _ = read_labels(
        table, columns, {cell: partial(row.place_of, row.number) for cell, row in first_rows.items()}
    )
    given = {}
    for cell, label in labels.items():
        some = [] if label is DISAGREE else unpack(label)
        if len(some) > 1:
            place = first_rows[cell].place
            raise TextClsError(
                Message(
                    "In {name}, {place} has several labels, but a label that comes with the file must be a single one.",
                    name=table.name,
                    place=place,
                )
            )
        given[cell] = "" if not some or means_unlabelled(some[0]) else some[0]
    return [given[cell] for cell in cells]


def _read(table: Table, columns: Columns, on_progress: ProgressCallback) -> list[tuple[str, str, str]]:
    """Each row's cells, text and label. A row that cannot be labelled has no text."""
    read: list[tuple[str, str]] = []
    with_labels: dict[int, Row] = {}
    withdrawn = None if columns.label is None else withdrawal(table, columns.label)
    for row in table.rows():
        if len(read) % 5000 == 0:
            on_progress(Progress(Message("Reading {name}", name=table.name)))
        if len(read) == MOST_ROWS:
            raise TextClsError(
                Message("{name} is past the limit of {limit:,} rows to label.", name=table.name, limit=MOST_ROWS)
            )
        text = columns.text_of(row).encode(errors="replace").decode()
        text = text if len(text) <= MAX_CHARACTERS and has_words(text) else ""
        if text and withdrawn and not withdrawn(row):
            with_labels[len(read)] = row
        read.append((json.dumps(own_cells(table, row), default=_stored_cell), text))
    given = _given_labels(table, columns, list(with_labels.values())) if with_labels else []
    labels = dict(zip(with_labels, given, strict=True))
    rows = [(cells, text, labels.get(number, "")) for number, (cells, text) in enumerate(read)]
    if not any(text for _, text, _ in rows):
        raise TextClsError(Message("No row of {name} has a text.", name=table.name))
    if (count := len({label for _, _, label in rows} - {""})) > MOST_CLASSES:
        raise TextClsError(
            Message(
                "The label column has {count:,} different values, and the limit here is {limit}.",
                count=count,
                limit=MOST_CLASSES,
            )
        )
    return rows


def create(table: Table, columns: Columns, owner: str = "", on_progress: ProgressCallback = silent) -> Path:
    """The same table, read in the same way, is the same pool: uploading it again goes on with its labels."""
    rows = _read(table, columns, on_progress)
    return _earlier_pool(table, rows, owner) or _written(table.name, table.columns, rows, owner)


def _earlier_pool(table: Table, rows: list[tuple[str, str, str]], owner: str) -> Path | None:
    """Find it by what it holds, since a pool's file name changes whenever a release reads cells in a new way.

    For that reason one table may have several pools already. The one with the most work in it is returned.
    """
    work = {}
    for path in folder_of(owner).glob("[!.]*.sqlite"):
        with suppress(TextClsError), connected(path) as database:  # a damaged pool must not stop another upload
            name, columns = database.execute("SELECT name, columns FROM about").fetchone()
            is_a_part = " · " in name and name != table.name  # `create_part` made it, to label with themes
            if is_a_part or columns != json.dumps(table.columns):
                continue
            check_whole(path)
            if _holds(database, rows):
                work[path] = database.execute("SELECT count(*) FROM log").fetchone()[0]
    return max(work, key=work.__getitem__, default=None)


def _holds(database: sqlite3.Connection, rows: list[tuple[str, str, str]]) -> bool:
    """Say whether a pool has these cells, and took the same texts and labels from them."""
    if database.execute("SELECT count(*) FROM rows").fetchone()[0] != len(rows):
        return False
    stored = database.execute("SELECT cells, texts.text FROM rows LEFT JOIN texts ON id = rows.text ORDER BY number")
    for (old_cells, old_text), (cells, text, _) in zip(stored, rows, strict=True):
        if old_cells != cells and _comparable_cells(old_cells) != _comparable_cells(cells):
            return False
        if old_text != text and comparable_text(old_text or "") != comparable_text(text):
            return False
    given = database.execute(
        "SELECT text, class.name FROM log JOIN texts ON id = log.subject "
        "JOIN log AS class ON class.number = log.target WHERE log.kind = 'given'"
    )
    return _comparable_labels(given) == _comparable_labels((text, label) for _, text, label in rows if label)


def _comparable_cells(stored: str) -> list[str]:
    return [comparable_cell(cell) for cell in read_cells(stored)]


def _comparable_labels(labelled: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    return {(key, comparable_cell(label)) for text, label in labelled if (key := comparable_text(text))}


def create_part(
    name: str, columns: list[str], rows: Iterable[tuple[list[Any], str]], classes: Sequence[str], owner: str = ""
) -> Path:
    """From some rows of another pool, each as its cells and its text. Other `classes` make another pool."""
    unlabelled = [(json.dumps(cells, default=_stored_cell), text, "") for cells, text in rows]
    return _written(name, columns, unlabelled, owner, *classes)


def _first_entries(columns: list[str], labelled: list[tuple[str, int, str]]) -> list[tuple[Kind, int, int, str]]:
    """Return the log's start, from the cells, text and label of each row that came with one.

    A label that an export marks as outdated is entered before the classes, and so it stays outdated.
    """
    added = export_columns(columns)
    outdated: list[tuple[int, str]] = []
    current: list[tuple[int, str]] = []
    for cells, text, label in labelled:
        is_outdated = added is not None and read_cells(cells)[added.check] == OUTDATED
        (outdated if is_outdated else current).append((text, label))
    names = sorted({label for _, _, label in labelled})
    classes = {name: number for number, name in enumerate(names, start=len(outdated) + 1)}
    log: list[tuple[Kind, int, int, str]] = [("given", text, classes[label], "") for text, label in outdated]
    log += [("class", 0, 0, name) for name in names]
    log += [("given", text, classes[label], "") for text, label in current]
    return log


def _written(name: str, columns: list[str], rows: list[tuple[str, str, str]], owner: str, *more: str) -> Path:
    digest = hashlib.sha256(json.dumps([columns, rows, *more]).encode()).hexdigest()
    path = folder_of(owner) / f"{digest[:16]}.sqlite"
    if path.is_file():
        return path
    order = [row for row in np.random.default_rng(int(digest, 16)).permutation(len(rows)).tolist() if rows[row][1]]
    ids: dict[str, int] = {}
    texts: list[str] = []
    text_of = {}
    for row in order:
        text_of[row] = ids.setdefault(repeat_key(rows[row][1]), len(ids))
        if len(texts) < len(ids):
            texts.append(rows[row][1])
    log = _first_entries(columns, [(rows[row][0], text_of[row], rows[row][2]) for row in order if rows[row][2]])
    with staged(path) as draft:
        draft.touch()
        with connected(draft) as database:
            database.executescript(f"{_SCHEMA} PRAGMA user_version = {FORMAT};")
            name = name.encode(errors="replace").decode()
            database.execute("INSERT INTO about VALUES (?, ?, ?)", (name, json.dumps(columns), time.time()))
            database.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(texts))
            database.executemany(
                "INSERT INTO rows VALUES (?, ?, ?)",
                ((number, row[0], text_of.get(number)) for number, row in enumerate(rows)),
            )
            database.executemany("INSERT INTO log (kind, subject, target, name) VALUES (?, ?, ?, ?)", log)
    return path
