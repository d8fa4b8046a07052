"""The one table of results that every experiment gives, and the documented JSON that is made from it."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from statistics import fmean, stdev
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel

from textcls_core.checkpoints.header import CrossValidated
from textcls_core.data.corpus import Corpus
from textcls_core.data.splits import text_hash
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.evaluation.intervals import score_intervals
from textcls_core.evaluation.side_by_side import Figures, ModelAnswers, side_by_side
from textcls_core.experiments.plan import Plan
from textcls_core.experiments.settings import Differences, Settings, differences, differing_names
from textcls_core.experiments.trials import (
    Failure,
    Finished,
    Outcome,
    Planned,
    Trial,
    all_finished,
    classes_of,
    stored_outcome,
    try_trials,
)
from textcls_core.job import validation_of
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, from_stored
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.training.examples import select
from textcls_core.training.scores import SCORES, Scores

Record = dict[str, Any]  # one object of a command's JSON


class TrialScores(BaseModel):
    """One trial that has ended. If it failed, it has an error and no figures."""

    arm: str
    labels: int | None = None
    seed: int
    error: Any = None  # a Message, as `to_stored` gives it
    parameters: int | None = None
    seconds: float | None = None
    train_texts: int | None = None
    validation: dict[str, float] = {}  # by metric
    test: dict[str, float] = {}

    @classmethod
    def of(cls, planned: Planned, outcome: Outcome) -> Self:
        if isinstance(outcome, Failure):
            return cls(arm=planned.arm, labels=planned.labels, seed=planned.job.seed, error=outcome.error)
        return cls(
            arm=planned.arm,
            labels=planned.labels,
            seed=planned.job.seed,
            parameters=outcome.parameters,
            seconds=outcome.seconds,
            train_texts=outcome.train_texts,
            validation=outcome.validation.model_dump(include=set(SCORES)),
            test=outcome.test.model_dump(include=set(SCORES)) if outcome.test else {},
        )


class Row(BaseModel):
    """How one arm has done. In a learning curve, an arm has a row for each number of labels."""

    arm: str
    labels: int | None = None
    planned: int  # trials
    finished: int = 0
    failed: int = 0
    error: Any = None  # why the first failed trial failed, as `to_stored` gives it

    score: float | None = None  # the mean of the finished trials
    lowest: float | None = None
    highest: float | None = None
    sd: float | None = None
    interval: tuple[float, float] | None = None  # the 95% interval of the score
    test_score: float | None = None  # the mean on the test texts, if the score is on validation
    pooled: CrossValidated | None = None  # the scores of one dealing's folds, taken together

    difference: float | None = None  # from the table's reference, paired seed by seed and text by text
    difference_interval: tuple[float, float] | None = None
    texts: int | None = None  # on which the difference was taken

    parameters: int | None = None
    seconds: float | None = None  # of one training

    @classmethod
    def of_trials(cls, arm: str, labels: int | None, planned: int, ended: Sequence[TrialScores], plan: Plan) -> Self:
        errors = [trial.error for trial in ended if trial.error]
        finished = [trial for trial in ended if not trial.error]
        row = cls(arm=arm, labels=labels, planned=planned, failed=len(errors), error=errors[0] if errors else None)
        if not finished:
            return row
        row.parameters = finished[0].parameters
        row.seconds = round(fmean(trial.seconds or 0 for trial in finished), 1)
        on_test = [trial.test[plan.metric] for trial in finished if trial.test]
        if plan.on_validation:
            row.take_scores([trial.validation[plan.metric] for trial in finished])
            row.test_score = fmean(on_test) if on_test else None
        else:
            row.take_scores(on_test)
        return row

    def take_scores(self, scores: Sequence[float]) -> None:
        self.finished = len(scores)
        self.score = fmean(scores)
        self.lowest = min(scores)
        self.highest = max(scores)
        self.sd = stdev(scores) if len(scores) > 1 else None

    def take_intervals(self, figures: Figures) -> None:
        self.interval = (figures.interval[0], figures.interval[1])
        self.difference = float(figures.difference)
        self.difference_interval = (figures.difference_interval[0], figures.difference_interval[1])
        self.texts = figures.texts

    @property
    def is_whole(self) -> bool:
        """If a trial failed, the mean of the others would flatter the arm."""
        return self.finished == self.planned

    @property
    def difference_columns(self) -> Record:
        low, high = self.difference_interval or (None, None)
        return {"difference": self.difference, "difference_low": low, "difference_high": high}


class Table(BaseModel):
    """The result of an experiment. A run stores it as result.json."""

    corpus: str
    metric: str = "accuracy"
    on_validation: bool = False
    folds: int = 0
    picks_best: bool = False  # the differences are from the best arm, and not from the first
    rows: list[Row]
    trials: list[TrialScores] = []
    settings: Differences = {}
    study: dict[str, Any] | None = None  # a study's own result, with its claims

    @classmethod
    def of_plan(cls, plan: Plan, corpus: str, rows: list[Row], trials: Sequence[TrialScores] = ()) -> Self:
        return cls(
            corpus=corpus,
            metric=plan.metric,
            on_validation=plan.on_validation,
            folds=plan.splits.folds,
            picks_best=bool(plan.grid),
            rows=rows,
            trials=list(trials),
            settings=differences({arm: Settings.of_job(job, corpus) for arm, job in plan.jobs().items()}),
        )

    @classmethod
    def of_answers(
        cls, answers: Sequence[ModelAnswers], corpus: str, settings: Differences, metric: str, folds: int = 0
    ) -> Self:
        """Make the table of models that were all tested, whether a plan trained them or they were trained before."""
        rows = []
        for one, figures in zip(answers, side_by_side(answers, metric, folds), strict=True):
            row = Row(arm=one.name, planned=len(one.evaluations), parameters=one.parameters)
            row.seconds = round(one.seconds, 1)
            row.take_scores(figures.scores_S.tolist())
            row.take_intervals(figures)
            rows.append(row)
        return cls(corpus=corpus, metric=metric, folds=folds, rows=rows, settings=settings)

    @property
    def planned(self) -> int:
        return sum(row.planned for row in self.rows)

    @property
    def ended(self) -> int:
        return sum(row.finished + row.failed for row in self.rows)

    @property
    def best(self) -> Row | None:
        """A sweep has a best row once every trial has ended. Of rows that tie, it is the first."""
        if not self.picks_best or self.ended < self.planned:
            return None
        return max((row for row in self.rows if row.is_whole), key=lambda row: row.score or 0, default=None)

    def reference(self, labels: int | None = None) -> Row | None:
        """Return the row from which the differences are taken, at this number of labels."""
        if self.picks_best:
            return self.best
        return next(row for row in self.rows if row.labels == labels)

    @property
    def is_close(self) -> bool:
        """Whether another seed could well change the best."""
        if not (best := self.best):
            return False
        rivals = [row.highest or 0 for row in self.rows if row.is_whole and row is not best]
        return bool(rivals) and (best.planned == 1 or max(rivals) >= (best.lowest or 0))

    def verdicts(self, title: Callable[[str], str] = str) -> list[str]:
        """Say what the table shows, in a sentence or a few. `title` puts an arm's name into words."""
        if self.picks_best:
            return [self._verdict_of_sweep(title)]
        if self.ended < self.planned:
            return [Message("{ended} of {planned} trials have ended.", ended=self.ended, planned=self.planned)]
        first, *others = self.rows
        if first.labels is not None:  # the lines of a learning curve say it better
            return []
        return [_verdict_of_pair(row, title(row.arm), title(first.arm)) for row in others if row.difference_interval]

    def _verdict_of_sweep(self, title: Callable[[str], str]) -> str:
        if self.ended < self.planned:
            return Message(
                "{ended} of {planned} trials have ended, so no setting can be called the best yet.",
                ended=self.ended,
                planned=self.planned,
            )
        if not (best := self.best):
            return Message("No setting finished with every seed, so none can be called the best.")
        if sum(row.is_whole for row in self.rows) == 1:
            return Message(
                "Only {setting} finished with every seed, with {score:.1%} on validation.",
                setting=title(best.arm),
                score=best.score,
            )
        return Message("Best on validation: {setting}, with {score:.1%}.", setting=title(best.arm), score=best.score)


def _verdict_of_pair(row: Row, name: str, first: str) -> str:
    difference = row.difference or 0
    low, high = row.difference_interval or (0, 0)
    if difference == low == high == 0:
        return Message("{first} and {second} score exactly the same.", first=first, second=name)
    leader = name
    other = first
    if difference < 0:
        leader = first
        other = name
        low, high = -high, -low
    lead = Message(
        "{points:.1f} points (95% interval {low:z.1f} to {high:z.1f})",
        points=100 * abs(difference),
        low=100 * low,
        high=100 * high,
    )
    if low > 0:
        return Message("{leader} is better than {other}, by {lead}.", leader=leader, other=other, lead=lead)
    return Message(
        "No real difference is shown: {leader} leads {other} by {lead}, which chance could explain.",
        leader=leader,
        other=other,
        lead=lead,
    )


def run(
    plan: Plan, corpus: Corpus, on_progress: ProgressCallback = silent, workers: int = 1, scheduler: str | None = None
) -> Table:
    """Run a plan's trials, and return their table. Trials that have finished before are not trained again."""
    plan.check()
    planned = plan.trials(corpus)
    outcomes = try_trials(planned, on_progress, workers, scheduler)
    if plan.needs_every_trial:
        all_finished(planned, outcomes)
    failures = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
    if len(failures) == len(outcomes):
        raise TextClsError(Message("Every trial failed. {cause}", cause=failures[0].message))

    table = _tabulate(plan, planned, outcomes)
    finished = [(one, trial) for one, trial in zip(planned, outcomes, strict=True) if isinstance(trial, Trial)]
    for row in table.rows:
        if row.is_whole:
            _add_intervals(table, row, finished)
    return table


def so_far(plan: Plan, planned: Sequence[Planned]) -> Table:
    """Return the scores of the trials that have ended, with no intervals. It trains nothing, so it is quick."""
    return _tabulate(plan, planned, [stored_outcome(one.key) for one in planned])


def _tabulate(plan: Plan, planned: Sequence[Planned], outcomes: Sequence[Outcome | None]) -> Table:
    trials = [TrialScores.of(one, outcome) for one, outcome in zip(planned, outcomes, strict=True) if outcome]
    rows = []
    for (arm, labels), count in Counter((one.arm, one.labels) for one in planned).items():
        ended = [trial for trial in trials if (trial.arm, trial.labels) == (arm, labels)]
        rows.append(Row.of_trials(arm, labels, count, ended, plan))
    return Table.of_plan(plan, planned[0].corpus.name, rows, trials)


def _add_intervals(table: Table, row: Row, finished: Finished) -> None:
    """Each row is paired with the reference alone, so a text that a third arm could not read is not lost to it."""

    def trials_of(wanted: Row) -> Finished:
        return [(one, trial) for one, trial in finished if (one.arm, one.labels) == (wanted.arm, wanted.labels)]

    if table.folds:
        row.pooled = _pooled(trials_of(row)[: table.folds])
    reference = table.reference(row.labels)
    if not (reference and reference.is_whole):
        return
    pair = [trials_of(row)] if row is reference else [trials_of(reference), trials_of(row)]
    answers = _validation_answers(pair) if table.on_validation else [answers_on_test(some) for some in pair]
    with suppress(TextClsError):  # they were scored on different texts, so the difference is unknown
        row.take_intervals(side_by_side(answers, table.metric, table.folds, quiet=True)[-1])


def _pooled(folds: Finished) -> CrossValidated:
    by_fold = [evaluation.scores for evaluation in answers_on_test(folds).evaluations]
    pooled = Scores(np.sum([scores.confusion for scores in by_fold], axis=0))
    low, high = score_intervals(pooled)["accuracy"]
    return CrossValidated(**pooled.summary(), interval=(low, high), folds=[scores.accuracy for scores in by_fold])


def answers_on_test(finished: Finished) -> ModelAnswers:
    """Return the answers of one arm's trials to their test texts."""
    evaluations = []
    for planned, trial in finished:
        test = planned.corpus.test
        classes = classes_of(planned.corpus).tolist()
        evaluations.append(_evaluation(classes, test.text.map(text_hash), test.label, trial.predicted))
    return _answers(finished, evaluations)


def _validation_answers(arms: Sequence[Finished]) -> list[ModelAnswers]:
    """A trial keeps no validation texts. If all had the same ones, a text is known by its place among them."""
    are_same_texts = len({trial.validation_answers.digest for finished in arms for _, trial in finished}) == 1
    answers = []
    for finished in arms:
        if are_same_texts:
            first = finished[0][1].validation_answers
            texts = [f"{first.digest} {place} " for place in range(len(first.true))]
        else:
            texts = _validation_hashes(finished[0][0])
        evaluations = []
        for _, trial in finished:
            true = trial.validation_answers.true
            predicted = trial.validation_answers.predicted
            classes = [str(number) for number in range(max(true + predicted) + 1)]
            evaluations.append(_evaluation(classes, texts, [str(number) for number in true], predicted))
        answers.append(_answers(finished, evaluations))
    return answers


def _validation_hashes(planned: Planned) -> list[str]:
    """Choose the validation texts again, as the training did. The choice does not depend on the seed."""
    train = planned.corpus.train
    selection = select(train.text, train.label, validation_of(planned.corpus), planned.job.resolved())
    return [text_hash(text) for text in selection.validation.texts]


def _evaluation(classes: list[str], texts: Any, true: Any, predicted: Sequence[int]) -> Evaluation:
    answers = np.array([*classes, ""])[list(predicted)]  # -1 is no answer
    rows = pd.DataFrame({"text_hash": texts, "label": true, "predicted": answers, "confidence": np.nan})
    return Evaluation(classes, rows)


def _answers(finished: Finished, evaluations: list[Evaluation]) -> ModelAnswers:
    planned, first = finished[0]
    return ModelAnswers(planned.arm, evaluations, first.parameters, fmean(trial.seconds for _, trial in finished))


def settings_columns(corpus: str, settings: Differences, model: str) -> Record:
    """Return the corpus, a model's preset, and its values of the settings in which it differs from the others."""
    own = settings[model]
    differing = {name: own[name] for name in differing_names(settings) if name in own}
    return {"corpus": corpus, "preset": own["preset"], "settings": differing}


def comparison_records(table: Table) -> list[Record]:
    """Return what `compare` gives. Here `low` and `high` are the ends of the 95% interval."""
    records = []
    for row in table.rows:
        low, high = row.interval or (None, None)
        record = {
            "model": row.arm,
            table.metric: row.score,
            "low": low,
            "high": high,
            **row.difference_columns,
            "parameters": row.parameters,
            "seconds": row.seconds,
            "seeds": row.finished // (table.folds or 1),
            "seed_range": (row.highest or 0) - (row.lowest or 0),
            "texts": row.texts,
            "sd": row.sd,
        }
        records.append(record | settings_columns(table.corpus, table.settings, row.arm))
    return records


def curve_records(table: Table) -> list[Record]:
    """Return what `learning_curve` gives. Here `low` and `high` are the worst and the best draw."""
    records = []
    for row in table.rows:
        scored = row if row.is_whole else Row(arm=row.arm, planned=row.planned)
        record = {
            "model": row.arm,
            "labels": row.labels,
            "draws": row.planned,
            table.metric: scored.score,
            "low": scored.lowest,
            "high": scored.highest,
            "seconds": scored.seconds,
            "error": from_stored(row.error),
            "sd": scored.sd,
            **row.difference_columns,
        }
        records.append(record | settings_columns(table.corpus, table.settings, row.arm))
    return records


def sweep_records(plan: Plan, table: Table) -> list[Record]:
    """Return what `textcls sweep --json` prints: each trial, with its setting's difference from the best."""
    rows = {row.arm: row for row in table.rows}
    best = table.best
    return [
        {
            "options": plan.arm(trial.arm).setting,
            "seed": trial.seed,
            "parameters": trial.parameters,
            "seconds": trial.seconds,
            **{f"validation_{metric}": trial.validation.get(metric) for metric in SCORES},
            **{metric: trial.test.get(metric) for metric in SCORES},
            "train_texts": trial.train_texts,
            "error": from_stored(trial.error),
            "best": rows[trial.arm] is best,
            **rows[trial.arm].difference_columns,
        }
        for trial in table.trials
    ]
