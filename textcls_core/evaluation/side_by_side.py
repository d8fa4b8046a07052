"""Several models' scores on the same texts, each beside the first, with 95% intervals."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from textcls_core.data.multi_label import NEEDS_ONE_LABEL
from textcls_core.evaluation.comparison import Comparison
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.evaluation.intervals import wilson
from textcls_core.evaluation.luck import Luck, observed_scores, redrawn_scores
from textcls_core.system.errors import TextClsError, TextClsNote
from textcls_core.system.messages import Message
from textcls_core.training.scores import SCORES

_Text = tuple[str, str, int]  # its hash, its label, and which copy it is, since a text may be there twice


@dataclass(frozen=True)
class ModelAnswers:
    name: str
    evaluations: list[Evaluation]  # one for each seed, or each fold
    parameters: int
    seconds: float  # of training, for one seed


def _keys(rows: pd.DataFrame) -> pd.Series:
    return rows["text_hash"] + rows["label"]


def _on_common_texts(entries: Sequence[ModelAnswers], quiet: bool) -> list[ModelAnswers]:
    """With only the texts that every model answered, and with the labels spelled as the first spells them."""
    reference = entries[0].evaluations[0]
    entries = [
        replace(entry, evaluations=[one.spelled_like(reference) for one in entry.evaluations]) for entry in entries
    ]
    answered = [set(_keys(one.answered).tolist()) for entry in entries for one in entry.evaluations]
    common = set.intersection(*answered)
    if 2 * len(common) < min(map(len, answered)):
        raise TextClsError(
            Message("These models were tested on different texts. Give them texts that are new to them all.")
        )
    dropped = len({key for entry in entries for one in entry.evaluations for key in _keys(one.rows).tolist()} - common)
    if not dropped:
        return entries
    if not quiet:
        message = Message(
            "Texts left out for all the models, since one saw them in training or could not read them: {count:,}.",
            count=dropped,
        )
        warnings.warn(message, TextClsNote, stacklevel=2)

    def restricted(one: Evaluation) -> Evaluation:
        return replace(one, rows=one.rows[[key in common for key in _keys(one.rows).tolist()]])

    return [replace(entry, evaluations=list(map(restricted, entry.evaluations))) for entry in entries]


def check_metric(metric: str) -> None:
    if metric not in SCORES:
        raise TextClsError(
            Message("There is no metric {metric!r}. Choose from: {names}.", metric=metric, names=", ".join(SCORES))
        )


def _answer_to_each_text(evaluation: Evaluation) -> dict[_Text, str]:
    columns = (evaluation.answered[name].tolist() for name in ("text_hash", "label", "predicted"))
    copies: Counter[tuple[str, str]] = Counter()
    answers = {}
    for text_hash, label, predicted in zip(*columns, strict=True):
        answers[text_hash, label, copies[text_hash, label]] = predicted
        copies[text_hash, label] += 1
    return answers


def _aligned(entries: Sequence[ModelAnswers]) -> tuple[np.ndarray, list[list[np.ndarray]]]:
    """The true classes, and each entry's answers for each seed, with the texts in one order."""
    everyone = [one for entry in entries for one in entry.evaluations]
    labels = dict.fromkeys(label for one in everyone for label in one.labels)
    classes = {label: number for number, label in enumerate(labels)}
    answers = [[_answer_to_each_text(one) for one in entry.evaluations] for entry in entries]
    texts = sorted(set.intersection(*(set(one) for some in answers for one in some)))

    def numbered(answer_to: dict[_Text, str]) -> np.ndarray:
        return np.array([classes.get(answer_to[text], -1) for text in texts], int)

    true = np.array([classes.get(label, -1) for _, label, _ in texts], int)
    return true, [[numbered(one) for one in some] for some in answers]


def _around(values_S: np.ndarray, luck: Luck, least: float) -> list[float]:
    mean = float(values_S.mean())
    margin = luck.margin(len(values_S))
    return [max(least, mean - margin), min(1.0, mean + margin)]


def _interval(by_seed_S: np.ndarray, redrawn_SR: np.ndarray, least: float) -> list[float]:
    if len(by_seed_S) == 1:
        return np.quantile(redrawn_SR[0], [0.025, 0.975]).tolist()
    return _around(by_seed_S, Luck.on_shared_texts(by_seed_S, redrawn_SR), least)


@dataclass(frozen=True)
class Figures:
    """One model's scores, and their difference from the first model's."""

    scores_S: np.ndarray  # by seed, or by fold
    interval: list[float]
    difference: float
    difference_interval: list[float]
    texts: int


def _on_test_texts(entries: Sequence[ModelAnswers], metric: str) -> list[Figures]:
    """Seeds are paired in order, and a model with one seed meets each of the other's.

    Seeds that give the same answers, as an SVM's do, count as one. One seed's accuracy has exact methods.
    """
    true, answers = _aligned(entries)
    column = SCORES.index(metric)
    scores = [observed_scores(true, some)[:, column] for some in answers]
    distinct = [some[:1] if all(np.array_equal(some[0], other) for other in some) else some for some in answers]
    observed = [scores_S[: len(some)] for scores_S, some in zip(scores, distinct, strict=True)]

    @cache
    def redrawn(index: int) -> np.ndarray:
        return redrawn_scores(true, distinct[index])[:, column]

    figures = []
    for index, entry in enumerate(entries):
        differences_S = observed[index] - observed[0]
        if metric == "accuracy" and len(observed[index]) == 1:
            interval = wilson(int((distinct[index][0] == true).sum()), len(true))
        else:
            interval = _interval(observed[index], redrawn(index), 0)
        if index == 0:
            difference_interval = [0.0, 0.0]
        elif metric == "accuracy" and len(differences_S) == 1:
            pair = Comparison(entry.evaluations[0], entries[0].evaluations[0])
            differences_S = np.array([pair.difference])
            difference_interval = pair.interval
        else:
            difference_interval = _interval(differences_S, redrawn(index) - redrawn(0), -1)
        figures.append(Figures(scores[index], interval, differences_S.mean(), difference_interval, len(true)))
    return figures


def _on_folds(entries: Sequence[ModelAnswers], metric: str, folds: int) -> list[Figures]:
    """The entries' evaluations are of the same folds, in the same order."""
    by_fold = []
    texts = 0
    for number in range(len(entries[0].evaluations)):
        true, answers = _aligned([replace(entry, evaluations=[entry.evaluations[number]]) for entry in entries])
        by_fold.append(observed_scores(true, [some[0] for some in answers])[:, SCORES.index(metric)])
        texts += len(true) if number < folds else 0
    scores = np.array(by_fold).T
    figures = []
    for scores_S in scores:
        differences_S = scores_S - scores[0]
        interval = _around(scores_S, Luck.on_folds(scores_S, folds), 0)
        difference_interval = _around(differences_S, Luck.on_folds(differences_S, folds), -1)
        figures.append(Figures(scores_S, interval, differences_S.mean(), difference_interval, texts))
    return figures


def side_by_side(
    entries: Sequence[ModelAnswers], metric: str = "accuracy", folds: int = 0, quiet: bool = False
) -> list[Figures]:
    """The intervals cover the luck of the texts and, with several seeds, of the seeds too."""
    check_metric(metric)
    if any(entry.evaluations[0].multi_label for entry in entries):
        raise TextClsError(NEEDS_ONE_LABEL)
    if folds:
        return _on_folds(entries, metric, folds)
    return _on_test_texts(_on_common_texts(entries, quiet), metric)
