"""What sweeps, cross-validation, learning curves, comparisons and studies share.

Each of them only plans its trials. This module runs them, and keeps the one table from which every figure is taken.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Self

import numpy as np
import pandas as pd

from textcls_core.data.corpus import Corpus
from textcls_core.data.splits import text_hash
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.evaluation.side_by_side import ModelAnswers
from textcls_core.experiments.trials import Failure, Outcome, Planned, Trial, classes_of, stored_outcome, try_trials
from textcls_core.job import Job
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent


@dataclass(frozen=True)
class Results:
    """The trials that have ended, in the order in which they were planned."""

    ended: list[tuple[Planned, Outcome]]

    @classmethod
    def run(
        cls,
        planned: Sequence[Planned],
        on_progress: ProgressCallback = silent,
        workers: int = 1,
        scheduler: str | None = None,
    ) -> Self:
        return cls(list(zip(planned, try_trials(planned, on_progress, workers, scheduler), strict=True)))

    @classmethod
    def so_far(cls, planned: Sequence[Planned]) -> Self:
        """It trains nothing, so it can be asked while another process runs the trials."""
        return cls([(one, outcome) for one in planned if (outcome := stored_outcome(one.key))])

    def needing_all(self) -> Self:
        """For an experiment that means nothing unless every trial finished."""
        for one, outcome in self.ended:
            if isinstance(outcome, Failure):
                job, cause = one.job, outcome.message
                raise TextClsError(
                    Message("{model} failed with seed {seed}. {cause}", model=job.model, seed=job.seed, cause=cause)
                )
        return self

    def needing_any(self) -> Self:
        """For an experiment that records a failed trial and goes on."""
        failures = [outcome for _, outcome in self.ended if isinstance(outcome, Failure)]
        if len(failures) == len(self.ended):
            raise TextClsError(Message("Every trial failed. {cause}", cause=failures[0].message))
        return self

    @property
    def arms(self) -> list[Hashable]:
        return list(dict.fromkeys(one.arm for one, _ in self.ended))

    def failures(self, arm: Hashable) -> list[Failure]:
        return [outcome for one, outcome in self.ended if one.arm == arm and isinstance(outcome, Failure)]

    def finished(self, arm: Hashable) -> list[tuple[Planned, Trial]]:
        return [(one, outcome) for one, outcome in self.ended if one.arm == arm and isinstance(outcome, Trial)]

    def trials(self, arm: Hashable) -> list[Trial]:
        return [trial for _, trial in self.finished(arm)]

    def entry(self, arm: Hashable, on_validation: bool = False) -> ModelAnswers:
        """An arm's answers, for `comparison_rows`. They are those to the test texts unless `on_validation`."""
        finished, trials = self.finished(arm), self.trials(arm)
        evaluations = [_on_validation(trial) if on_validation else _on_test(one, trial) for one, trial in finished]
        return ModelAnswers(str(arm), evaluations, trials[0].parameters, fmean(trial.seconds for trial in trials))


def _on_test(planned: Planned, trial: Trial) -> Evaluation:
    test, classes = planned.corpus.test, classes_of(planned.corpus).tolist()
    predicted = np.array([*classes, ""])[trial.predicted]  # -1 is no answer
    rows = {"text_hash": test.text.map(text_hash), "label": test.label, "predicted": predicted, "confidence": np.nan}
    return Evaluation(classes, pd.DataFrame(rows))


def _on_validation(trial: Trial) -> Evaluation:
    """A text is known by its place among the validation texts, and a class by its number."""
    answers = trial.validation_answers
    rows = {
        "text_hash": [f"{answers.digest} {place} " for place in range(len(answers.true))],
        "label": [str(number) for number in answers.true],
        "predicted": [str(number) if number >= 0 else "" for number in answers.predicted],
        "confidence": np.nan,
    }
    return Evaluation([str(number) for number in range(max(answers.true + answers.predicted) + 1)], pd.DataFrame(rows))


def run_trials(
    jobs: Sequence[Job],
    corpus: Corpus,
    on_progress: ProgressCallback = silent,
    workers: int = 1,
    scheduler: str | None = None,
) -> list[Trial]:
    """The simplest experiment: some jobs on one corpus, which must all finish."""
    planned = [Planned("", job, corpus) for job in jobs]
    return Results.run(planned, on_progress, workers, scheduler).needing_all().trials("")
