"""Several labels for one text. Tables hold them packed in one string, which sorts and stores as one label does."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from textcls_core.system.messages import Message

if TYPE_CHECKING:
    import pandas as pd

_MARK = "\x1f"  # stands before each label. Reading turns it into a space, so no label of a file has it
NEEDS_ONE_LABEL = Message("This needs one label for each text, so it has no meaning where a text can have several.")


def pack(labels: Iterable[object]) -> str:
    return _MARK + _MARK.join(sorted(set(map(str, labels))))


def is_packed(label: object) -> bool:
    return isinstance(label, str) and label.startswith(_MARK)


def unpack(label: str) -> list[str]:
    """Also of a label that is not packed."""
    return [one for one in label.split(_MARK) if one]


def each_of(label: Any) -> tuple[Any, ...]:
    """Of a label as Python holds it: one value, or a tuple of them."""
    return label if isinstance(label, tuple) else (label,)


def readable(label: str) -> str:
    return "; ".join(unpack(label))


def one_by_one(rows: "pd.DataFrame") -> "pd.DataFrame":
    """With a row for each `label` of each text."""
    if not len(rows) or not is_packed(rows["label"].iloc[0]):
        return rows
    return rows.assign(label=rows["label"].map(unpack)).explode("label").dropna(subset="label")


def as_matrix(label_sets: Iterable[Iterable[object]], classes: Sequence[object]) -> np.ndarray:
    """[texts, classes] whether each text has each label."""
    rows = [[label in some for label in classes] for some in map(set, label_sets)]
    return np.array(rows, dtype=bool).reshape(-1, len(classes))


def strata(labels: np.ndarray) -> np.ndarray:
    """What to split or sample by: a text's label or, of several, the rarest. That keeps rare labels on every side."""
    if labels.ndim == 2:
        counts = np.where(labels, labels.sum(axis=0), len(labels) + 1)
        return np.where(labels.any(axis=1), counts.argmin(axis=1), -1)
    if not len(labels) or not is_packed(labels[0]):
        return labels
    sizes = Counter(one for label in labels for one in unpack(label))
    return np.array([min(unpack(label), key=sizes.__getitem__, default="") for label in labels], dtype=object)
