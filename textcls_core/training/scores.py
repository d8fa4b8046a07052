"""Scores from a confusion matrix or, where a text can have several labels, from a yes or no for each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

SCORES = ("accuracy", "macro_precision", "macro_recall", "macro_f1")


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, whole, out=np.zeros(part.shape), where=whole > 0)


def from_counts(right: np.ndarray, true: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    """Every score, from each class's counts on the last axis. A macro score is a mean over the classes that occur."""
    by_class = {
        "precision": _ratio(right, predicted),
        "recall": _ratio(right, true),
        "f1": _ratio(2 * right, true + predicted),
    }
    occurring = (true + predicted > 0).sum(-1)
    macro = {f"macro_{name}": values.sum(-1) / occurring for name, values in by_class.items()}
    return by_class | macro | {"accuracy": right.sum(-1) / true.sum(-1)}


@dataclass(frozen=True)
class Scores:
    """Rows of `confusion` are the true classes, columns the predicted ones. All scores are fractions."""

    confusion: np.ndarray

    @classmethod
    def of(cls, true: np.ndarray, predicted: np.ndarray, classes: int) -> "Scores":
        cells = np.asarray(true, np.int64) * classes + np.asarray(predicted, np.int64)
        return cls(np.bincount(cells, minlength=classes**2).reshape(classes, classes))

    @property
    def support(self) -> np.ndarray:
        return self.confusion.sum(axis=1)

    @cached_property
    def values(self) -> dict[str, np.ndarray]:
        return from_counts(self.confusion.diagonal(), self.support, self.confusion.sum(axis=0))

    @property
    def accuracy(self) -> float:
        return float(self.values["accuracy"])

    @property
    def macro_f1(self) -> float:
        return float(self.values["macro_f1"])

    def summary(self) -> dict[str, Any]:
        return {name: float(self.values[name]) for name in SCORES} | {"texts": int(self.confusion.sum())}


@dataclass(frozen=True)
class MultiLabelScores:
    """Both are [texts, labels], of yes or no. `accuracy` is the share of texts with every label right."""

    true: np.ndarray
    predicted: np.ndarray

    @property
    def support(self) -> np.ndarray:
        return self.true.sum(axis=0)

    def weighted(self, weights_RT: np.ndarray) -> dict[str, np.ndarray]:
        """Every score, with each text counted so many times. Any leading axes are kept."""
        right, true, predicted = (weights_RT @ part for part in (self.true & self.predicted, self.true, self.predicted))
        whole = weights_RT @ (self.true == self.predicted).all(axis=1) / weights_RT.sum(-1)
        micro = _ratio(2 * right.sum(-1, keepdims=True), (true + predicted).sum(-1, keepdims=True))[..., 0]
        with np.errstate(invalid="ignore"):  # there may be no label at all
            scores = {name: np.nan_to_num(value) for name, value in from_counts(right, true, predicted).items()}
        return scores | {"accuracy": whole, "micro_f1": micro}

    @cached_property
    def values(self) -> dict[str, np.ndarray]:
        return self.weighted(np.ones(len(self.true)))

    @property
    def accuracy(self) -> float:
        return float(self.values["accuracy"])

    @property
    def macro_f1(self) -> float:
        return float(self.values["macro_f1"])

    def summary(self) -> dict[str, Any]:
        return {name: float(self.values[name]) for name in (*SCORES, "micro_f1")} | {"texts": len(self.true)}
