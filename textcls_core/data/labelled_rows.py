"""From a table to its usable rows of text, label and split. The work is done on whole columns."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from textcls_core.data.doubts import is_blank_mark
from textcls_core.data.export_columns import withdrawal
from textcls_core.data.multi_label import check_not_all_alike, is_packed, pack, readable, unpack
from textcls_core.data.reading.columns import Columns
from textcls_core.data.reading.decoding import is_damaged
from textcls_core.data.reading.labelling_tools import DISAGREE
from textcls_core.data.reading.labels import class_names, label_cells, read_labels, whole_numbers
from textcls_core.data.reading.names import means_unlabelled, split_named
from textcls_core.data.reading.table import ReadingError, Table, cells_at
from textcls_core.data.splits import repeat_numbers
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback
from textcls_core.text.tokens import MAX_CHARACTERS

MAX_CLASSES = 1000
NO_LABEL = Message("no label")
_ROWS_AT_ONCE = 250  # more would outlive the youngest generation of the garbage collector, which slows it
_ROWS_BETWEEN_REPORTS = 5000


@dataclass(frozen=True)
class LabelledRows:
    rows: pd.DataFrame  # text, label, split
    keys: np.ndarray  # the texts' `repeat_numbers`
    skipped: dict[str, list[str]]  # reason → the places of the rows
    damaged: list[str]
    doubts: list[str]


def _gather(table: Table, columns: Columns, on_progress: ProgressCallback) -> tuple[pd.DataFrame, list[Hashable]]:
    """Each row's text, split, `reason` to be skipped and place. Its `label` is an index into the distinct cells."""
    assert columns.label is not None
    source = table.rows()
    withdrawn = withdrawal(table, columns.label)
    indices: dict[Hashable, int] = defaultdict(count().__next__)
    found: dict[str, list[Any]] = {name: [] for name in ("label", "split", "reason", "place_of", "is_damaged")}
    numbers = array("q")
    keys = array("Q")
    texts = list[pa.Array]()
    blank = list[int]()
    while rows := list(islice(source, _ROWS_AT_ONCE)):
        if len(numbers) % _ROWS_BETWEEN_REPORTS == 0:
            on_progress(Progress(Message("Reading {name}", name=table.name)))
        some_numbers, cells, _, _, places_of = zip(*rows, strict=True)
        some_texts = columns.texts_of(cells)
        if "" in some_texts:
            blank += [len(numbers) + place for place, row in enumerate(rows) if row.is_blank]
        numbers.extend(some_numbers)
        keys.frombytes(repeat_numbers(some_texts).tobytes())
        texts.append(_as_arrow(some_texts))
        found["label"] += map(indices.__getitem__, label_cells(columns, cells))
        found["split"] += ["train"] * len(rows) if columns.split is None else cells_at(columns.split, cells)
        found["reason"] += [row.problem or withdrawn(row) for row in rows]
        found["place_of"] += places_of
        found["is_damaged"] += map(is_damaged, some_texts)
    gathered = pd.DataFrame({"text": pd.Series(pa.concat_arrays(texts), dtype="str"), "number": np.asarray(numbers)})
    gathered["key"] = np.asarray(keys)
    for name, values in found.items():
        kind = {"label": int, "is_damaged": bool}.get(name, object)
        gathered[name] = pd.Series(np.fromiter(values, kind, len(values)), dtype=kind)
    return gathered.drop(index=blank) if blank else gathered, list(indices)


def _as_arrow(texts: list[str]) -> pa.Array:
    """Arrow's strings take no more memory than the file's bytes. Half an emoji, which JSON can hold, becomes `?`."""
    try:
        return pa.array(texts, pa.large_string())
    except UnicodeEncodeError:
        return pa.array([text.encode(errors="replace") for text in texts], pa.large_string())


def _skip(rows: pd.DataFrame, which: pd.Series, reason: str) -> None:
    """A row keeps the first reason that it is given."""
    if which.any():
        reasons = rows["reason"].to_numpy(copy=True)
        reasons[which & rows["reason"].isna()] = np.array([reason], dtype=object)  # as an object, it stays a Message
        rows["reason"] = pd.Series(reasons, dtype=object)


def _places(rows: pd.DataFrame) -> list[str]:
    return [place_of(number) for place_of, number in zip(rows["place_of"], rows["number"].tolist(), strict=True)]


def _read_labels(table: Table, columns: Columns, rows: pd.DataFrame, cells: list[Hashable]) -> None:
    """Puts each row's label in place of its cell's index."""
    first = rows.loc[rows["reason"].isna(), ["label", "number", "place_of"]].drop_duplicates("label")
    places: dict[Hashable, Callable[[], str]] = {
        cells[index]: partial(place_of, number) for index, number, place_of in first.itertuples(index=False)
    }
    read, multi_label = read_labels(table, columns, places)
    found = [read.get(cell, "") for cell in cells]
    _skip(rows, rows["label"].isin([index for index, label in enumerate(found) if label is DISAGREE]), DISAGREE)

    def settled(label: str) -> str:
        if multi_label and is_packed(label):
            return label
        if not readable(label) or means_unlabelled(readable(label)):
            return ""
        return pack([label]) if multi_label else readable(label)

    rows["label"] = pd.array(list(map(settled, found)), dtype="str")[rows["label"].to_numpy()]
    _skip(rows, rows["label"] == "", NO_LABEL)


def _hidden_splits(rows: pd.DataFrame) -> list[str]:
    """Those whose labels are secret: each row has the same mark, such as -1, that training lacks."""
    labels = {split: set(some.unique()) for split, some in rows.groupby("split")["label"]}
    trained = labels.pop("train", None)
    return [
        split
        for split, some in labels.items()
        if trained and len(some) == 1 and not some & trained and is_blank_mark(readable(min(some)) or "-")
    ]


def _check_class_count(table: Table, column: str, classes: int) -> None:
    if classes > MAX_CLASSES:
        cause = Message(
            "The column {column!r} has {classes:,} different values, and the limit is {limit:,} classes. "
            "Is it the label?",
            column=column,
            classes=classes,
            limit=MAX_CLASSES,
        )
        raise ReadingError(cause, "label_column", [name for name in table.columns if name != column])


def _distinct(labels: pd.Series) -> set[str]:
    return {one for label in labels.unique() for one in unpack(label)}


def _renamed(labels: pd.Series, names: dict[str, str]) -> pd.Series:
    def renamed(label: str) -> str:
        return pack(names.get(one, one) for one in unpack(label)) if is_packed(label) else names.get(label, label)

    return labels.map(renamed) if names else labels


def labelled_rows(table: Table, columns: Columns, on_progress: ProgressCallback) -> LabelledRows:
    assert columns.label is not None
    rows, cells = _gather(table, columns, on_progress)
    too_long = Message("a text past the limit of {limit:,} characters", limit=MAX_CHARACTERS)
    _skip(rows, rows["text"].str.len() > MAX_CHARACTERS, too_long)
    _skip(rows, rows["text"] == "", Message("no text"))
    _read_labels(table, columns, rows, cells)
    numbers, named = pd.factorize(rows["split"])
    rows["split"] = pd.array([split_named(name) or "" for name in named], dtype="str")[numbers]
    _skip(rows, rows["split"] == "", Message("a split other than train, dev or test"))
    usable = rows["reason"].isna()
    _skip(rows, rows["split"].isin(_hidden_splits(rows.loc[usable, ["split", "label"]])), NO_LABEL)

    left_out = rows[rows["reason"].notna()]
    skipped: dict[str, list[str]] = {}
    for reason, place in zip(left_out["reason"], _places(left_out), strict=True):
        skipped.setdefault(reason, []).append(place)
    rows = rows.drop(index=left_out.index) if skipped else rows
    damaged = _places(rows[rows["is_damaged"]])

    labels = _renamed(rows["label"], whole_numbers(_distinct(rows["label"])))
    names, doubts = class_names(table, _distinct(labels))
    keys = rows["key"].to_numpy()
    rows = rows[["text", "label", "split"]].assign(label=_renamed(labels, names)).reset_index(drop=True)
    _check_class_count(table, table.columns[columns.label], len(_distinct(rows["label"])))
    if len(rows) > 1:
        check_not_all_alike([unpack(label) for label in rows["label"].unique()])
    return LabelledRows(rows, keys, skipped, damaged, doubts)
