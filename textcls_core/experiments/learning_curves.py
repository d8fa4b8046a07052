"""Accuracy against the number of labelled texts: which model, for as little data as there is?"""

import os
from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean, stdev
from typing import Any, cast

import numpy as np
import pandas as pd
from pydantic import BaseModel

from textcls_core.data.corpus import Corpus, load_corpus
from textcls_core.data.splits import shuffled_order, stratified_head
from textcls_core.evaluation.side_by_side import NO_DIFFERENCE, check_metric, differences
from textcls_core.experiments.experiment import Results
from textcls_core.experiments.trials import MAX_TRIALS, Planned
from textcls_core.job import Job, command_line
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, from_stored
from textcls_core.system.progress import ProgressCallback, silent

ALL = 0  # the size that stands for the whole training split
SIZES = (50, 200, 1000, ALL)
SCORED_TEXTS = 1000  # of the test split, and at most as many of the validation split
_FEWEST = 4
_WHOLE = {"train_size": 0, "train_tokens": 0}  # a preset's own sample would flatten the curve

Point = dict[str, Any]  # as JSON: model, labels, draws, the metric, low, high, sd, seconds, error, and the difference


def _sample(rows: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    """In the classes' proportions. With one seed, a smaller sample lies inside a larger one."""
    rows = rows.iloc[shuffled_order(rows["text"].tolist(), rows["label"].factorize(sort=True)[0])]
    rows = rows.iloc[np.random.default_rng(seed).permutation(len(rows))]
    return rows.iloc[stratified_head(rows["label"].to_numpy(), size)]


def with_labels(corpus: Corpus, size: int, seed: int) -> Corpus:
    """A sample has no validation split beside it: the labels that choose the epoch must come out of the same few."""
    corpus.need_one_label()
    splits = {name: corpus.rows[corpus.rows["split"] == name] for name in ("train", "validation", "test")}
    if size == ALL:
        labelled = [splits["train"], _sample(splits["validation"], SCORED_TEXTS, 0)]
    else:
        labelled = [_sample(splits["train"], size, seed)]
    return replace(corpus, rows=pd.concat([*labelled, _sample(splits["test"], SCORED_TEXTS, 0)], ignore_index=True))


def _point(results: Results, model: str, labels: int, metric: str) -> Point:
    """`low` and `high` are the worst and the best draw. If any failed, the others would flatter the model."""
    trials, failures = results.trials((model, labels)), results.failures((model, labels))
    point = {"model": model, "labels": labels, "draws": len(trials) + len(failures)}
    if failures:
        return point | dict.fromkeys((metric, "low", "high", "seconds")) | {"error": failures[0].error, "sd": None}
    scores = [getattr(trial.test, metric) for trial in trials]
    return point | {
        metric: fmean(scores),
        "low": min(scores),
        "high": max(scores),
        "seconds": round(fmean(trial.seconds for trial in trials), 1),
        "error": None,
        "sd": stdev(scores) if len(scores) > 1 else None,
    }


def _points(results: Results, metric: str) -> list[Point]:
    """Each with its difference from the first model at the same number of labels."""
    arms = cast(list[tuple[str, int]], results.arms)
    points = {arm: _point(results, *arm, metric) for arm in arms}
    for (_, labels), point in points.items():
        first = (arms[0][0], labels)
        pair = [first, (point["model"], labels)]
        if first not in points or points[first]["error"] or point["error"] or points[first]["draws"] != point["draws"]:
            point |= NO_DIFFERENCE
        else:
            point |= differences([results.entry(arm) for arm in dict.fromkeys(pair)], metric)[-1]
    return list(points.values())


class LearningCurve(BaseModel):
    """Each seed draws another sample, the same for every model. All the labels are one draw, so they get one seed."""

    jobs: list[Job]  # one for each model, alike in all else
    sizes: list[int] = list(SIZES)
    seeds: int = 3
    metric: str = "accuracy"

    @classmethod
    def of(cls, models: Iterable[str], sizes: Iterable[int], seeds: int, **settings: Any) -> "LearningCurve":
        jobs = [Job(model=model, **settings) for model in dict.fromkeys(models)]
        return cls(jobs=jobs, sizes=sorted(set(sizes), key=lambda size: (size == ALL, size)), seeds=seeds)

    def check(self) -> None:
        check_metric(self.metric)
        if not self.jobs or not self.sizes or any(size < _FEWEST and size != ALL for size in self.sizes):
            raise TextClsError(
                Message("A learning curve needs a model, and sizes of at least {fewest}.", fewest=_FEWEST)
            )
        if not 1 <= len(self.jobs) * len(self.sizes) * self.seeds <= MAX_TRIALS:
            raise TextClsError(
                Message("Give at least one seed, and at most {limit:,} trials in all.", limit=MAX_TRIALS)
            )
        for job in self.jobs:
            job.check()

    def command(self) -> str:
        job, sizes = self.jobs[0], ",".join(str(size or "all") for size in self.sizes)
        words = ["textcls", "compare", *(one.model for one in self.jobs), "--data", job.data, "--curve"]
        return command_line(*words, "--sizes", sizes, "--seeds", self.seeds, *job.flags())

    def planned(self, corpus: Corpus) -> list[Planned]:
        """The smallest first, so that a curve that is stopped early has its beginning."""
        if corpus.test.empty:
            raise TextClsError(Message("Models that are trained here can only be compared on a test split."))
        first, planned = self.jobs[0].seed, []
        for size in dict.fromkeys(size if size < len(corpus.train) else ALL for size in self.sizes):
            for seed in range(first, first + (1 if size == ALL else self.seeds)):
                draw = with_labels(corpus, size, seed)
                for job in self.jobs:
                    seeded = job.model_copy(update={"seed": seed, "options": job.options | _WHOLE})
                    planned.append(Planned((job.model, len(draw.train)), seeded, draw))
        return planned

    def so_far(self, corpus: Corpus) -> list[Point]:
        """The points of the trials that have ended, also while the rest go on."""
        return _points(Results.so_far(self.planned(corpus)), self.metric)

    def run(
        self, on_progress: ProgressCallback = silent, corpus: Corpus | None = None, workers: int = 1
    ) -> list[Point]:
        """A trial that fails is recorded; it is an error only if all do."""
        self.check()
        planned = self.planned(corpus or self.jobs[0].corpus(on_progress))
        return _points(Results.run(planned, on_progress, workers).needing_any(), self.metric)


def learning_curve(
    models: Iterable[str],
    corpus: Corpus | str | os.PathLike[str],
    *,
    sizes: Iterable[int] = SIZES,
    seeds: int = 1,
    preset: str = "full",
    seed: int = 0,
    metric: str = "accuracy",
    device: str = "auto",
    workers: int = 1,
    report: ProgressCallback = silent,
) -> pd.DataFrame:
    """Return a table with a row for each model and number of labels: its score on a sample of the test split.

    Args:
        models: Names of models. Each row has its difference from the first of them.
        corpus: A corpus, or what `load_corpus` takes.
        sizes: The numbers of labelled texts to train on. 0 means all of them.
        seeds: How many samples of each size are drawn.
        preset: The preset of the models.
        seed: The first seed. The others count up from it.
        metric: accuracy, macro_f1, macro_precision or macro_recall. The column of scores has this name.
        device: auto, cuda, mps or cpu.
        workers: How many trials run at the same time.
        report: A function that is called with the progress.

    >>> learning_curve(["svm"], "reviews.csv", sizes=[20, 40]).labels.tolist()
    [20, 40]
    """
    if not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus, report=report)
    names = [models] if isinstance(models, str) else models
    plan = LearningCurve.of(names, sizes, seeds, data=corpus.name, preset=preset, seed=seed, device=device)
    plan.metric = metric
    return pd.DataFrame([point | {"error": from_stored(point["error"])} for point in plan.run(report, corpus, workers)])
