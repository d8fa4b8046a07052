"""A table of several models' accuracies on the same texts."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np
import pandas as pd

from textcls_core.evaluation.comparison import Comparison
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.evaluation.intervals import wilson
from textcls_core.system.errors import TextClsError, TextClsNote
from textcls_core.system.messages import Message


@dataclass(frozen=True)
class Entry:
    name: str
    evaluations: list[Evaluation]  # one for each seed
    parameters: int
    seconds: float  # of training, for one seed


def _keys(rows: pd.DataFrame) -> pd.Series:
    return rows["text_hash"] + rows["label"]


def _on_common_texts(entries: Sequence[Entry]) -> list[Entry]:
    """With only the texts that every model answered, and with the labels spelled as the first spells them."""
    reference = entries[0].evaluations[0]
    entries = [
        replace(entry, evaluations=[one.spelled_like(reference) for one in entry.evaluations]) for entry in entries
    ]
    answered = [set(_keys(one.answered)) for entry in entries for one in entry.evaluations]
    common = set.intersection(*answered)
    if 2 * len(common) < min(map(len, answered)):
        raise TextClsError(
            Message("These models were tested on different texts. Give them texts that are new to them all.")
        )
    if dropped := len({key for entry in entries for one in entry.evaluations for key in _keys(one.rows)} - common):
        message = Message(
            "Texts left out for all the models, since one saw them in training or could not read them: {count:,}.",
            count=dropped,
        )
        warnings.warn(message, TextClsNote, stacklevel=2)

    def restricted(one: Evaluation) -> Evaluation:
        return replace(one, rows=one.rows[_keys(one.rows).isin(common)])

    return [replace(entry, evaluations=list(map(restricted, entry.evaluations))) for entry in entries]


def _difference(entry: Entry, first: Entry) -> list[float]:
    """The difference and its interval. Seeds are paired in order; a model with one seed meets each of the other's."""
    count = max(len(entry.evaluations), len(first.evaluations))
    seeds = zip(cycle(entry.evaluations), cycle(first.evaluations))
    pairs = [Comparison(*both) for both in islice(seeds, count)]
    return np.mean([[pair.difference, *pair.interval] for pair in pairs], axis=0).tolist()


def comparison_table(entries: Sequence[Entry]) -> pd.DataFrame:
    """Means over seeds. The intervals cover the luck of the test texts, and `seed_range` shows that of the seeds."""
    entries, rows = _on_common_texts(entries), []
    for entry in entries:
        right = [one.answered["right"] for one in entry.evaluations]
        accuracies = [marks.mean() for marks in right]
        low, high = np.mean([wilson(marks.sum(), len(marks)) for marks in right], axis=0)
        difference = [0.0, 0.0, 0.0] if entry is entries[0] else _difference(entry, entries[0])
        rows.append(
            {
                "model": entry.name,
                "accuracy": np.mean(accuracies),
                "low": low,
                "high": high,
                "difference": difference[0],
                "difference_low": difference[1],
                "difference_high": difference[2],
                "parameters": entry.parameters,
                "seconds": round(entry.seconds, 1),
                "seeds": len(accuracies),
                "seed_range": np.ptp(accuracies),
                "texts": len(right[0]),
            }
        )
    return pd.DataFrame(rows)
