"""A `Plan` says what an experiment trains: arms × splits × seeds.

`sweep`, `curve`, `comparison` and `cross_validation` each build one, and so does a study. `table.run` runs any of them.
"""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from textcls_core.data.corpus import Corpus
from textcls_core.data.splits import complete_split, fold_numbers, shuffled_order, stratified_head
from textcls_core.evaluation.side_by_side import check_metric
from textcls_core.experiments.trials import Planned
from textcls_core.job import Job, command_line, validation_of
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.training.examples import select

MAX_TRIALS = 1000  # in one experiment
ALL = 0  # the size that stands for the whole training split
SIZES = (50, 200, 1000, ALL)  # of a learning curve
SCORED_TEXTS = 1000  # a learning curve uses this many of the test texts, and of the validation texts
NEEDS_TEST_SPLIT = Message("Models that are trained here can only be compared on a test split.")
_FEWEST_LABELS = 4
_NO_SAMPLE = {"train_size": 0, "train_tokens": 0}  # a preset's own sample would flatten a learning curve

Grid = dict[str, list[Any]]  # the values that a sweep tries, by option


class Arm(BaseModel):
    """One of the things that an experiment compares: a model, or a setting of its options."""

    name: str
    job: Job  # its seed is the first, and the others count up from it
    setting: dict[str, Any] = {}  # in a sweep, the options of the job that make it this arm
    seeds: int | None = None  # if it gets fewer than the plan's


class Subset(BaseModel):
    """The rows of a corpus that a study uses."""

    labels: list[str] = []  # empty for all of them
    test_size: int = 0  # 0 for the whole test split

    def of(self, corpus: Corpus, keep_repeats: bool) -> Corpus:
        """Test texts that repeat another split's are dropped, so that every arm faces the same texts."""
        rows = corpus.rows
        if self.labels:
            rows = rows[rows["label"].isin(self.labels)]
        test = rows[rows["split"] == "test"]
        if len(test) < 2:
            raise TextClsError(
                Message("{data} is too small to have a test split, which a study needs.", data=corpus.name)
            )
        if self.test_size:
            test = test.iloc[shuffled_order(test["text"].tolist(), test["label"].to_numpy())]
            test = test.iloc[stratified_head(test["label"].to_numpy(), self.test_size)]
            rows = pd.concat([rows[rows["split"] != "test"], test])
        if not keep_repeats:
            rows = rows[~replace(corpus, rows=rows).repeats("test", "train", "validation")]
        return replace(corpus, rows=rows)


class Splits(BaseModel):
    """Which texts the trials train and test on. By default, they use the corpus's own splits."""

    sizes: list[int] = []  # each seed draws a training sample of each size
    folds: int = 0  # each seed deals the texts into folds again, and each fold in turn is the test split
    one_fold_per_seed: bool = False  # the first seeds then share one dealing, the next seeds another, and so on
    subset: Subset | None = None

    @property
    def per_seed(self) -> int:
        if self.one_fold_per_seed:
            return 1
        return len(self.sizes) or self.folds or 1

    def of(self, corpus: Corpus, seeds: range) -> Iterator[tuple[int, Corpus]]:
        """Yield each split as a corpus, with the place of its seed in `seeds`."""
        corpus.need_one_label()
        if self.subset:
            corpus = self.subset.of(corpus, keep_repeats=self.folds > 0)
        if self.sizes:
            yield from self._samples(corpus, seeds)
            return
        for place, seed in enumerate(seeds):
            if not self.folds:
                yield place, corpus
            elif self.one_fold_per_seed:
                dealing, fold = divmod(seed, self.folds)
                yield place, fold_of(corpus, self.folds, fold, dealing)
            else:
                _check_folds(corpus, self.folds)
                for fold in range(self.folds):
                    yield place, fold_of(corpus, self.folds, fold, place)

    def _samples(self, corpus: Corpus, seeds: range) -> Iterator[tuple[int, Corpus]]:
        """The whole training split is the same for every seed, so it gets only the first."""
        for size in dict.fromkeys(size if size < len(corpus.train) else ALL for size in self.sizes):
            for place, seed in enumerate(seeds[:1] if size == ALL else seeds):
                yield place, with_labels(corpus, size, seed)


class Plan(BaseModel):
    """Each arm is trained on each split with each seed. One such training is a trial."""

    arms: list[Arm] = Field(min_length=1)
    splits: Splits = Splits()
    seeds: int = 1
    metric: str = "accuracy"
    on_validation: bool = False  # the arms are compared on the validation texts, and not on the test texts
    study: str = ""  # the study whose claims it tests
    scale: str = ""  # of that study

    @property
    def job(self) -> Job:
        """The first arm's job, without the options that a sweep varies."""
        first = self.arms[0]
        options = {name: value for name, value in first.job.options.items() if name not in first.setting}
        return first.job.model_copy(update={"options": options})

    @property
    def grid(self) -> Grid:
        """It is empty unless the plan is a sweep."""
        return {name: list(dict.fromkeys(arm.setting[name] for arm in self.arms)) for name in self.arms[0].setting}

    @property
    def title(self) -> Message:
        """What people call an experiment like this one."""
        if self.study:
            return Message("study")
        if self.grid:
            return Message("sweep")
        if self.splits.sizes:
            return Message("learning curve")
        if self.splits.folds:
            return Message("cross-validation")
        return Message("comparison")

    @property
    def needs_every_trial(self) -> bool:
        """A sweep or a learning curve records a failed trial and goes on."""
        return not (self.grid or self.splits.sizes)

    def arm(self, name: str) -> Arm:
        return next(arm for arm in self.arms if arm.name == name)

    def jobs(self) -> dict[str, Job]:
        """Return each arm's job as its first trial trains it."""
        return {arm.name: with_options(arm.job, _NO_SAMPLE if self.splits.sizes else {}) for arm in self.arms}

    def check(self) -> None:
        """Refuse a plan that cannot be run, before any slow work."""
        check_metric(self.metric)
        check_trial_count(self.seeds, len(self.arms) * self.splits.per_seed)
        names = {arm.job.data for arm in self.arms}
        fingerprints = {arm.job.fingerprint for arm in self.arms if arm.job.fingerprint}
        if len(names) > 1 or len(fingerprints) > 1:
            raise TextClsError(Message("Models can be compared only on one corpus, and these have different ones."))
        for arm in self.arms:
            arm.job.check()
            with_seed(arm.job, arm.job.seed + self.seeds - 1).check()
            if self.splits.folds and arm.job.teacher:
                raise TextClsError(
                    Message(
                        "A distilled model cannot be cross-validated: its teacher may have seen the texts of every "
                        "fold."
                    )
                )

    def trials(self, corpus: Corpus) -> list[Planned]:
        """The arms take turns, so an experiment that is stopped early has tried as many of them as it could."""
        if corpus.test.empty and not (self.on_validation or self.splits.folds or self.study):
            raise TextClsError(NEEDS_TEST_SPLIT)
        jobs = self.jobs()
        planned = []
        for place, split in self.splits.of(corpus, range(self.job.seed, self.job.seed + self.seeds)):
            labels = len(split.train) if self.splits.sizes else None
            for arm in self.arms:
                if place < (arm.seeds or self.seeds):
                    job = with_seed(jobs[arm.name], arm.job.seed + place)
                    planned.append(Planned(arm.name, job, split, labels))
        return planned

    def command(self) -> str:
        """Return the command that does the same. No command compares models on validation, so that gets none."""
        job = self.job
        if self.study:
            scale = [] if self.scale == "shipped" else ["--scale", self.scale]
            return command_line("textcls", "study", self.study, "--run", "--corpus", job.data, *scale)
        if self.grid:
            words = ["sweep", job.model, job.data]
            for name, values in self.grid.items():
                words += ["--grid", f"{name}={','.join(map(str, values))}"]
        elif self.on_validation:
            return ""
        else:
            words = ["compare", *(_name_with_options(arm.job) for arm in self.arms), "--data", job.data]
            job = job.model_copy(update={"options": {}, "preset_values": {}})  # the names have the options
        if self.splits.sizes:
            words += ["--curve", "--sizes", ",".join(str(size or "all") for size in self.splits.sizes)]
        if self.splits.folds:
            words += ["--folds", str(self.splits.folds)]
        if self.metric != "accuracy":
            words += ["--metric", self.metric]
        return command_line("textcls", *words, "--seeds", self.seeds, *job.flags(), "--seed", job.seed)


def comparison(
    jobs: Mapping[str, Job], seeds: int = 1, metric: str = "accuracy", folds: int = 0, on_validation: bool = False
) -> Plan:
    """Plan to train any jobs of one corpus, by name, and to set each beside the first."""
    arms = [Arm(name=name, job=job) for name, job in jobs.items()]
    return Plan(arms=arms, splits=Splits(folds=folds), seeds=seeds, metric=metric, on_validation=on_validation)


def cross_validation(job: Job, folds: int = 5) -> Plan:
    """Plan to test one job on every text. The epoch is still chosen on a part of the other folds."""
    return comparison({job.model: job}, folds=folds)


def curve(jobs: Mapping[str, Job], sizes: Iterable[int], seeds: int, metric: str = "accuracy") -> Plan:
    """Plan to train the jobs on more and more labels. The smallest come first, for those who stop it early."""
    ordered = sorted(set(sizes), key=lambda size: (size == ALL, size))
    if not jobs or not ordered or any(size < _FEWEST_LABELS and size != ALL for size in ordered):
        raise TextClsError(
            Message("A learning curve needs a model, and sizes of at least {fewest}.", fewest=_FEWEST_LABELS)
        )
    if any(job.options.get(name) for job in jobs.values() for name in _NO_SAMPLE):
        raise TextClsError(
            Message("A learning curve chooses its own training texts, so it takes no train_size or train_tokens.")
        )
    arms = [Arm(name=name, job=job) for name, job in jobs.items()]
    return Plan(arms=arms, splits=Splits(sizes=ordered), seeds=seeds, metric=metric)


def sweep(job: Job, grid: Grid, seeds: int = 3, metric: str = "accuracy") -> Plan:
    """Plan to try every combination of values, and to choose on validation. Pass a user's grid through `read_grid`."""
    arms = [Arm(name=as_typed(setting), job=with_options(job, setting), setting=setting) for setting in _settings(grid)]
    return Plan(arms=arms, seeds=seeds, metric=metric, on_validation=True)


def read_grid(job: Job, grid: Grid, seeds: int) -> Grid:
    """Return the grid with each value in its option's own type, and given once. Every combination must make sense."""
    if not 1 <= len(grid) <= 2 or not all(grid.values()):
        raise TextClsError(
            Message("A sweep takes one or two options, each with some values, such as kernel_size=3,5,7.")
        )
    if (trials := math.prod(map(len, grid.values())) * seeds) > MAX_TRIALS:
        raise TextClsError(
            Message(
                "This sweep has {trials:,} trials, and the limit is {limit:,}. Use fewer values or seeds.",
                trials=trials,
                limit=MAX_TRIALS,
            )
        )
    resolved = [with_options(job, setting).resolved() for setting in _settings(grid)]
    return {name: list(dict.fromkeys(getattr(options, name) for options in resolved)) for name in grid}


def with_real_sizes(job: Job, grid: Grid, corpus: Corpus) -> Grid:
    """Return the grid with each `train_size` lowered to the number of texts that it would really get."""
    if "train_size" not in grid:
        return grid
    train = corpus.train
    validation = validation_of(corpus)
    most: dict[int, int] = {}
    for setting in _settings(grid):
        asked = setting["train_size"]
        selection = select(train.text, train.label, validation, with_options(job, setting).resolved())
        most[asked] = max(len(selection.train.texts), most.get(asked, 0))
    sizes = [min(asked, size) for asked, size in most.items()]
    return grid | {"train_size": list(dict.fromkeys(sizes))}


def _settings(grid: Grid) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def check_trial_count(seeds: int, trials_per_seed: int) -> None:
    if not isinstance(seeds, int) or seeds < 1 or seeds * trials_per_seed > MAX_TRIALS:
        raise TextClsError(Message("Give at least one seed, and at most {limit:,} trials in all.", limit=MAX_TRIALS))


def with_options(job: Job, options: Mapping[str, Any]) -> Job:
    return job.model_copy(update={"options": job.options | dict(options)})


def with_seed(job: Job, seed: int) -> Job:
    return job.model_copy(update={"seed": seed})


def as_typed(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in options.items())


def _name_with_options(job: Job) -> str:
    """Return the job's model as `textcls compare` takes it, such as `cgga:kernel_size=5,layers=2`."""
    options = ",".join(f"{name}={value}" for name, value in job.changes.items())
    return f"{job.model}:{options}" if options else job.model


def fold_of(corpus: Corpus, folds: int, number: int, dealing: int = 0) -> Corpus:
    """Return the corpus with one fold as its test split. Each dealing makes other folds."""
    rows = corpus.rows
    salt = f" {dealing}" if dealing else ""
    fold = fold_numbers([text + salt for text in rows["text"]], rows["label"].to_numpy(), folds)
    return replace(corpus, rows=complete_split(rows.assign(split=np.where(fold == number, "test", "train"))))


def _check_folds(corpus: Corpus, folds: int) -> None:
    rows = corpus.rows
    if folds < 2 or fold_numbers(rows["text"].tolist(), rows["label"].to_numpy(), folds).max() + 1 < folds:
        raise TextClsError(
            Message("{folds} folds cannot be used. Give from 2 to the number of different texts.", folds=folds)
        )


def with_labels(corpus: Corpus, size: int, seed: int) -> Corpus:
    """Return the corpus with a sample as its training split.

    A sample has no validation split beside it: the labels that choose the epoch must come out of the same few.
    """
    corpus.need_one_label()
    train, validation, test = (corpus.rows[corpus.rows["split"] == name] for name in ("train", "validation", "test"))
    labelled = [train, _sample(validation, SCORED_TEXTS, 0)] if size == ALL else [_sample(train, size, seed)]
    return replace(corpus, rows=pd.concat([*labelled, _sample(test, SCORED_TEXTS, 0)], ignore_index=True))


def _sample(rows: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    """It keeps the classes' proportions. With one seed, a smaller sample lies inside a larger one."""
    rows = rows.iloc[shuffled_order(rows["text"].tolist(), rows["label"].factorize(sort=True)[0])]
    rows = rows.iloc[np.random.default_rng(seed).permutation(len(rows))]
    return rows.iloc[stratified_head(rows["label"].to_numpy(), size)]


_GAP = re.compile(r",\s+|，(?!0\d\d\b)|[;；、]")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_BEFORE_A_GROUP_WITH_A_ZERO = re.compile(r"(?<![\d.])[1-9]\d{0,2}(?:[,，]0\d\d)+(?![\d.])")


def typed_values(text: str) -> list[str]:
    """Read a sweep's values or a curve's sizes as people type them, where a comma may also stand inside a number.

    Both `250, 1,500` and `250,1,000` are two values. `100,200,300` is three, since nothing else parts them.
    """
    pieces = [piece.strip(" ,") for piece in _GAP.split(text) if piece.strip(" ,")]
    values = []
    for piece in pieces:
        if len(pieces) > 1 and _THOUSANDS.fullmatch(piece):
            values.append(piece.replace(",", ""))
        else:
            piece = _BEFORE_A_GROUP_WITH_A_ZERO.sub(lambda number: re.sub("[,，]", "", number[0]), piece)
            values += [value.strip() for value in piece.split(",") if value.strip()]
    return values
