"""A trained model as the start of the model on Label: its log-odds are more features, which the labels correct."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textcls_core.classifier import TextClassifier
from textcls_core.data.label_spelling import spelled_as
from textcls_core.evaluation.behaviour.checking import side_of
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, repeating, silent
from textcls_core.text.language import Language

_SURE = 4.0  # log-odds are clipped here, and divided by it
_TEXTS_AT_ONCE = 500
_SENTIMENT = {"zh": "zh-reviews/cahan-taught", "en": "en-reviews/cahan-taught", "mixed": "bilingual-reviews/han"}


def sentiment_model(language: Language, classes: Sequence[str]) -> str:
    """The shipped one, if it reads this language and the classes are not yet named or include a side. Else empty."""
    fits = not classes or any(map(side_of, classes))
    return _SENTIMENT.get(language, "") if fits else ""


@dataclass(frozen=True)
class Start:
    labels: list[str]
    rows: np.ndarray  # [texts, labels] from -1 to 1

    @classmethod
    def of(cls, model: TextClassifier, texts: Sequence[str], on_progress: ProgressCallback = silent) -> Self:
        labels = model.trained_.labels
        chances = np.full((len(texts), len(labels)), 1 / len(labels))
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            step = repeating(on_progress, Progress(Message("Classifying"), first, len(texts)))
            for row, answer in enumerate(model.classify(texts[first : first + _TEXTS_AT_ONCE], report=step), first):
                chances[row] = list(answer.probabilities.values()) or chances[row]
        log_odds = np.log(chances.clip(1e-6) / (1 - chances).clip(1e-6))
        return cls(list(map(str, labels)), (log_odds / _SURE).clip(-1, 1).astype(np.float32))

    def of_classes(self, classes: Sequence[str]) -> np.ndarray:
        """[classes, labels] what it would say of a clear text of each class. Zeros for a class that it lacks."""
        by_side = {side_of(label): label for label in self.labels if side_of(label)}
        own = [by_side.get(side_of(name), name) for name in spelled_as(classes, self.labels)]
        same = np.array(own, dtype=object)[:, None] == np.array(self.labels, dtype=object)
        return np.where(same, 1.0, -1.0) * same.any(axis=1, keepdims=True)
