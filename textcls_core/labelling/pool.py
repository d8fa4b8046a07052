"""A pool: a table's texts, to be labelled one at a time. Each label is committed as it is given."""

import json
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from textcls_core import upgrading
from textcls_core.data.export_columns import export_columns
from textcls_core.data.reading.labels import cell_label
from textcls_core.labelling.log import Kind, LogEvent, State
from textcls_core.labelling.store import MOST_CLASSES, check_whole, connected, folder_of, read_cells
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.upgrading.pools import guesses_taken_as_labels

LONGEST_CLASS = 60
LONGEST_DESCRIPTION = 500
RANDOM_EVERY = 3  # under uncertainty sampling, every third text still comes from the random order


class Settings(BaseModel, frozen=True):
    """What the user has chosen for a pool."""

    several: bool = False  # whether a text can have several labels
    several_since: int = 0  # the last entry of the log when `several` was switched on
    uncertain_first: bool = False
    start: str = ""  # the checkpoint whose answers the model starts from
    descriptions: dict[int, str] = {}  # by the number of the class
    title: str = ""  # of the report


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
        return cls(last.number, None if last.kind == "merge" else last.subject, state.label_of(last.answer, False))


@dataclass(frozen=True)
class Labels:
    """As they stand at one moment. Texts are given by their ids. Several labels are packed."""

    version: tuple[int, str]  # it changes with any label, class or setting that a model depends on
    settings: Settings
    classes: dict[int, str]
    everything: dict[int, str | None]  # None: skipped
    sample: list[int]  # the labelled texts of the random sample
    drawn: int  # the texts before this one are a random sample of the whole file, and all have an answer
    outdated: set[int]  # the texts whose answer was given with fewer choices than there are now
    from_file: set[int]  # the texts whose label came with the file
    last: Last | None

    @property
    def known(self) -> dict[int, str]:
        return {text: label for text, label in self.everything.items() if label is not None}

    @property
    def skipped(self) -> int:
        """How many texts are skipped, and will not be asked again."""
        return sum(label is None for label in self.current.values())

    @property
    def current(self) -> dict[int, str | None]:
        """The answers that count for the shares. An outdated one says nothing about a class that came later."""
        return {text: label for text, label in self.everything.items() if text not in self.outdated}

    @property
    def descriptions(self) -> dict[str, str]:
        """Of each class, by its name. One that has none is described by its name."""
        return {name: self.settings.descriptions.get(number) or name for number, name in self.classes.items()}


class Pool:
    """Any number of these may be open on one file, in any threads and processes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._state = State()
        self._lock = threading.RLock()
        check_whole(path)
        with connected(path) as database:
            self.name, columns = database.execute("SELECT name, columns FROM about").fetchone()
            self.columns: list[str] = json.loads(columns)
            self.texts: list[str] = [text for (text,) in database.execute("SELECT text FROM texts ORDER BY id")]
            self._export = export_columns(self.columns)
            self._void = guesses_taken_as_labels(database, self._guesses())  # entries of the log that do not count

    def _guesses(self) -> set[tuple[int, str]]:
        """If the table is an export, these are the text and the label of each row that a model labelled."""
        if not self._export:
            return set()
        guessed: set[tuple[int, str]] = set()
        given: set[tuple[int, str]] = set()
        for cells, text in self.rows():
            if text is not None:
                (guessed if self._export.is_guess(cells) else given).add((text, cell_label(cells[self._export.label])))
        return guessed - given

    @contextmanager
    def _current(self, writing: bool = False) -> Iterator[tuple[sqlite3.Connection, State]]:
        with self._lock, connected(self.path) as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")  # so that nobody writes between our steps
            upgrading.pool_settings(database, writing)
            query = "SELECT number, kind, subject, target, name FROM log WHERE number > ? ORDER BY number"
            for entry in map(LogEvent._make, database.execute(query, (self._state.last,))):
                if entry.number in self._void:
                    self._state.last = entry.number
                else:
                    self._state.take_in(entry)
            yield database, self._state

    def labels(self) -> Labels:
        with self._current() as (database, state):
            settings = _settings(database)
            labels = state.labels(settings.several)
            version = (state.last, settings.model_dump_json(exclude={"title"}))
            since = _choices_since(database, state)
            outdated = {text for text in labels if not state.is_answered(text, since)}
            is_finished = len(labels) - len(outdated) == len(self.texts)
            drawn = len(self.texts) if is_finished else state.sample_size(since)
            from_file = state.from_file()
            sample = [text for text in range(drawn) if text not in from_file and labels[text] is not None]
            return Labels(version, settings, state.classes, labels, sample, drawn, outdated, from_file, Last.of(state))

    def change(self, **settings: Any) -> None:
        """Set some of its `Settings`."""
        with self._current(writing=True) as (database, state):
            before = _settings(database)
            if settings.get("several") and not before.several:
                settings["several_since"] = state.last
            changed = before.model_copy(update=settings)
            if not changed.several and any(entry.kind == "labels" for entry in state.undoable):
                raise TextClsError(Message("Some texts have several labels, or none. Undo those first."))
            _store(database, "settings", changed.model_dump())

    def stored(self, name: str) -> Any:
        """What `store` kept under this name, or None."""
        with self._current() as (database, _):
            return _stored(database, name)

    def store(self, name: str, value: Any) -> None:
        with self._current(writing=True) as (database, _):
            _store(database, name, value)

    def next_text(self, uncertain: Iterable[int] = ()) -> int | None:
        """The first of `uncertain`, or the next in the random order. A text with an outdated answer is asked again."""
        with self._current() as (database, state):
            since = _choices_since(database, state)
            is_random_turn = len(state.undoable) % RANDOM_EVERY == RANDOM_EVERY - 1
            order = chain(() if is_random_turn else uncertain, range(len(self.texts)))
            return next((text for text in order if not state.is_answered(text, since)), None)

    def answer(self, text: int, classes: Collection[int] | None) -> None:
        """Label a text, or with None skip it. The same answer again, as from a double click, adds nothing."""
        answer = None if classes is None else tuple(sorted(set(classes)))
        with self._current(writing=True) as (database, state):
            if not 0 <= text < len(self.texts) or not state.names.keys() >= set(answer or ()):
                raise TextClsError(Message("There is no such text or class."))
            if state.is_answered(text, _choices_since(database, state)) and state.answers[text][-1].answer == answer:
                return
            if answer is None:
                _append(database, "skip", text)
            elif len(answer) == 1:
                _append(database, "label", text, answer[0])
            elif _settings(database).several:
                _append(database, "labels", text, name=" ".join(map(str, answer)))
            else:
                raise TextClsError(Message("In this file a text gets exactly one label."))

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

    def add_class(self, name: str, description: str = "") -> None:
        with self._current(writing=True) as (database, state):
            if len(state.classes) >= MOST_CLASSES:
                raise TextClsError(Message("There can be {limit} classes at most.", limit=MOST_CLASSES))
            _append(database, "class", name=_free_name(state, name))
            _describe(database, state.last + 1, description)

    def describe(self, class_number: int, description: str) -> None:
        with self._current(writing=True) as (database, _):
            _describe(database, class_number, description)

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

    def row_texts(self) -> list[int]:
        """The text of each row that has one."""
        with connected(self.path) as database:
            return [text for (text,) in database.execute("SELECT text FROM rows WHERE text NOTNULL ORDER BY number")]

    def disputed_rows(self) -> dict[int, str | None]:
        """Where the file gave copies of a text different labels, each row keeps its own. Rows are as in `row_texts`."""
        with self._current() as (database, state):
            several = _settings(database).several
            from_file = state.from_file()
            given = [(entry.subject, state.first_names[entry.target]) for entry in state.given]
            numbers = {one.target for one in state.given}
            now = {state.first_names[number]: state.label_of((number,), several) for number in numbers}
        names_of: dict[int, set[str]] = {}
        for text, name in given:
            names_of.setdefault(text, set()).add(name)
        if not (disputed := {text for text in from_file if len({now[name] for name in names_of[text]}) > 1}):
            return {}
        rows = [row for row in self.rows() if row[1] is not None]
        for cells, _ in rows:
            if self._export and self._export.is_guess(cells):
                cells[self._export.label] = None
        place = _label_column(rows, given)
        return {row: now.get(cell_label(cells[place])) for row, (cells, text) in enumerate(rows) if text in disputed}

    def labelled_rows(self) -> list[tuple[list[Any], int | None, str | None]]:
        """`rows`, each with its label if that is known."""
        labels = self.labels().everything
        disputed = self.disputed_rows()
        numbers = count()
        return [
            (cells, text, None if text is None else disputed.get(next(numbers), labels.get(text)))
            for cells, text in self.rows()
        ]


def _label_column(rows: list[tuple[list[Any], int | None]], given: list[tuple[int, str]]) -> int:
    """The one that the file's own labels came from. The log has each with its text, but not with its row."""
    wanted = Counter[tuple[int | None, str]](given)
    names = {name for _, name in given}

    def differences(place: int) -> int:
        labelled = ((text, cell_label(cells[place])) for cells, text in rows)
        found = Counter((text, name) for text, name in labelled if name in names)
        return (found - wanted).total() + (wanted - found).total()

    return min(range(len(rows[0][0])), key=differences)


def _stored(database: sqlite3.Connection, name: str) -> Any:
    row = database.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else None


def _store(database: sqlite3.Connection, name: str, value: Any) -> None:
    database.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def _settings(database: sqlite3.Connection) -> Settings:
    return Settings(**_stored(database, "settings") or {})


def _choices_since(database: sqlite3.Connection, state: State) -> int:
    """Return the entry of the log after which every answer had all of today's choices."""
    settings = _settings(database)
    return max(state.newest_class(), settings.several_since if settings.several else 0)


def _describe(database: sqlite3.Connection, class_number: int, description: str) -> None:
    settings = _settings(database).model_dump()
    settings["descriptions"][class_number] = " ".join(description.split())[:LONGEST_DESCRIPTION]
    _store(database, "settings", settings)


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
        name = Message("a damaged file")  # it says more when it is opened
        created = 0.0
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
