"""An assignment: a corpus whose test split stays hidden, and a board of what was handed in.

assignments/HASH/assignment.json   its name, and whether it is closed
                 public.parquet    the training and validation texts
                 hidden.parquet    the test texts. No text of them leaves this module
                 entries/          for each visitor, the scores of their last hand-in
"""

import hashlib
import shutil
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock
from pydantic import BaseModel

from textcls_core.checkpoints.files import read_seen
from textcls_core.checkpoints.header import PREDICTIONS, Checkpoint
from textcls_core.checkpoints.predictions import read_predictions
from textcls_core.checkpoints.run_folder import TAG_LENGTH
from textcls_core.classifier import TextClassifier
from textcls_core.course.marking import Mark, mark_model, with_copies_named
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.corpus import Corpus
from textcls_core.data.fetch import fetch, is_here, read_rows
from textcls_core.data.splits import repeat_key, text_hash
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.storage import read_json, staged, write_json
from textcls_core.training.seen import SeenTexts

FORMAT = 1
LONGEST_NAME = 40
LONGEST_DESCRIPTION = 5000
FEWEST_HIDDEN = 10
_SHARED_BY_CHANCE = 4  # two unrelated corpora may both have a few short texts, such as "Good."


class About(BaseModel):
    format: int = FORMAT
    name: str
    created: float
    hidden_texts: int
    closed: bool = False
    description: str = ""  # Markdown, from the teacher


class Entry(BaseModel):
    validation: Mark
    test: Mark
    renamed: bool = False  # by the teacher, whose choice then outlasts the student's next hand-in

    def rename(self, name: str) -> None:
        self.validation.name = self.test.name = name
        self.renamed = True


def _name(typed: str) -> str:
    name = " ".join("".join(mark for mark in typed if mark.isprintable() or mark.isspace()).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise TextClsError(Message("Give a name of 1 to {limit} characters.", limit=LONGEST_NAME))
    return name


def _looks(name: str) -> str:
    return repeat_key(unicodedata.normalize("NFKC", name))


def _root() -> Path:
    return paths.home() / "assignments"


@dataclass(frozen=True)
class Assignment:
    folder: Path

    @classmethod
    def named(cls, name: str) -> "Assignment":
        """A name is the user's text, so it never becomes part of a path."""
        return cls(_root() / hashlib.sha256(_name(name).encode()).hexdigest()[:16])

    @property
    def about(self) -> About:
        try:
            about = About.model_validate(read_json(self.folder / "assignment.json"))
        except (OSError, ValueError) as error:
            raise TextClsError(Message("There is no such assignment, or it is damaged.")) from error
        if about.format > FORMAT:
            raise TextClsError(Message("This assignment was set by a newer TextCls Lab. Update to open it."))
        return about

    def _lock(self) -> FileLock:
        """Its file would bring a deleted assignment's folder back."""
        if not self.folder.is_dir():
            raise TextClsError(Message("There is no such assignment, or it is damaged."))
        return FileLock(self.folder / ".lock")

    def public_rows(self) -> pd.DataFrame:
        return read_rows(self.folder / "public.parquet")

    def _stored(self) -> dict[str, Entry | None]:
        """By visitor. None stands for an entry that is damaged."""
        found: dict[str, Entry | None] = {}
        for path in sorted(self.folder.glob("entries/[!.]*.json")):
            found[path.stem] = None
            with suppress(OSError, ValueError, RecursionError):
                found[path.stem] = Entry.model_validate(read_json(path))
        return found

    def _entries(self) -> dict[str, Entry]:
        return {owner: entry for owner, entry in self._stored().items() if entry}

    def notes(self) -> list[str]:
        return [
            Message("The entry of visitor {tag} is damaged, so it is not on the board.", tag=owner[:TAG_LENGTH])
            for owner, entry in self._stored().items()
            if not entry
        ]

    def name_of(self, owner: str) -> str:
        """Under which this visitor has handed in, if they have."""
        entry = self._entries().get(owner or "teacher")
        return entry.validation.name if entry else ""

    def was_renamed(self, owner: str) -> bool:
        entry = self._entries().get(owner or "teacher")
        return bool(entry and entry.renamed)

    def hand_in(self, owner: str, name: str, model: TextClassifier) -> None:
        """It replaces this visitor's earlier entry. Both scores are measured here, since a card can be forged."""
        name = _name(name)
        owner = owner or "teacher"
        public = Corpus("", self.public_rows())
        rows = public.rows[public.rows["split"] == "validation"]
        new = rows[~public.repeats("validation", "train")[rows.index]]
        validation = mark_model(name, model, new if len(new) else rows, include_seen=True)  # they chose its epoch
        entry = Entry(validation=validation, test=mark_model(name, model, read_rows(self.folder / "hidden.parquet")))
        with self._lock():
            if self.about.closed:
                raise TextClsError(Message("This assignment is closed."))
            if self.was_renamed(owner):
                entry.rename(self.name_of(owner))
            self._write(owner, entry)

    def _write(self, owner: str, entry: Entry) -> None:
        name = entry.validation.name
        if any(_looks(one.validation.name) == _looks(name) for who, one in self._entries().items() if who != owner):
            raise TextClsError(Message("Someone else has handed in as {name!r}. Choose another name.", name=name))
        write_json(self.folder / "entries" / f"{owner}.json", entry.model_dump())

    def _entry_named(self, name: str) -> tuple[str, Entry]:
        for owner, entry in self._entries().items():
            if entry.validation.name == name:
                return owner, entry
        raise TextClsError(Message("{name!r} is no longer on the board.", name=name))

    def rename_entry(self, name: str, new: str) -> None:
        with self._lock():
            owner, entry = self._entry_named(name)
            entry.rename(_name(new))
            self._write(owner, entry)

    def owner_of(self, name: str) -> str:
        """An entry keeps its owner when it is renamed."""
        owner, _ = self._entry_named(name)
        return owner

    def remove_entry(self, owner: str) -> None:
        """Its student can hand in again while the assignment is open."""
        with self._lock():
            (self.folder / "entries" / f"{owner}.json").unlink(missing_ok=True)

    def describe(self, description: str) -> None:
        self._change(description=description[:LONGEST_DESCRIPTION])

    def delete(self) -> None:
        """The copies that students took of its training texts stay theirs."""
        shutil.rmtree(self.folder)

    def public_texts(self) -> SeenTexts:
        return SeenTexts.of(self.public_rows()["text"])

    def mistakes_of(self, model: TextClassifier) -> pd.DataFrame:
        """On the validation texts."""
        rows = Corpus("", self.public_rows()).validation
        return model.evaluate(rows["text"], rows["label"], include_seen=True, warn=False).mistakes

    def _change(self, **fields: Any) -> None:
        with self._lock():
            write_json(self.folder / "assignment.json", self.about.model_dump() | fields)

    def close(self) -> None:
        """For good: once the test scores are known, a later entry could be tuned on them."""
        self._change(closed=True)

    def board(self) -> list[dict[str, Any]]:
        """The best first: on validation, or once it is closed on the hidden texts.

        `accuracy` and `interval` are on the hidden texts, and None until then.
        """
        closed = self.about.closed

        def score(entry: Entry) -> float:
            return (entry.test if closed else entry.validation).accuracy or 0

        entries = sorted(self._entries().values(), key=score, reverse=True)
        rows = []
        for entry, test in zip(entries, with_copies_named([entry.test for entry in entries]), strict=True):
            rank = 1 + sum(score(other) > score(entry) for other in entries)
            row = {"rank": rank, "name": test.name, "model": test.model, "validation": entry.validation.accuracy}
            found = test.model_dump(include={"accuracy", "interval", "same_as"})
            rows.append(row | (found if closed else dict.fromkeys(found)))
        return rows

    def board_rows(self, translate: Callable[[str], str] = str, for_teacher: bool = False) -> list[list[Any]]:
        """In per cent, for a table. The first row is the header. Only the teacher sees whose weights are equal."""
        closed = self.about.closed
        header = [Message("Rank"), Message("Name"), Message("Model"), Message("Validation accuracy (%)")]
        if closed:
            header += [Message("Test accuracy (%)"), Message("95% interval, from"), Message("95% interval, to")]
        if closed and for_teacher:
            header.append(Message("Same weights as"))
        rows: list[list[Any]] = [[translate(title) for title in header]]
        for row in self.board():
            scores = [row["validation"], *([row["accuracy"], *row["interval"]] if row["interval"] else [])]
            cells = [row["rank"], row["name"], row["model"], *(round(100 * score, 1) for score in scores)]
            rows.append([*cells, ", ".join(row["same_as"] or [])][: len(header)])
        return rows


def assignments() -> dict[str, Assignment]:
    """By name, the newest first."""
    found = []
    for assignment in map(Assignment, _root().glob("[!.]*")):
        with suppress(TextClsError):
            found.append((assignment.about, assignment))
    return {about.name: assignment for about, assignment in sorted(found, key=lambda pair: -pair[0].created)}


def gives_away_hidden_texts(checkpoint: Checkpoint) -> bool:
    """Whether it was tested or trained on the hidden texts of an open assignment. Students must not see it then."""
    return any(
        _has_met(checkpoint.folder, checkpoint.card.created, assignment, assignment.about.created)
        for assignment in assignments().values()
        if not assignment.about.closed
    )


@lru_cache(maxsize=4096)
def _has_met(model_folder: Path, model_created: str, assignment: Assignment, assignment_created: float) -> bool:
    """The two dates only keep the cache true when a folder is used again."""
    try:
        checkpoint = Checkpoint.at(model_folder)
        hidden = read_rows(assignment.folder / "hidden.parquet")["text"]
        tested_on = read_predictions(checkpoint)["text_hash"] if (model_folder / PREDICTIONS).is_file() else []
        seen = read_seen(checkpoint)
    except (TextClsError, OSError):  # what cannot be checked is not shown
        return True
    met = hidden.map(text_hash).isin(tested_on).to_numpy()
    if seen is not None:
        met = met | seen.among(hidden)
    return bool(met.sum() > _SHARED_BY_CHANCE)


def _hidden(corpus: Corpus) -> pd.DataFrame:
    """The test rows, less any that a visitor can read in another split, or in the catalogue on the Data page."""
    is_test = corpus.rows["split"] == "test"
    secret = set(corpus.rows["text"][is_test].map(repeat_key)) - set(corpus.rows["text"][~is_test].map(repeat_key))
    for entry in CATALOGUE.values():
        if secret and is_here(entry.name) and not entry.parts:
            secret.difference_update(map(repeat_key, fetch(entry)["text"]))
    return corpus.rows[is_test & corpus.rows["text"].map(repeat_key).isin(secret)]


def set_assignment(name: str, corpus: Corpus, description: str = "") -> Assignment:
    assignment = Assignment.named(name)
    hidden = _hidden(corpus)
    if len(hidden) < FEWEST_HIDDEN or not len(corpus.validation):
        raise TextClsError(
            Message(
                "An assignment needs validation texts, and {limit} test texts that visitors cannot read elsewhere. "
                "This corpus has {count}. The catalogue is public, so use texts of your own.",
                limit=FEWEST_HIDDEN,
                count=len(hidden),
            )
        )
    _root().mkdir(parents=True, exist_ok=True)
    with FileLock(_root() / ".lock"):
        if assignment.folder.exists():
            raise TextClsError(Message("There is already an assignment named {name!r}.", name=name))
        with staged(assignment.folder) as draft:
            about = About(
                name=_name(name),
                created=time.time(),
                hidden_texts=len(hidden),
                description=description[:LONGEST_DESCRIPTION],
            )
            write_json(draft / "assignment.json", about.model_dump())
            corpus.rows[corpus.rows["split"] != "test"].to_parquet(draft / "public.parquet", index=False)
            hidden.to_parquet(draft / "hidden.parquet", index=False)
    return assignment


def fits(checkpoint: Checkpoint, public_texts: SeenTexts) -> bool:
    """Whether most of what it was trained on is an assignment's. A student may add some texts, or use only a sample."""
    seen = read_seen(checkpoint)
    if seen is None:  # an older checkpoint does not say
        return bool(checkpoint.card.train_texts)
    shared = np.isin(seen.hashes, public_texts.hashes).sum()
    return 2 * shared > min(len(seen.hashes), len(public_texts.hashes))
