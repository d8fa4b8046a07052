"""One or two options, each value over several seeds. The best setting is chosen on validation."""

import itertools
import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from statistics import fmean, stdev
from typing import Any, Self

from pydantic import BaseModel

from textcls_core.data.corpus import Corpus
from textcls_core.evaluation.side_by_side import NO_DIFFERENCE, check_metric, differences
from textcls_core.experiments.experiment import Results
from textcls_core.experiments.trials import MAX_TRIALS, Failure, Outcome, Planned, Trial, stored_outcome
from textcls_core.job import Job, command_line, validation_of
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, from_stored
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.training.examples import select
from textcls_core.training.scores import SCORES

_MEASURES = ("parameters", "seconds", *(f"validation_{metric}" for metric in SCORES), *SCORES, "train_texts")

Row = dict[str, Any]  # one trial as JSON: options, seed, error, and _MEASURES, which are None if it failed


def as_typed(options: dict[str, Any]) -> str:
    return ", ".join(f"{option}={value}" for option, value in options.items())


@dataclass(frozen=True)
class Cost:
    trials: int
    to_do: int
    seconds: float


@dataclass(frozen=True)
class Setting:
    """How one combination of values has done. A score is None until a trial has finished."""

    options: dict[str, Any]
    finished: int
    failed: int
    mean: float | None = None  # on validation, across seeds
    low: float | None = None
    high: float | None = None
    test: float | None = None  # the mean on the test split
    error: str | None = None  # why the first failed trial failed
    sd: float | None = None
    difference: dict[str, float | None] = field(
        default_factory=NO_DIFFERENCE.copy
    )  # from the best setting, with its interval

    @classmethod
    def of(cls, options: dict[str, Any], rows: list[Row], metric: str) -> "Setting":
        errors = [from_stored(row["error"]) for row in rows if row.get("error")]
        finished = [row for row in rows if not row.get("error")]
        error = errors[0] if errors else None
        if not finished:
            return cls(options, 0, len(errors), error=error)
        scores = [row[f"validation_{metric}"] for row in finished]
        test = None if finished[0][metric] is None else fmean(row[metric] for row in finished)
        setting = cls(options, len(finished), len(errors), fmean(scores), min(scores), max(scores), test, error)
        difference = {name: finished[0].get(name) for name in NO_DIFFERENCE}
        return replace(setting, sd=stdev(scores) if len(scores) > 1 else None, difference=difference)

    @property
    def name(self) -> str:
        return as_typed(self.options)


@dataclass(frozen=True)
class SweepSummary:
    settings: list[Setting]  # all of the grid's, in its order
    seeds: int

    @property
    def planned(self) -> int:
        return len(self.settings) * self.seeds

    @property
    def ended(self) -> int:
        return sum(setting.finished + setting.failed for setting in self.settings)

    @property
    def _candidates(self) -> list[Setting]:
        """A setting that failed with some seeds is none: its mean leaves out its worst trials."""
        return [setting for setting in self.settings if setting.finished == self.seeds]

    @property
    def best(self) -> Setting | None:
        """None until every trial has ended. Of settings that tie, the first."""
        if self.ended < self.planned:
            return None
        return max(self._candidates, key=lambda setting: setting.mean or 0, default=None)

    @property
    def is_close(self) -> bool:
        """Whether another seed could well change the best."""
        if not (best := self.best):
            return False
        rivals = [setting.high or 0 for setting in self._candidates if setting is not best]
        return bool(rivals) and (self.seeds == 1 or max(rivals) >= (best.low or 0))

    def verdict(self, describe: Callable[[dict[str, Any]], str] = as_typed) -> str:
        """`describe` puts a setting's options into words."""
        if self.ended < self.planned:
            return Message(
                "{ended} of {planned} trials have ended, so no setting can be called the best yet.",
                ended=self.ended,
                planned=self.planned,
            )
        if not (best := self.best):
            return Message("No setting finished with every seed, so none can be called the best.")
        if len(self._candidates) == 1:
            return Message(
                "Only {setting} finished with every seed, with {score:.1%} on validation.",
                setting=describe(best.options),
                score=best.mean,
            )
        return Message(
            "Best on validation: {setting}, with {score:.1%}.", setting=describe(best.options), score=best.mean
        )


class Sweep(BaseModel):
    """The seeds count up from the job's."""

    job: Job
    grid: dict[str, list[Any]]
    seeds: int = 3
    metric: str = "accuracy"

    def checked(self) -> Self:
        """With each value in its option's own type and given once. Every combination is tried for sense."""
        check_metric(self.metric)
        if not 1 <= len(self.grid) <= 2 or not all(self.grid.values()) or self.seeds < 1:
            raise TextClsError(
                Message("A sweep takes one or two options, each with some values, such as kernel_size=3,5,7.")
            )
        if (trials := math.prod(map(len, self.grid.values())) * self.seeds) > MAX_TRIALS:
            raise TextClsError(
                Message(
                    "This sweep has {trials:,} trials, and the limit is {limit:,}. Use fewer values or seeds.",
                    trials=trials,
                    limit=MAX_TRIALS,
                )
            )
        jobs = self.jobs()
        resolved = [job.resolved() for job in jobs]
        jobs[0].check()
        jobs[-1].check()  # it has the highest seed
        grid = {name: list(dict.fromkeys(getattr(options, name) for options in resolved)) for name in self.grid}
        return self.model_copy(update={"grid": grid})

    def on(self, corpus: Corpus) -> Self:
        """With each `train_size` lowered to the number of texts that it would really get. It must be `checked`."""
        if "train_size" not in self.grid:
            return self
        train, got = corpus.train, dict[int, int]()
        validation = validation_of(corpus)
        for setting in self.settings():
            options = self.job.model_copy(update={"options": self.job.options | setting}).resolved()
            size = len(select(train.text, train.label, validation, options).train.texts)
            got[setting["train_size"]] = max(size, got.get(setting["train_size"], 0))
        sizes = list(dict.fromkeys(min(asked, size) if asked else size for asked, size in got.items()))
        return self.model_copy(update={"grid": self.grid | {"train_size": sizes}})

    def settings(self) -> list[dict[str, Any]]:
        return [dict(zip(self.grid, values, strict=True)) for values in itertools.product(*self.grid.values())]

    def jobs(self) -> list[Job]:
        """Seed by seed, so that a sweep which is stopped early has tried as many settings as it could."""
        return [
            self.job.model_copy(update={"options": self.job.options | setting, "seed": seed})
            for seed in range(self.job.seed, self.job.seed + self.seeds)
            for setting in self.settings()
        ]

    def planned(self, corpus: Corpus) -> list[Planned]:
        """An arm is a setting's place in the grid."""
        count = len(self.settings())
        return [Planned(number % count, job, corpus) for number, job in enumerate(self.jobs())]

    def command(self) -> str:
        words = ["textcls", "sweep", self.job.model, self.job.data]
        for name, values in self.grid.items():
            words += ["--grid", f"{name}={','.join(map(str, values))}"]
        return command_line(*words, "--seeds", self.seeds, *self.job.flags(), "--seed", self.job.seed)

    def estimate(self, corpus: Corpus, on_progress: ProgressCallback = silent) -> Cost:
        """From a finished trial of the same setting where there is one, else from timing a few steps."""
        jobs, count = self.jobs(), len(self.settings())
        to_do, seconds = 0, 0.0
        for index in range(count):
            on_progress(Progress(Message("Estimating the cost"), index, count))
            outcomes = [stored_outcome(job.key(corpus)) for job in jobs[index::count]]
            known = [outcome.seconds for outcome in outcomes if isinstance(outcome, Trial)]
            if missing := self.seeds - len(known):
                to_do += missing
                with suppress(Exception):  # its trials will fail too, and say why
                    seconds += missing * (min(known) if known else jobs[index].estimate_seconds(corpus))
        return Cost(len(jobs), to_do, round(seconds, 1))

    def _row(self, job: Job, outcome: Outcome) -> Row:
        row = {"options": {name: job.options[name] for name in self.grid}, "seed": job.seed}
        if isinstance(outcome, Failure):
            return row | dict.fromkeys(_MEASURES) | {"error": outcome.error}
        return row | {
            "parameters": outcome.parameters,
            "seconds": outcome.seconds,
            **{f"validation_{metric}": getattr(outcome.validation, metric) for metric in SCORES},
            **{metric: getattr(outcome.test, metric, None) for metric in SCORES},
            "train_texts": outcome.train_texts,
            "error": None,
        }

    def so_far(self, corpus: Corpus) -> list[Row]:
        """The trials that have ended, also while the sweep goes on."""
        return [self._row(one.job, outcome) for one, outcome in Results.so_far(self.planned(corpus)).ended]

    def run(
        self,
        on_progress: ProgressCallback = silent,
        corpus: Corpus | None = None,
        workers: int = 1,
        scheduler: str | None = None,
    ) -> list[Row]:
        """A row for each trial, with `best`, and its setting's difference from the best on validation.

        A trial that fails is recorded; it is an error only if all do.
        """
        plan = self.checked()
        corpus = corpus or self.job.corpus(on_progress)
        plan = plan.on(corpus)
        results = Results.run(plan.planned(corpus), on_progress, workers, scheduler).needing_any()
        rows = [plan._row(one.job, outcome) for one, outcome in results.ended]
        best = plan.summarise(rows).best
        best_arm = plan.settings().index(best.options) if best else None
        behind = {arm: plan._difference(results, arm, best_arm) for arm in results.arms}
        arms = [one.arm for one, _ in results.ended]
        return [row | {"best": arm == best_arm} | behind[arm] for row, arm in zip(rows, arms, strict=True)]

    def _difference(self, results: Results, arm: Hashable, best: int | None) -> dict[str, float | None]:
        if best is None or results.failures(arm):
            return NO_DIFFERENCE
        entries = [results.entry(one, on_validation=True) for one in dict.fromkeys([best, arm])]
        return differences(entries, self.metric)[-1]

    def summarise(self, rows: list[Row]) -> SweepSummary:
        """Of the rows that `run` or `so_far` gave. The sweep must be `checked`, so that its values match theirs."""
        settings = [
            Setting.of(options, [row for row in rows if row["options"] == options], self.metric)
            for options in self.settings()
        ]
        return SweepSummary(settings, self.seeds)
