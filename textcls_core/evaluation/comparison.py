"""Models side by side, and whether the difference between two is real."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.checkpoints.size import whole_size
from textcls_core.data.multi_label import NEEDS_ONE_LABEL
from textcls_core.evaluation.evaluation import Evaluation, stored_scores
from textcls_core.evaluation.intervals import tango, wilson
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.training.scores import Scores

LEVEL = 0.05


def leaderboard(checkpoints: Sequence[Checkpoint]) -> list[dict[str, Any]]:
    """A row for each checkpoint that has test scores, best first."""
    rows = [
        {
            "name": one.name,
            "model": one.header.model,
            "accuracy": test.accuracy,
            "macro_f1": test.macro_f1,
            "interval": wilson(round(test.accuracy * test.texts), test.texts),
            "parameters": one.card.parameters,
            "bytes": one.bytes,
            **whole_size(one).as_json(),
            "texts": test.texts,
            "training_seconds": one.card.seconds,
            "texts_per_second": one.card.texts_per_second,
            "transductive": one.transductive,
            "teacher": one.card.teacher,
            "unfinished": one.unfinished,
        }
        for one in checkpoints
        if (test := stored_scores(one))
    ]
    score = "macro_f1" if any(one.header.thresholds for one in checkpoints) else "accuracy"
    return sorted(rows, key=lambda row: -row[score])


@dataclass(frozen=True)
class Comparison:
    """Only texts on which the two differ say anything, so the test is McNemar's, in its exact form."""

    first: Evaluation
    second: Evaluation

    def __post_init__(self) -> None:
        if self.first.multi_label or self.second.multi_label:
            raise TextClsError(NEEDS_ONE_LABEL)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The texts that both answered. The second model's columns end in `_second`."""
        keys = ["text_hash", "label"]
        first, second = (
            one.answered.assign(copy=one.answered.groupby(keys).cumcount()) for one in (self.first, self.second)
        )
        rows = first.merge(second, on=[*keys, "copy"], suffixes=("", "_second"))
        if 2 * len(rows) < min(len(first), len(second)):
            raise TextClsError(
                Message("These two models were tested on different texts. Compare models of one corpus.")
            )
        return rows

    @property
    def only_right(self) -> tuple[int, int]:
        """The texts that only the first got right, and only the second."""
        first = self.rows["right"]
        second = self.rows["right_second"]
        return int((first & ~second).sum()), int((second & ~first).sum())

    @property
    def difference(self) -> float:
        return (self.only_right[0] - self.only_right[1]) / len(self.rows)

    @cached_property
    def p_value(self) -> float:
        wins, losses = self.only_right
        return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0

    @cached_property
    def interval(self) -> list[float]:
        """Tango's 95% interval for the difference. It leaves out zero exactly when the test finds a difference.

        Close to the line Tango's approximation can be bolder than the exact test, and is then widened to reach zero.
        """
        low, high = tango(*self.only_right, len(self.rows))
        return [low, high] if self.p_value < LEVEL else [min(low, 0.0), max(high, 0.0)]

    def outcome(self) -> str:
        """`first`, `second` or `neither`: which is better, beyond chance."""
        return "neither" if self.p_value >= LEVEL else "first" if self.difference > 0 else "second"

    def verdict(self, first: str, second: str) -> str:
        if not sum(self.only_right):
            return Message("The two models are right on exactly the same texts.")
        if self.difference < 0:
            return Comparison(self.second, self.first).verdict(second, first)
        low, high = self.interval
        chance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        lead = Message(
            "{points:.1f} points (95% interval {low:.1f} to {high:.1f}; {chance})",
            points=100 * self.difference,
            low=100 * low,
            high=100 * high,
            chance=chance,
        )
        if self.outcome() == "neither":
            return Message(
                "No real difference is shown: {leader} leads {other} by {lead}, which chance could explain.",
                leader=first,
                other=second,
                lead=lead,
            )
        return Message(
            "{leader} is better than {other} on these texts, by {lead}. Another seed could change the gap.",
            leader=first,
            other=second,
            lead=lead,
        )

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(self.first.labels + self.second.labels))

    def confusion_difference(self) -> np.ndarray:
        """The first model's matrix less the second's."""
        true, *predicted = (
            pd.Index(self.labels).get_indexer(self.rows[name]) for name in ("label", "predicted", "predicted_second")
        )
        first, second = (Scores.of(true, one, len(self.labels)).confusion for one in predicted)
        return first - second

    def disagreements(self) -> pd.DataFrame:
        rows = self.rows[self.rows["predicted"] != self.rows["predicted_second"]]
        return rows.loc[(rows["confidence"] + rows["confidence_second"]).sort_values(ascending=False).index]

    def as_json(self, first: str, second: str) -> dict[str, Any]:
        return {
            "models": [first, second],
            "accuracy": [float(self.rows[name].mean()) for name in ("right", "right_second")],
            "difference": self.difference,
            "interval": self.interval,
            "p_value": self.p_value,
            "better": {"first": first, "second": second}.get(self.outcome()),
            "verdict": self.verdict(first, second),
            "texts": len(self.rows),
            "only_right": self.only_right,
            "disagreements": len(self.disagreements()),
            "labels": self.labels,
            "confusion_difference": self.confusion_difference().tolist(),
        }
