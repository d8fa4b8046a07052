"""Scores from a confusion matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)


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

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def precision(self) -> np.ndarray:
        return _ratio(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @property
    def recall(self) -> np.ndarray:
        return _ratio(self.confusion.diagonal(), self.support)

    @property
    def f1(self) -> np.ndarray:
        return _ratio(2 * self.precision * self.recall, self.precision + self.recall)

    def macro(self, by_class: np.ndarray) -> float:
        """The mean over the classes that occur, as a true or a predicted label."""
        return float(by_class[self.support + self.confusion.sum(axis=0) > 0].mean())

    @property
    def macro_f1(self) -> float:
        return self.macro(self.f1)

    def summary(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "macro_precision": self.macro(self.precision),
            "macro_recall": self.macro(self.recall),
            "macro_f1": self.macro_f1,
            "texts": int(self.confusion.sum()),
        }
