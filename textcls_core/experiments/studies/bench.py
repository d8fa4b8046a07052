"""Where a study's trials are run and scored: on a corpus's test split, or on folds of the whole corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from textcls_core.data.corpus import Corpus
from textcls_core.experiments.cross_validation import fold_of
from textcls_core.experiments.experiment import Results
from textcls_core.experiments.job import Job
from textcls_core.experiments.studies.measuring import Measurements, measure, measure_folds
from textcls_core.experiments.trials import Planned, Trial, classes_of
from textcls_core.system.progress import ProgressCallback


@dataclass(frozen=True)
class Bench:
    corpus: Corpus
    folds: int  # with any, a seed also decides the split: the first so many seeds are the folds of one round, and so on
    report: ProgressCallback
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
        return Results.run(planned, self.report, self.workers, self.scheduler).needing_all().trials("") if jobs else []

    def measure(self, arms: Mapping[str, Sequence[Job]]) -> tuple[dict[str, list[Trial]], Measurements]:
        ended = iter(self.run([job for jobs in arms.values() for job in jobs]))
        trials = {name: [next(ended) for _ in jobs] for name, jobs in arms.items()}
        classes = classes_of(self.corpus)
        if not self.folds:
            return trials, measure(classes.get_indexer(self.corpus.test.label), trials)
        true = [classes.get_indexer(self._split_for(job.seed).test.label) for job in max(arms.values(), key=len)]
        return trials, measure_folds(true, trials)
