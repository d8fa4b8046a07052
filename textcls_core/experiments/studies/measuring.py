"""Each trial's scores, on the test texts and on redrawn sets of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, stats

from textcls_core.experiments.studies.design import TIME
from textcls_core.experiments.trials import Trial
from textcls_core.system.progress import Epoch
from textcls_core.training.metrics import SCORES, from_counts

REPEATS = 1000
_REPEATS_AT_ONCE = 200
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


def _tally(times_drawn_RT: np.ndarray, labels_T: np.ndarray, classes: int) -> np.ndarray:
    """[R, C] how often each class occurs in each of R draws of the T texts. A label of -1 counts for none."""
    texts = np.flatnonzero(labels_T >= 0)
    one_hot_TC = sparse.csr_array((np.ones(len(texts)), (texts, labels_T[texts])), shape=(len(labels_T), classes))
    return times_drawn_RT @ one_hot_TC


def _scores_of_draws(draws_RT: np.ndarray, true: np.ndarray, trials: Sequence[Trial]) -> np.ndarray:
    """[trials, SCORES, R] on R draws of the test texts, each given as the texts' indices."""
    classes = 1 + max(true.max(), *(max(trial.predicted) for trial in trials))
    times_drawn_RT = np.asfortranarray([np.bincount(draw, minlength=len(true)) for draw in draws_RT], dtype=float)
    support = _tally(times_drawn_RT, true, classes)
    table = []
    for trial in trials:
        predicted = np.array(trial.predicted)
        right = _tally(times_drawn_RT, np.where(predicted == true, true, -1), classes)
        scores = from_counts(right, support, _tally(times_drawn_RT, predicted, classes))
        table.append([scores[metric] for metric in SCORES])
    return np.array(table)


def _time(trials: Sequence[Trial]) -> dict[str, Measured]:
    if not trials[0].history:
        return {}
    return {TIME: Measured(np.array([seconds_to_converge(trial.history) for trial in trials]))}


def measure(true: np.ndarray, arms: Mapping[str, Sequence[Trial]], repeats: int = REPEATS) -> Measurements:
    """A text that a model could not read counts as a mistake, so all arms face the same texts."""
    trials = [trial for some in arms.values() for trial in some]
    texts = np.arange(len(true))

    def statistic(draws: np.ndarray, axis: int) -> np.ndarray:
        scores = _scores_of_draws(np.atleast_2d(draws), true, trials)
        return scores if draws.ndim == 2 else scores[..., 0]

    observed = statistic(texts, -1)
    redrawn = stats.bootstrap(
        (texts,), statistic, n_resamples=repeats, batch=_REPEATS_AT_ONCE, method="percentile", rng=0
    ).bootstrap_distribution
    measured, first = {}, 0
    for name, some in arms.items():
        rows = slice(first, first + len(some))
        first += len(some)
        scores = {metric: Measured(observed[rows, index], redrawn[rows, index]) for index, metric in enumerate(SCORES)}
        measured[name] = scores | _time(some)
    return measured


def measure_folds(true: Sequence[np.ndarray], arms: Mapping[str, Sequence[Trial]]) -> Measurements:
    """For cross-validation, in which each seed has test texts of its own."""
    measured = {}
    for name, some in arms.items():
        folds = zip(true, some, strict=False)
        table = np.array([_scores_of_draws(np.arange(len(labels))[None], labels, [one]) for labels, one in folds])
        scores = {metric: Measured(table[:, 0, index, 0]) for index, metric in enumerate(SCORES)}
        measured[name] = scores | _time(some)
    return measured
