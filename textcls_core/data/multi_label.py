"""Several labels for one text. Tables hold them packed in one string, which sorts and stores as one label does."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from textcls_core.system.errors import TextClsError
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


def positions_in_vectors(lists: Sequence[Sequence[Any]]) -> list[list[int]]:
    """If the lists are 0/1 vectors, the places of their ones. Lists that hold no labels are refused."""
    numbers = [one for some in lists for one in some if isinstance(one, int | float)]
    if len({len(some) for some in lists}) == 1 and len(numbers) == sum(map(len, lists)) > len(lists):
        if set(numbers) <= {0, 1}:
            return [[place for place, one in enumerate(some) if one] for some in lists]
        if all(0 <= one <= 1 for one in numbers):
            raise TextClsError(Message("The labels are lists of scores. Give each text its labels, or a 0/1 vector."))
    repeating = [some for some in lists if len(set(map(str, some))) < len(some)]
    if repeating and 4 * len(repeating) >= len(lists):
        raise TextClsError(
            Message(
                "Lists such as {example} have an answer for each annotator or each token. Give the one label that "
                "they agree on, or a list of different labels.",
                example=str(list(repeating[0]))[:60],
            )
        )
    return []


def check_not_all_alike(label_sets: Collection[Collection[Any]]) -> None:
    """`label_sets` are the different ones that texts have."""
    if len(label_sets) == 1 and len(labels := next(iter(label_sets))) > 1:
        names = ", ".join(map(str, labels))[:100]
        raise TextClsError(Message("Every text has the same labels ({names}), so they say nothing.", names=names))


def strata(labels: np.ndarray) -> np.ndarray:
    """What to split or sample by: a text's label or, of several, the rarest. That keeps rare labels on every side."""
    if labels.ndim == 2:
        counts = np.where(labels, labels.sum(axis=0), len(labels) + 1)
        return np.where(labels.any(axis=1), counts.argmin(axis=1), -1)
    if not len(labels) or not is_packed(labels[0]):
        return labels
    sizes = Counter(one for label in labels for one in unpack(label))
    return np.array([min(unpack(label), key=sizes.__getitem__, default="") for label in labels], dtype=object)


def threshold_margins(probabilities: np.ndarray, thresholds: Sequence[float]) -> np.ndarray:
    """Each label's log-odds, less those of its threshold."""

    def log_odds(chances: np.ndarray) -> np.ndarray:
        chances = chances.clip(1e-9, 1 - 1e-9)
        return np.log(chances / (1 - chances))

    return log_odds(probabilities) - log_odds(np.array(thresholds))
