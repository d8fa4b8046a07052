"""Testing on every text of a small corpus, whose own test split is too small to say much."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import BaseModel

from textcls_core.checkpoints.header import CrossValidated
from textcls_core.data.corpus import Corpus
from textcls_core.data.splits import complete_split, fold_numbers
from textcls_core.evaluation.intervals import score_intervals
from textcls_core.experiments.experiment import Results
from textcls_core.experiments.trials import Planned
from textcls_core.job import CrossValidator, Job
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message, message_of
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.training.scores import Scores

FEW_ROWS = 1000  # below this, a test split is too small to lead with


def fold_of(corpus: Corpus, folds: int, number: int, round_number: int = 0) -> Corpus:
    """The corpus with one fold as its test split. Each round deals the texts differently."""
    rows = corpus.rows
    salt = f" {round_number}" if round_number else ""
    fold = fold_numbers([text + salt for text in rows["text"]], rows["label"].to_numpy(), folds)
    return replace(corpus, rows=complete_split(rows.assign(split=np.where(fold == number, "test", "train"))))


def folds_of(corpus: Corpus, folds: int, round_number: int = 0) -> list[Corpus]:
    corpus.need_one_label()
    rows = corpus.rows
    if folds < 2 or fold_numbers(rows["text"].tolist(), rows["label"].to_numpy(), folds).max() + 1 < folds:
        raise TextClsError(
            Message("{folds} folds cannot be used. Give from 2 to the number of different texts.", folds=folds)
        )
    return [fold_of(corpus, folds, number, round_number) for number in range(folds)]


class CrossValidation(BaseModel):
    """Each fold in turn is the test split. The epoch is still chosen on a part of the other folds."""

    job: Job
    folds: int = 5

    def trials(self, corpus: Corpus) -> list[Planned]:
        if self.job.teacher:
            raise TextClsError(
                Message(
                    "A distilled model cannot be cross-validated: its teacher may have seen the texts of every fold."
                )
            )
        return [Planned("", self.job, fold) for fold in folds_of(corpus, self.folds)]

    def run(self, on_progress: ProgressCallback = silent, corpus: Corpus | None = None) -> dict[str, Any]:
        planned = self.trials(corpus or self.job.corpus(on_progress))
        by_fold = [one.scores for one in Results.run(planned, on_progress).needing_all().entry("").evaluations]
        pooled = Scores(np.sum([scores.confusion for scores in by_fold], axis=0))
        return pooled.summary() | {
            "interval": score_intervals(pooled)["accuracy"],
            "folds": [scores.accuracy for scores in by_fold],
        }


def is_cross_validated(job: Job, corpus: Corpus) -> bool:
    """Whether a job is cross-validated unasked. A classroom server has no time for that."""
    return len(corpus.rows) < FEW_ROWS and not (job.owner or job.teacher or corpus.multi_label)


def cross_validator(
    job: Job, corpus: Corpus, on_progress: ProgressCallback = silent, folds: int | None = None
) -> CrossValidator | None:
    """Return what `train_and_save` calls for the cross-validation on a model's card, or None if it gets none.

    By default, a small corpus gets five folds. The user did not ask for those, so their failure is only a warning.
    """
    is_wanted = is_cross_validated(job, corpus) if folds is None else folds > 0
    if not is_wanted:
        return None
    plan = CrossValidation(job=job.model_copy(update={"refit": False}), folds=folds or 5)
    if folds:
        plan.trials(corpus)  # so that a refusal comes before the training

    def cross_validate() -> CrossValidated | None:
        try:
            return CrossValidated(**plan.run(on_progress, corpus))
        except TextClsError as error:
            if folds:
                raise
            said = Message("It could not be cross-validated. {cause}", cause=message_of(error))
            warnings.warn(said, TextClsWarning, stacklevel=2)
            return None

    return cross_validate
