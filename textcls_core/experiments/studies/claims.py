"""Judging a study's claims: each one's difference, with a 95% interval that covers both seeds and texts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textcls_core.evaluation.luck import REPEATS, Luck, observed_scores, redrawn_scores
from textcls_core.experiments.studies.design import TIME, Claim
from textcls_core.experiments.trials import Trial
from textcls_core.system.progress import Epoch
from textcls_core.training.scores import SCORES

CONVERGED = 0.01  # within this much of the trial's best validation accuracy


@dataclass(frozen=True)
class Measured:
    """One arm on one metric."""

    by_seed: np.ndarray
    redrawn: np.ndarray | None = None  # [seeds, repeats]: every arm and seed gets the same draws


Measurements = dict[str, dict[str, Measured]]  # by arm and metric


def seconds_to_converge(history: Sequence[Epoch]) -> float:
    accuracy = np.array([epoch.validation_accuracy for epoch in history])
    first_close = int(np.argmax(accuracy >= accuracy.max() - CONVERGED))
    return sum(epoch.cpu_seconds for epoch in history[: first_close + 1])


def _time(trials: Sequence[Trial]) -> dict[str, Measured]:
    if not trials[0].history:
        return {}
    return {TIME: Measured(np.array([seconds_to_converge(trial.history) for trial in trials]))}


def measure(true: np.ndarray, arms: Mapping[str, Sequence[Trial]], repeats: int = REPEATS) -> Measurements:
    """A text that a model could not read counts as a mistake, so all arms face the same texts."""
    answers = [np.array(trial.predicted) for some in arms.values() for trial in some]
    observed = observed_scores(true, answers)
    redrawn = redrawn_scores(true, answers, repeats)
    measured = {}
    first = 0
    for name, some in arms.items():
        rows = slice(first, first + len(some))
        first += len(some)
        scores = {metric: Measured(observed[rows, index], redrawn[rows, index]) for index, metric in enumerate(SCORES)}
        measured[name] = scores | _time(some)
    return measured


def measure_folds(true: Sequence[np.ndarray], arms: Mapping[str, Sequence[Trial]]) -> Measurements:
    """In cross-validation, each seed has test texts of its own."""
    measured = {}
    for name, some in arms.items():
        folds = zip(true, some, strict=False)
        table = np.array([observed_scores(labels, [np.array(one.predicted)])[0] for labels, one in folds])
        scores = {metric: Measured(table[:, index]) for index, metric in enumerate(SCORES)}
        measured[name] = scores | _time(some)
    return measured


def _difference(claim: Claim, values: Mapping[str, Any]) -> Any:
    def side(parts: Sequence[Any]) -> Any:
        if claim.spread:
            return np.mean([np.std([values[arm] for arm in group], axis=0, ddof=1) for group in parts], axis=0)
        return np.mean([values[arm] for arm in parts], axis=0)

    plus = side(claim.plus)
    minus = side(claim.minus)
    return (plus - minus) / plus if claim.metric == TIME else plus - minus


def _by_seed(claim: Claim, values: Mapping[str, Any]) -> np.ndarray:
    """Return each seed's difference. These are jackknife pseudo-values, so that they serve a ratio or a spread too."""
    seeds = len(next(iter(values.values())))
    of_all = _difference(claim, {arm: some.mean(axis=0) for arm, some in values.items()})
    of_others = _difference(claim, {arm: (some.sum(axis=0) - some) / (seeds - 1) for arm, some in values.items()})
    return seeds * of_all - (seeds - 1) * of_others


def _luck_of(claim: Claim, measured: Measurements, folds: int = 0) -> Luck:
    arms = {name: measured[name][claim.metric] for name in claim.arms}
    differences_S = _by_seed(claim, {name: arm.by_seed for name, arm in arms.items()})
    if claim.metric == TIME:
        return Luck(0, float(differences_S.var(ddof=1)))
    if folds:
        return Luck.on_folds(differences_S, folds)
    return Luck.on_shared_texts(differences_S, _by_seed(claim, {name: arm.redrawn for name, arm in arms.items()}))


def judge(claim: Claim, measured: Measurements, folds: int = 0) -> dict[str, Any]:
    by_seed = {name: measured[name][claim.metric].by_seed for name in claim.arms}
    seeds = len(by_seed[claim.arms[0]])
    luck = _luck_of(claim, measured, folds)
    difference = float(_difference(claim, {name: values.mean() for name, values in by_seed.items()}))
    margin = luck.margin(seeds)
    return {
        "claim": claim.text,
        "metric": claim.metric,
        "paper": claim.paper,
        "measured": round(difference, 5),
        "interval": [round(difference - margin, 5), round(difference + margin, 5)],
        "freedom": round(luck.freedom(seeds), 2),
    }
