"""A model of the labels so far: which texts it is uncertain of, and what it says of the rest."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from textcls_core.classifier import TextClassifier
from textcls_core.models.backbones.backbone import DEFAULTS
from textcls_core.system.errors import TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.text.language import Language

RANDOM_START = 20  # labels, before uncertainty sampling begins
# A report reads every text. These are the characters that each language's encoder reads in a few minutes.
_ENCODER_READS = {"zh": 150_000, "en": 2_000_000, "mixed": 800_000, "other": 800_000}
_TEXTS_AT_ONCE = {"svm": 2000, "frozen-encoder": 50}
_FOLDS = 5
# Unbalanced, an SVM of few labels gives nearly every text to the commonest class.
_OPTIONS = {"min_count": 1, "max_length": 1000, "class_weights": "balanced"}


def offered_models(language: Language, texts: Sequence[str]) -> list[str]:
    """Those that need no download. The one that suits so much text is first."""
    if not DEFAULTS[language].is_here:
        return ["svm"]
    quick_enough = sum(map(len, texts)) <= _ENCODER_READS[language]
    return ["frozen-encoder", "svm"] if quick_enough else ["svm", "frozen-encoder"]


@dataclass(frozen=True)
class Guesser:
    model: TextClassifier

    @classmethod
    def of(cls, name: str, language: Language, labelled: Mapping[str, str]) -> "Guesser | None":
        """From texts and their labels, all of which it trains on. None until there are two classes."""
        if len(set(labelled.values())) < 2:
            return None
        texts, labels = list(labelled), list(labelled.values())
        model = TextClassifier(name, options=_OPTIONS, device="cpu", language=language)
        with warnings.catch_warnings(action="ignore", category=TextClsWarning):  # a class of one text is usual here
            return cls(model.fit(texts, labels, (texts, labels)))

    @property
    def classes(self) -> list[str]:
        return self.model.trained_.labels

    def logits(self, texts: Sequence[str], report: ProgressCallback = silent) -> np.ndarray:
        """An encoder's vectors are cached, so it reads each text once."""
        trained, parts = self.model.trained_, [np.zeros((0, len(self.classes)))]
        at_once = _TEXTS_AT_ONCE[self.model.model]
        for first in range(0, len(texts), at_once):
            report(Progress(Message("Classifying"), first, len(texts)))
            batch = trained.featuriser.encode(trained.read(texts[first : first + at_once]))
            parts.append(trained.logits(replace(batch, cache=True)).numpy() / trained.temperature)
        return np.concatenate(parts)

    def guesses(self, texts: Sequence[str], report: ProgressCallback = silent) -> list[str]:
        return [self.classes[best] for best in self.logits(texts, report).argmax(axis=1)]

    def by_uncertainty(self, texts: Sequence[str]) -> list[tuple[int, str]]:
        """Each text's place and guess. First are those whose two likeliest classes are closest."""
        logits = self.logits(texts)
        margins = np.diff(np.sort(logits, axis=1)[:, -2:], axis=1)[:, 0]
        return [(int(place), self.classes[logits[place].argmax()]) for place in np.argsort(margins, kind="stable")]

    def probabilities(
        self, texts: Sequence[str], classes: Sequence[str], report: ProgressCallback = silent
    ) -> np.ndarray:
        """[texts, classes]. A class that it has not met gets 0."""
        found = np.zeros((len(texts), len(classes)))
        found[:, [classes.index(name) for name in self.classes]] = softmax(self.logits(texts, report), axis=1)
        return found


def held_out_probabilities(
    name: str, language: Language, labelled: Mapping[str, str], classes: Sequence[str]
) -> np.ndarray:
    """For the labelled texts, each from a model that did not train on it, so that they look like any other text's."""
    texts = list(labelled)
    found = np.full((len(texts), len(classes)), 1 / len(classes))
    for fold in range(_FOLDS):
        others = {text: labelled[text] for place, text in enumerate(texts) if place % _FOLDS != fold}
        if guesser := Guesser.of(name, language, others):
            found[fold::_FOLDS] = guesser.probabilities(texts[fold::_FOLDS], classes)
    return found
