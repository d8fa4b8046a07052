"""Testing on every text of a small corpus, whose own test split is too small to say much."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import BaseModel

from textcls_core.data.corpus import Corpus
from textcls_core.data.splits import complete_split, fold_numbers
from textcls_core.evaluation.intervals import score_intervals
from textcls_core.experiments.job import Job
from textcls_core.experiments.trials import STAGE, classes_of, run_trials
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, Report, silent
from textcls_core.training.metrics import Scores

SMALL_CORPUS = 2000  # rows; below this the app offers cross-validation


def fold_of(corpus: Corpus, folds: int, number: int, round_number: int = 0) -> Corpus:
    """The corpus with one fold as its test split. Each round deals the texts differently."""
    rows = corpus.rows
    salt = f" {round_number}" if round_number else ""
    fold = fold_numbers([text + salt for text in rows["text"]], rows["label"].to_numpy(), folds)
    return replace(corpus, rows=complete_split(rows.assign(split=np.where(fold == number, "test", "train"))))


class CrossValidation(BaseModel):
    """Each fold in turn is the test split. The epoch is still chosen on a part of the other folds."""

    job: Job
    folds: int = 5

    def run(self, report: Report = silent, corpus: Corpus | None = None) -> dict[str, Any]:
        if self.job.teacher:
            raise TextClsError(
                Message("A taught model cannot be cross-validated: its teacher may have seen the texts of every fold.")
            )
        corpus = corpus or self.job.corpus(report)
        rows, classes = corpus.rows, classes_of(corpus)
        fold = fold_numbers(rows["text"].tolist(), rows["label"].to_numpy(), max(1, self.folds))
        if self.folds < 2 or fold.max() + 1 < self.folds:
            raise TextClsError(
                Message("{folds} folds cannot be used. Give from 2 to the number of different texts.", folds=self.folds)
            )
        by_fold = []
        for number in range(self.folds):

            def within(progress: Progress, number: int = number) -> None:
                report(Progress(STAGE, round(100 * (number + progress.fraction)), 100 * self.folds))

            part = fold_of(corpus, self.folds, number)
            predicted = np.array(run_trials([self.job], part, within)[0].predicted)
            true = classes.get_indexer(part.test.label)
            by_fold.append(Scores.of(true[predicted >= 0], predicted[predicted >= 0], len(classes)))
        pooled = Scores(np.sum([scores.confusion for scores in by_fold], axis=0))
        return pooled.summary() | {
            "interval": score_intervals(pooled)["accuracy"],
            "folds": [scores.accuracy for scores in by_fold],
        }
