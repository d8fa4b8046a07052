"""A corpus: labelled texts in three splits, from the catalogue, the user's library or a path."""

import hashlib
import json
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.doubts import doubts, spelling_doubts
from textcls_core.data.fetch import fetch, is_here
from textcls_core.data.labelled_rows import labelled_rows
from textcls_core.data.library import Library
from textcls_core.data.multi_label import NEEDS_ONE_LABEL, is_packed, pack, unpack
from textcls_core.data.reading.columns import Columns, choose, read_as
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.multi_label import reading_for
from textcls_core.data.reading.table import Reading, Table, some_of
from textcls_core.data.splits import SPLITS, complete_split, repeat_key
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message, joined
from textcls_core.system.progress import Progress, ProgressCallback, silent


@dataclass(frozen=True)
class Corpus:
    name: str
    rows: pd.DataFrame = field(repr=False)  # text, label, split; several labels are packed
    credit: str = ""
    skipped: dict[str, list[str]] = field(default_factory=dict)  # reason → the places of the rows
    damaged: list[str] = field(default_factory=list)  # places of texts with bytes that were not text
    given_splits: tuple[str, ...] = SPLITS  # the others were made here
    read_as: dict[str, str] = field(default_factory=dict)  # a file's format, encoding, header and columns
    doubts: list[str] = field(default_factory=list)  # about how a file was read, and what it holds

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same rows in the same order."""
        digest = hashlib.sha256()
        for row in zip(*(self.rows[name].tolist() for name in ("text", "label", "split")), strict=True):
            digest.update(json.dumps(row).encode())
        return digest.hexdigest()[:32]

    @property
    def multi_label(self) -> bool:
        """Whether a text can have several labels, or none."""
        return bool(len(self.rows)) and is_packed(self.rows["label"].iloc[0])

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(one for label in self.rows["label"].unique() for one in unpack(label)))

    def repeats(self, split: str, *others: str) -> pd.Series:
        """Which rows are in this split, and have a text that one of the other splits has too."""
        texts = self.rows["text"]
        splits = self.rows["split"]
        elsewhere = set(map(repeat_key, texts[splits.isin(others)].tolist()))
        in_split = (splits == split).to_numpy()
        repeated = np.zeros(len(texts), bool)
        repeated[in_split] = [repeat_key(text) in elsewhere for text in texts[in_split].tolist()]
        return pd.Series(repeated, self.rows.index)

    def renamed(self, names: Mapping[str, str]) -> "Corpus":
        """`names` has a new name for each of its labels."""

        def rename(label: str) -> str:
            return pack(names[one] for one in unpack(label)) if self.multi_label else names[label]

        return replace(self, rows=self.rows.assign(label=self.rows["label"].map(rename)))

    def need_one_label(self) -> None:
        if self.multi_label:
            raise TextClsError(NEEDS_ONE_LABEL)

    def split(self, name: str) -> pd.DataFrame:
        """If `multi_label`, each `label` is a list."""
        if name not in self._splits:
            self._splits[name] = self.rows.loc[self.rows["split"] == name, ["text", "label"]].reset_index(drop=True)
        rows = self._splits[name].copy(deep=False)  # pandas copies the data only if the caller changes it
        return rows.assign(label=rows["label"].map(unpack)) if self.multi_label else rows

    @cached_property
    def _splits(self) -> dict[str, pd.DataFrame]:
        """The splits that have been asked for."""
        return {}

    @property
    def train(self) -> pd.DataFrame:
        return self.split("train")

    @property
    def validation(self) -> pd.DataFrame:
        return self.split("validation")

    @property
    def test(self) -> pd.DataFrame:
        return self.split("test")

    def notes(self) -> list[str]:
        """What reading the file left out, or found doubtful."""
        notes = _skip_notes(self.skipped)
        if self.damaged:
            notes.append(
                Message(
                    "Texts with NUL bytes or broken characters: {count:,} ({places}). The rest of each is kept.",
                    count=len(self.damaged),
                    places=some_of(self.damaged),
                )
            )
        return [*notes, *spelling_doubts(self.labels), *self.doubts]


def _skip_notes(skipped: dict[str, list[str]]) -> list[str]:
    return [
        Message(
            "Rows skipped for {reason}: {count:,} ({places}).", reason=reason, count=len(places), places=some_of(places)
        )
        for reason, places in skipped.items()
    ]


def is_available(name: str, owner: str = "") -> bool:
    """Whether a named corpus can be read with no download."""
    return name in Library(owner) or (name in CATALOGUE and is_here(name))


def named_corpus(name: str, owner: str = "", on_progress: ProgressCallback = silent) -> Corpus:
    """From the catalogue or an owner's library, and never from a path.

    A saved corpus keeps its name, even if the catalogue has since gained one of that name.
    """
    library = Library(owner)
    on_progress(Progress(Message("Opening the corpus")))
    if name in CATALOGUE and name not in library:
        return Corpus(name, fetch(CATALOGUE[name], on_progress), CATALOGUE[name].credit)
    if name not in library:
        raise TextClsError(
            Message("The corpus {name!r} is no longer saved here. Add it again on the Data page.", name=name)
        )
    return Corpus(name, library.rows(name), library.about(name).credit)


def load_corpus(
    data: str | os.PathLike[str],
    *,
    text_column: str | Sequence[str] = (),
    label_column: str | Sequence[str] | None = None,
    label_separator: str | None = None,
    split_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    report: ProgressCallback = silent,
) -> Corpus:
    """Return a corpus, whose `train`, `validation` and `test` are tables of `text` and `label`.

    What you do not say about a file is guessed.

    Args:
        data: A name that `textcls corpora` lists, a file or a folder.
        text_column: The column of texts, or several to join.
        label_column: The column of labels. For multi-label data, it may be a list of yes/no columns.
        label_separator: What stands between several labels in one cell.
        split_column: The column that says train, dev or test.
        sheet: The sheet of a workbook.
        encoding: The file's encoding, such as gb18030.
        header: Whether the first row names the columns.
        report: A function that is called with the progress.

    >>> sorted(set(load_corpus("reviews.csv").train.label))
    ['bad', 'good']
    """
    texts = (text_column,) if isinstance(text_column, str) else tuple(text_column)
    labels = [label_column] if isinstance(label_column, str) else label_column or []
    reading = Reading(texts, None, split_column, sheet, encoding, header).labelled_by(labels, label_separator)
    corpus = open_corpus(data, reading, report)
    for note in corpus.notes():
        warnings.warn(note, TextClsWarning, stacklevel=2)
    return corpus


def open_corpus(
    data: str | os.PathLike[str],
    reading: Reading,
    on_progress: ProgressCallback = silent,
    label_set: Sequence[str] = (),
) -> Corpus:
    """`label_set` are the labels of a multi-label model that the corpus is read for."""
    if isinstance(data, str) and (data in CATALOGUE or data in Library()):
        return named_corpus(data, "", on_progress)
    path = Path(data).expanduser()
    if not os.path.lexists(path) or not str(data):
        names = ", ".join([*CATALOGUE, *(saved.name for saved in Library().saved())])
        raise TextClsError(
            Message(
                "There is no corpus, file or folder {name!r}. The corpora are: {names}.", name=str(data), names=names
            )
        )
    table = open_table(path, reading)
    return corpus_of(table, choose(table, reading_for(table, reading, label_set), labelled=True), on_progress)


def corpus_of(table: Table, columns: Columns, on_progress: ProgressCallback = silent) -> Corpus:
    """Every usable row of a table. Splits that it lacks are made by class, with repeats kept on one side."""
    found = labelled_rows(table, columns, on_progress)
    if found.rows.empty:
        cause = Message("No row of {name} has both a text and a label.", name=table.name)
        raise TextClsError(joined([cause, *_skip_notes(found.skipped)]))
    return Corpus(
        name=Path(table.name).stem if Path(table.name).suffix[1:].isalpha() else table.name,
        rows=complete_split(found.rows, found.keys),
        skipped=found.skipped,
        damaged=found.damaged,
        given_splits=() if columns.split is None else tuple(sorted(found.rows["split"].unique())),
        read_as=read_as(table, columns),
        doubts=[*table.notes, *columns.notes, *found.doubts, *doubts(found.rows, found.keys)],
    )
