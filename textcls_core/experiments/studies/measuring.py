"""Running a study's trials, and scoring them on the test texts or on folds of the whole corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textcls_core.data.corpus import Corpus
from textcls_core.evaluation.luck import REPEATS, observed_scores, redrawn_scores
from textcls_core.experiments.cross_validation import fold_of
from textcls_core.experiments.experiment import Results
from textcls_core.experiments.studies.design import TIME
from textcls_core.experiments.trials import Planned, Trial, classes_of
from textcls_core.job import Job
from textcls_core.system.progress import Epoch, ProgressCallback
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
    observed, redrawn = observed_scores(true, answers), redrawn_scores(true, answers, repeats)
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
        table = np.array([observed_scores(labels, [np.array(one.predicted)])[0] for labels, one in folds])
        scores = {metric: Measured(table[:, index]) for index, metric in enumerate(SCORES)}
        measured[name] = scores | _time(some)
    return measured


@dataclass(frozen=True)
class Bench:
    corpus: Corpus
    folds: int  # with any, a seed also decides the split: the first so many seeds are the folds of one round, and so on
    on_progress: ProgressCallback
    workers: int
    scheduler: str | None

    def _split_for(self, seed: int) -> Corpus:
        if not self.folds:
            return self.corpus
        round_number, fold = divmod(seed, self.folds)
        return fold_of(self.corpus, self.folds, fold, round_number)

    def run(self, jobs: Sequence[Job]) -> list[Trial]:
        splits = {seed: self._split_for(seed) for seed in {job.seed for job in jobs}}
        planned = [Planned("", job, splits[job.seed]) for job in jobs]
        return (
            Results.run(planned, self.on_progress, self.workers, self.scheduler).needing_all().trials("")
            if jobs
            else []
        )

    def measure(self, arms: Mapping[str, Sequence[Job]]) -> tuple[dict[str, list[Trial]], Measurements]:
        ended = iter(self.run([job for jobs in arms.values() for job in jobs]))
        trials = {name: [next(ended) for _ in jobs] for name, jobs in arms.items()}
        classes = classes_of(self.corpus)
        if not self.folds:
            return trials, measure(classes.get_indexer(self.corpus.test.label), trials)
        true = [classes.get_indexer(self._split_for(job.seed).test.label) for job in max(arms.values(), key=len)]
        return trials, measure_folds(true, trials)
