"""What a network is trained towards: its loss, and the step from its logits to probabilities."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from textcls_core.data.multi_label import threshold_margins
from textcls_core.training.scores import MultiLabelScores, Scores


@dataclass(frozen=True)
class SingleLabel:
    """Each text belongs to exactly one class. Labels are indices into the classes."""

    classes: int

    def loss(self, logits_BC: Tensor, targets: Tensor, class_weights_C: Tensor | None = None) -> Tensor:
        """`targets` are [B] labels, or [B, C] probabilities from a teacher."""
        return functional.cross_entropy(logits_BC, targets, class_weights_C)

    @property
    def loss_of_guessing(self) -> float:
        return math.log(self.classes)

    def probabilities(self, logits_BC: Tensor) -> Tensor:
        return logits_BC.softmax(dim=1)

    def scores(self, logits_BC: Tensor, labels_B: np.ndarray) -> Scores:
        return Scores.of(labels_B, logits_BC.argmax(dim=1).numpy(), self.classes)

    def right(self, logits_BC: Tensor, labels_B: np.ndarray) -> np.ndarray:
        return logits_BC.argmax(dim=1).numpy() == labels_B

    def fit_temperature(self, logits_BC: Tensor, labels_B: np.ndarray) -> float:
        """The divisor of the logits that makes the probabilities fit the validation labels best.

        As in Platt scaling the labels are softened a little, or a few texts that are all right would make it certain.
        """
        targets = torch.from_numpy(labels_B)
        softening = 2 / (len(labels_B) + 2)

        def loss(log_temperature: float) -> float:
            scaled_BC = logits_BC.double() / math.exp(log_temperature)
            return functional.cross_entropy(scaled_BC, targets, label_smoothing=softening).item()

        return _best_temperature(loss)

    def fit_thresholds(self, probabilities_BC: np.ndarray, labels: np.ndarray) -> list[float] | None:
        """None: the likeliest label is the answer."""
        return None

    def fit_margin_temperature(self, probabilities_BC: np.ndarray, labels: np.ndarray) -> float:
        """There are no thresholds, so there is nothing to fit."""
        return 1.0


def _best_temperature(loss_of_its_logarithm: Callable[[float], float]) -> float:
    from scipy.optimize import minimize_scalar

    return math.exp(minimize_scalar(loss_of_its_logarithm, bounds=(-4, 4), method="bounded").x)


@dataclass(frozen=True)
class MultiLabel:
    """Each label is a yes or no of its own. Labels are [B, C], of 0 and 1."""

    classes: int
    loss_of_guessing = math.log(2)

    def loss(self, logits_BC: Tensor, targets: Tensor, class_weights_C: Tensor | None = None) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logits_BC, targets.to(logits_BC.dtype), class_weights_C)

    def probabilities(self, logits_BC: Tensor) -> Tensor:
        return logits_BC.sigmoid()

    def scores(self, logits_BC: Tensor, labels_BC: np.ndarray) -> MultiLabelScores:
        """With the thresholds that suit these very texts, so only for the validation texts."""
        probabilities = self.probabilities(logits_BC.double()).numpy()
        return MultiLabelScores(labels_BC > 0, probabilities >= self.fit_thresholds(probabilities, labels_BC))

    def right(self, logits_BC: Tensor, labels_BC: np.ndarray) -> np.ndarray:
        """A text is right if all its labels are."""
        scores = self.scores(logits_BC, labels_BC)
        return (scores.true == scores.predicted).all(axis=1)

    def fit_temperature(self, logits_BC: Tensor, labels_BC: np.ndarray) -> float:
        targets = (torch.from_numpy(labels_BC).double() * len(labels_BC) + 1) / (len(labels_BC) + 2)
        return _best_temperature(lambda power: self.loss(logits_BC.double() / math.exp(power), targets).item())

    def fit_thresholds(self, probabilities_BC: np.ndarray, labels_BC: np.ndarray) -> list[float]:
        """For each label, the one with the best F1: halfway between the last text that is taken and the next."""
        thresholds = []
        for probabilities, true in zip(probabilities_BC.T, labels_BC.T, strict=True):
            order = np.argsort(-probabilities)
            falling = np.append(probabilities[order], 0)
            f1 = 2 * true[order].cumsum() / (np.arange(1, len(true) + 1) + true.sum())
            last = int(np.where(falling[:-1] > falling[1:], f1, -1).argmax())  # equal texts cannot be parted
            thresholds.append(float(falling[last : last + 2].mean()) if true.any() else 0.5)
        return thresholds

    def fit_margin_temperature(self, probabilities_BC: np.ndarray, labels_BC: np.ndarray) -> float:
        """The divisor that turns the log-odds above a label's threshold into the chance that the text has the label."""
        margins_BC = threshold_margins(probabilities_BC, self.fit_thresholds(probabilities_BC, labels_BC))
        return self.fit_temperature(torch.from_numpy(margins_BC), labels_BC)


Objective = SingleLabel | MultiLabel
