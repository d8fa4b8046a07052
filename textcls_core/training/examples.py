"""Checking the texts and labels that a user gives, and choosing those that a model learns from."""

import math
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textcls_core.data.labelled_rows import MAX_CLASSES
from textcls_core.data.multi_label import (
    as_matrix,
    check_not_all_alike,
    each_of,
    is_packed,
    positions_in_vectors,
    strata,
    unpack,
)
from textcls_core.data.splits import hold_out, repeat_key, shuffled_order, stratified_head
from textcls_core.models.base.options import Options
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.text.cache import cached_tokens


def _column(values: Any) -> Any:
    """A table or an array of one column is that column."""
    if getattr(values, "ndim", 1) == 2 and values.shape[1] == 1:
        return np.asarray(values, dtype=object)[:, 0]
    if isinstance(values, pd.Series) and isinstance(values.dtype, pd.StringDtype):
        return values.tolist()  # which is much faster than taking its strings one by one
    return values


def as_texts(texts: Iterable[Any]) -> list[str]:
    """A missing value becomes an empty text, and a number becomes its digits."""
    texts = _column(texts)
    if isinstance(texts, str) or not _is_one_column(texts):
        raise TextClsError(Message("Give a list or one column of texts, such as [text] or table['text']."))
    return [text if isinstance(text, str) else _as_text(text) for text in texts]


def _is_one_column(values: Any) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, bytes) and getattr(values, "ndim", 1) == 1


def _as_text(value: Any) -> str:
    if isinstance(value, bytes) or not (value is None or pd.api.types.is_scalar(value)):
        raise TextClsError(Message("A text must be a string, not {kind}.", kind=type(value).__name__))
    return "" if pd.isna(value) else str(value)


def _plain(label: Any) -> Any:
    if is_packed(label):
        return tuple(unpack(label))
    if isinstance(label, list | tuple | set | frozenset | np.ndarray):
        return tuple(one.item() if isinstance(one, np.generic) else one for one in label)
    return label.item() if isinstance(label, np.generic) else label


def _is_label(value: Any) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and not math.isnan(value))


def as_labels(labels: Iterable[Any], texts: int) -> list[Any]:
    """Plain Python values, one for each text. If any text has a list of labels, each has a tuple.

    A 0/1 matrix gives each text the names of its columns that are 1, or else their numbers.
    """
    labels = _column(labels.toarray() if sparse.issparse(labels) else labels)  # type: ignore[attr-defined]
    names = list(labels.columns) if isinstance(labels, pd.DataFrame) else None
    is_matrix = getattr(labels, "ndim", 1) == 2
    labels = np.asarray(labels).tolist() if is_matrix else labels
    if not _is_one_column(labels):
        raise TextClsError(Message("Give a list or one column of labels, such as table['label']."))
    plain = [_plain(label) for label in labels]
    if len(plain) != texts:
        raise TextClsError(
            Message(
                "There are {texts} texts but {count} labels. Give one label for each text.",
                texts=texts,
                count=len(plain),
            )
        )
    for row, label in enumerate(plain):
        if not all(map(_is_label, each_of(label))):
            raise TextClsError(
                Message(
                    "The label of text {row} is {label!r}. Give each text one string or number.", row=row, label=label
                )
            )
    if not any(isinstance(label, tuple) for label in plain):
        return plain
    lists = [each_of(label) for label in plain]
    if vectors := positions_in_vectors(lists):
        return [tuple(names[place] if names else place for place in places) for places in vectors]
    if is_matrix:
        raise TextClsError(Message("A table of labels must hold only 0 and 1, with a column for each label."))
    return lists


@dataclass(frozen=True)
class Examples:
    texts: list[str]
    labels: np.ndarray  # indices into the classes; with several labels a text, [texts, classes] of 0 and 1

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples([self.texts[row] for row in rows], self.labels[rows])

    def shuffled(self) -> "Examples":
        return self.take(shuffled_order(self.texts, strata(self.labels)))

    def sample(self, size: int) -> "Examples":
        return self.take(stratified_head(strata(self.labels), size)) if size else self


@dataclass(frozen=True)
class Selection:
    classes: list[Any]
    train: Examples
    validation: Examples
    unlabelled: list[str] = field(default_factory=list)  # for a teacher to label

    @property
    def multi_label(self) -> bool:
        return self.train.labels.ndim == 2

    def with_unlabelled(self, texts: Iterable[Any]) -> "Selection":
        """Less the blank ones, and those that are here with their labels already."""
        if not (given := as_texts(texts)):
            return self
        labelled = {"", *map(repeat_key, self.train.texts + self.validation.texts)}
        return replace(self, unlabelled=[text for text in given if repeat_key(text) not in labelled])


def _pairs(texts: Iterable[Any], labels: Iterable[Any], split: str) -> list[tuple[str, Any]]:
    strings = as_texts(texts)
    pairs = [pair for pair in zip(strings, as_labels(labels, len(strings)), strict=True) if pair[0].strip()]
    if len(pairs) < len(strings):
        warnings.warn(
            Message("Skipped {count} blank {split} texts.", count=len(strings) - len(pairs), split=split),
            TextClsWarning,
            stacklevel=2,
        )
    return pairs


def select(
    texts: Iterable[Any],
    labels: Iterable[Any],
    validation: tuple[Iterable[Any], Iterable[Any]] | None,
    options: Options,
) -> Selection:
    """The training and validation examples, in an order that does not depend on the order given."""
    pairs = _pairs(texts, labels, Message("training"))
    counts = Counter(one for _, label in pairs for one in set(each_of(label)))
    if len(counts) < 2:
        found = Message("only the class {label!r}", label=next(iter(counts))) if counts else Message("no text")
        raise TextClsError(Message("Training needs texts of at least two classes, but there is {found}.", found=found))
    check_not_all_alike({frozenset(each_of(label)) for _, label in pairs})
    if len(counts) > MAX_CLASSES:
        raise TextClsError(
            Message(
                "There are {count:,} different labels, and the limit is {limit:,} classes.",
                count=len(counts),
                limit=MAX_CLASSES,
            )
        )
    classes = sorted(counts, key=lambda label: (isinstance(label, str), label))
    if rare := [repr(label) for label in classes if counts[label] == 1]:
        message = Message(
            "Only one training text has the label {names}: the model can hardly learn it.", names=", ".join(rare[:10])
        )
        warnings.warn(message, TextClsWarning, stacklevel=2)
    index = {label: number for number, label in enumerate(classes)}
    multi_label = isinstance(pairs[0][1], tuple)

    def examples(rows: list[tuple[str, Any]]) -> Examples:
        if multi_label:
            numbers = as_matrix((each_of(label) for _, label in rows), classes).astype(np.float32)
        else:
            numbers = np.array([index[label] for _, label in rows], np.int64)
        return Examples([text for text, _ in rows], numbers).shuffled()

    train = examples(pairs)
    if validation is None:
        held = hold_out(train.texts, strata(train.labels), 0.1)
        held_out = train.take(np.flatnonzero(held))
        train = train.take(np.flatnonzero(~held))
    else:
        given = _pairs(*validation, Message("validation"))
        if not multi_label and (unseen := sorted({repr(label) for _, label in given if label not in index})):
            message = Message(
                "Skipped the validation texts labelled {names}: no training text is.", names=", ".join(unseen[:10])
            )
            warnings.warn(message, TextClsWarning, stacklevel=2)
        given = [pair for pair in given if multi_label or pair[1] in index]
        trained_on = set(map(repeat_key, train.texts))
        new = [pair for pair in given if repeat_key(pair[0]) not in trained_on]
        held_out = examples(new or given)  # a caller with no text to spare gives its training texts again
    if not held_out.texts:
        raise TextClsError(Message("No text is left to validate on. Give at least two different texts of each class."))
    return Selection(classes, train.sample(_sample_size(train, options)), held_out.sample(options.validation_size))


def _sample_size(train: Examples, options: Options) -> int:
    size = options.train_size or len(train.texts)
    if options.train_tokens:
        typical = cached_tokens(train.texts[:200], options.unit, options.max_length).lengths.mean()
        size = min(size, max(1, round(options.train_tokens / max(1, typical))))
    return size
