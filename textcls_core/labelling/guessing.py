"""Logistic regression on the labels so far: it guesses on Label, and finds doubtful labels among training texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from textcls_core.classifier import TextClassifier
from textcls_core.data.corpus import Corpus
from textcls_core.data.label_spelling import spelled_as
from textcls_core.data.splits import text_hash
from textcls_core.evaluation.behaviour.checking import side_of
from textcls_core.models.text_features import Features
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, repeating, silent
from textcls_core.text.language import Language, detect_language

_SURE = 4.0  # log-odds are clipped here, and divided by it
_TEXTS_AT_ONCE = 500
_SENTIMENT = {"zh": "zh-reviews/cahan-taught", "en": "en-reviews/cahan-taught", "mixed": "bilingual-reviews/han"}
FOLDS = 5
# With few labels, a free intercept would give nearly every text to the commonest class.
_LINE = {"C": 30, "class_weight": "balanced", "intercept_scaling": 0.05, "solver": "liblinear", "random_state": 0}
_DESCRIPTION_WEIGHT = 2  # a class's description counts as this many labelled texts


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


@dataclass(frozen=True)
class Guesser:
    rows: sparse.csr_matrix  # the features of every text
    described: sparse.csr_matrix  # those of each class's description, which is its first example
    several: bool  # whether a text can have several labels

    @classmethod
    def of(cls, features: Features, start: Start | None, descriptions: dict[str, str], several: bool) -> Self:
        rows = features.rows
        described = features.of_descriptions(list(descriptions.values()))
        if start:
            rows = sparse.hstack([rows, start.rows], format="csr")
            described = sparse.hstack([described, start.of_classes(list(descriptions))], format="csr")
        return cls(rows, described, several)

    def probabilities(self, known: np.ndarray, y: np.ndarray, asked: slice = slice(None)) -> np.ndarray:
        """[asked, classes] after learning that the texts `known` have the labels `y`, which is [known, classes]."""
        classes = self.described.shape[0]
        examples = sparse.vstack([self.described, self.rows[known]], format="csr")
        targets = np.vstack([np.eye(classes), y])
        weights = np.r_[np.full(classes, _DESCRIPTION_WEIGHT), np.ones(len(known))]
        used = np.unique(examples.indices)  # no other feature can get a weight
        examples = examples[:, used]
        rows = self.rows[asked][:, used]

        def chance_of(column: int) -> np.ndarray:
            line = LogisticRegression(**_LINE)
            return line.fit(examples, targets[:, column], weights).predict_proba(rows)[:, 1]

        if not rows.shape[0]:
            return np.zeros((0, classes))
        found = np.column_stack([chance_of(column) for column in range(classes)])
        return found if self.several else found / found.sum(axis=1, keepdims=True)

    def cross_fitted(self, known: np.ndarray, y: np.ndarray, on_progress: ProgressCallback = silent) -> np.ndarray:
        """[texts, classes], each text's from a model that learned nothing from its fold.

        So a labelled text's probabilities are no better than any other's, and its label can check the model too.
        """
        found = np.zeros((self.rows.shape[0], y.shape[1]))
        for fold in range(FOLDS):
            on_progress(Progress(Message("Classifying"), fold, FOLDS))
            others = known % FOLDS != fold
            found[fold::FOLDS] = self.probabilities(known[others], y[others], slice(fold, None, FOLDS))
        return found

    def chosen(self, p: np.ndarray) -> np.ndarray:
        """[texts, classes] whether it gives each text each label."""
        return p >= 0.5 if self.several else np.eye(p.shape[1], dtype=bool)[p.argmax(axis=1)]

    def by_uncertainty(self, p: np.ndarray, candidates: Sequence[int]) -> list[int]:
        """First are those whose two likeliest classes are closest or, with several labels, whose yes or no is."""
        some = p[list(candidates)]
        margins = np.abs(some - 0.5).min(axis=1) if self.several else np.diff(np.sort(some)[:, -2:])[:, 0]
        return [candidates[place] for place in np.argsort(margins, kind="stable")]


def held_out_answers(corpus: Corpus, on_progress: ProgressCallback = silent) -> pd.DataFrame:
    """For each training and validation text, the answer of a linear model that learned from the others.

    The columns are those of an evaluation's `answered`.
    """
    corpus.need_one_label()
    rows = corpus.rows.loc[corpus.rows["split"] != "test", ["text", "label"]].drop_duplicates("text")
    rows = rows.sample(frac=1, random_state=0, ignore_index=True)
    classes = np.array(corpus.labels, dtype=object)
    features = Features.of(
        rows["text"].tolist(), detect_language(rows["text"][:500].tolist()), on_progress, encode=False
    )
    guesser = Guesser.of(features, None, dict.fromkeys(classes, ""), several=False)
    p = guesser.cross_fitted(np.arange(len(rows)), rows["label"].to_numpy(object)[:, None] == classes, on_progress)
    rows = rows.assign(
        text_hash=rows["text"].map(text_hash), predicted=classes[p.argmax(axis=1)], confidence=p.max(axis=1)
    )
    return rows.assign(right=rows["label"] == rows["predicted"])
