"""A pool: a table's texts, to be labelled one at a time. Each label is committed as it is given."""

import json
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

from textcls_core.data.reading.labels import cell_label
from textcls_core.labelling.log import SKIPPED, Kind, LogEvent, State
from textcls_core.labelling.store import MOST_CLASSES, check_whole, connected, folder_of, read_cells
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

LONGEST_CLASS = 60
CHECK_EVERY = 3


@dataclass(frozen=True)
class Last:
    """What an undo would take back."""

    entry: int
    text: int | None  # None for a merge
    label: str | None  # None for a skip

    @classmethod
    def of(cls, state: State) -> "Last | None":
        if not state.undoable:
            return None
        last = state.undoable[-1]
        return cls(last.number, None if last.kind == "merge" else last.subject, state.name_of(last.target))


@dataclass(frozen=True)
class Labels:
    """As they stand at one moment. Texts are given by their ids."""

    version: int
    classes: dict[int, str]
    everything: dict[int, str | None]  # None: skipped
    training: dict[int, str]  # in the order given
    checked: list[tuple[int, str]]  # the check sample, as far as it has been answered without a gap
    checks_skipped: int
    from_file: set[int]  # the texts whose label came with the file
    last: Last | None


class Pool:
    """Any number of these may be open on one file, in any threads and processes."""

    def __init__(self, path: Path) -> None:
        self.path, self._state, self._lock = path, State(), threading.RLock()
        check_whole(path)
        with connected(path) as database:
            self.name, columns = database.execute("SELECT name, columns FROM about").fetchone()
            self.columns: list[str] = json.loads(columns)
            self.texts: list[str] = [text for (text,) in database.execute("SELECT text FROM texts ORDER BY id")]
            self.checks: list[int] = [text for (text,) in database.execute("SELECT text FROM checks ORDER BY turn")]
        self.first_free = max(self.checks, default=-1) + 1  # the texts before it are the check sample

    @contextmanager
    def _current(self, writing: bool = False) -> Iterator[tuple[sqlite3.Connection, State]]:
        with self._lock, connected(self.path) as database:
            if writing:  # so that nobody else writes between our reading and our writing
                database.execute("BEGIN IMMEDIATE")
            query = "SELECT number, kind, subject, target, name FROM log WHERE number > ? ORDER BY number"
            for entry in database.execute(query, (self._state.last,)):
                self._state.take_in(LogEvent(*entry))
            yield database, self._state

    def labels(self) -> Labels:
        with self._current() as (_, state):
            labels, version, classes = state.labels(), state.last, state.classes
            from_file, last = state.from_file(), Last.of(state)
        answered = [(text, labels[text]) for text in takewhile(labels.__contains__, self.checks)]
        checked = [(text, label) for text, label in answered if label is not None]
        training = {text: label for text, label in labels.items() if label is not None and text >= self.first_free}
        return Labels(version, classes, labels, training, checked, len(answered) - len(checked), from_file, last)

    def next_text(self, uncertain: Iterable[int] = ()) -> int | None:
        """A check text at every third turn; otherwise the first of `uncertain`, or the next in the random order."""
        with self._current() as (_, state):
            others = chain(uncertain, range(self.first_free, len(self.texts)))
            is_check_turn = len(state.undoable) % CHECK_EVERY == CHECK_EVERY - 1
            order = chain(self.checks, others) if is_check_turn else chain(others, self.checks)
            return next((text for text in order if text not in state.answers), None)

    def answer(self, text: int, class_number: int = SKIPPED) -> None:
        """Label a text, or skip it. The same answer again, as from a double click, adds nothing."""
        with self._current(writing=True) as (database, state):
            if not 0 <= text < len(self.texts) or class_number not in (SKIPPED, *state.names):
                raise TextClsError(Message("There is no such text or class."))
            if state.answers.get(text, [])[-1:] != [class_number]:
                _append(database, "label" if class_number else "skip", text, class_number)

    def undo(self, entry: int | None = None) -> int | None:
        """The last label, skip or merge; with `entry`, only if that is still the last. It gives its text, if any."""
        with self._current(writing=True) as (database, state):
            if not state.undoable:
                return None
            last = state.undoable[-1]
            if entry not in (None, last.number):
                raise TextClsError(Message("The labels have changed in another tab, so nothing was undone."))
            if last.kind == "merge":  # a class that returns must not share its name
                _free_name(state, state.names[last.subject])
            _append(database, "undo", last.number)
            return None if last.kind == "merge" else last.subject

    def add_class(self, name: str) -> None:
        with self._current(writing=True) as (database, state):
            if len(state.classes) >= MOST_CLASSES:
                raise TextClsError(Message("There can be {limit} classes at most.", limit=MOST_CLASSES))
            _append(database, "class", name=_free_name(state, name))

    def rename(self, class_number: int, name: str) -> None:
        with self._current(writing=True) as (database, state):
            if class_number not in state.classes:
                raise TextClsError(Message("There is no such text or class."))
            _append(database, "rename", class_number, name=_free_name(state, name, class_number))

    def merge(self, class_number: int, into: int) -> None:
        with self._current(writing=True) as (database, state):
            if class_number == into or not {class_number, into} <= state.classes.keys():
                raise TextClsError(Message("Choose two different classes to merge."))
            _append(database, "merge", class_number, into)

    def rows(self) -> list[tuple[list[Any], int | None]]:
        """Each row's own cells, and its text."""
        with connected(self.path) as database:
            stored = database.execute("SELECT cells, text FROM rows ORDER BY number").fetchall()
        return [(read_cells(cells), text) for cells, text in stored]

    def labelled_rows(self) -> list[tuple[list[Any], int | None, str | None]]:
        """`rows`, each with its label if that is known. A row that came with a label keeps its own.

        Any other has its text's label, unless the file gave that text several.
        """
        rows = self.rows()
        with self._current() as (_, state):
            labels, from_file = state.labels(), state.from_file()
            given = [(entry.subject, state.first_names[entry.target]) for entry in state.given]
            now = {state.first_names[number]: state.name_of(number) for number in {one.target for one in state.given}}
        names_of: dict[int | None, set[str]] = {}
        for text, name in given:
            names_of.setdefault(text, set()).add(name)
        disputed = {text for text in from_file if len({now[name] for name in names_of[text]}) > 1}
        place = _label_column(rows, given) if disputed else 0
        return [
            (
                cells,
                text,
                now.get(cell_label(cells[place])) if text in disputed else labels.get(-1 if text is None else text),
            )
            for cells, text in rows
        ]


def _label_column(rows: list[tuple[list[Any], int | None]], given: list[tuple[int, str]]) -> int:
    """The one that the file's own labels came from. The log has each with its text, but not with its row."""
    wanted, names = Counter[tuple[int | None, str]](given), {name for _, name in given}

    def differences(place: int) -> int:
        labelled = ((text, cell_label(cells[place])) for cells, text in rows)
        found = Counter((text, name) for text, name in labelled if name in names)
        return (found - wanted).total() + (wanted - found).total()

    return min(range(len(rows[0][0])), key=differences)


def _append(database: sqlite3.Connection, kind: Kind, subject: int = 0, target: int = 0, name: str = "") -> None:
    statement = "INSERT INTO log (kind, subject, target, name, time) VALUES (?, ?, ?, ?, ?)"
    database.execute(statement, (kind, subject, target, name, time.time()))


def _free_name(state: State, typed: str, own: int = 0) -> str:
    name = " ".join(typed.encode(errors="replace").decode().split())
    if not 0 < len(name) <= LONGEST_CLASS:
        raise TextClsError(Message("Give a name of 1 to {limit} characters.", limit=LONGEST_CLASS))
    if any(other.casefold() == name.casefold() for number, other in state.classes.items() if number != own):
        raise TextClsError(Message("There is already a class named {name!r}.", name=name))
    return name


def pool_names(owner: str = "") -> dict[Path, str]:
    """The name of each pool's file, the newest first. Files of one name are told apart by when they were added."""
    found = []
    for path in folder_of(owner).glob("[!.]*.sqlite"):
        name, created = Message("a damaged file"), 0.0  # it says more when it is opened
        with suppress(TextClsError), connected(path) as database:
            name, created = database.execute("SELECT name, created FROM about").fetchone()
        found.append((created, path, name))
    uses = Counter(name for _, _, name in found)
    return {
        path: f"{name} · {time.strftime('%Y-%m-%d %H:%M', time.localtime(created))}"
        if created and uses[name] > 1
        else name
        for created, path, name in sorted(found, reverse=True)
    }
