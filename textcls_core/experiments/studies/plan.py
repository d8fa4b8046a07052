"""A study at one scale on one corpus: its plan, its trials, and the result that they add up to."""

import hashlib
import os
import platform
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from pydantic import BaseModel

from textcls_core import __version__, upgrading
from textcls_core.data.corpus import Corpus, load_corpus
from textcls_core.data.splits import shuffled_order, stratified_head
from textcls_core.experiments.studies.catalogue import study_named
from textcls_core.experiments.studies.design import SCALES, Scale, Study
from textcls_core.experiments.studies.measuring import Bench
from textcls_core.experiments.studies.pilot import MOST_SEEDS, changed, plan_seeds, search
from textcls_core.experiments.studies.results import FORMAT, completed, find_result
from textcls_core.experiments.studies.verdicts import judge, luck_of
from textcls_core.job import Job, command_line
from textcls_core.models.registry import model_spec
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent

Plan = dict[str, Any]
PILOT_SEEDS = (1000, 1001, 1002)  # none is a seed of a real trial


class StudyPlan(BaseModel):
    name: str
    corpus: str | None = None
    scale: str = "shipped"
    device: str = "auto"

    @property
    def study(self) -> Study:
        return study_named(self.name)

    @property
    def budget(self) -> Scale:
        if self.scale not in SCALES:
            raise TextClsError(
                Message("There is no scale {scale!r}. Choose from: {names}.", scale=self.scale, names=", ".join(SCALES))
            )
        return self.study.scales_on(self.data)[self.scale]

    @property
    def data(self) -> str:
        return self.corpus or self.study.corpora[0]

    @property
    def folds(self) -> int:
        return 0 if self.budget.seeds else self.study.folds

    def arms(self) -> dict[str, Job]:
        """Before any search."""
        budget, jobs = self.budget, {}
        for name, arm in self.study.arms.items():
            offered = model_spec(arm.model).offered
            options = {key: value for key, value in budget.options.items() if key in offered} | dict(arm.options)
            jobs[name] = Job(model=arm.model, data=self.data, preset=budget.preset, options=options, device=self.device)
        return jobs

    def version(self) -> str:
        """Of all its models, as this study sets them. A new option that is switched off does not change it."""
        versions = []
        for job in self.arms().values():
            spec, unnamed = model_spec(job.model), upgrading.unnamed_options(job.model)
            values = job.resolved().model_dump(include=set(spec.settable))
            versions.append(
                (
                    job.model,
                    spec.family.version,
                    sorted((name, value) for name, value in values.items() if value != unnamed.get(name)),
                )
            )
        return hashlib.sha256(repr((versions, self.study.rates, self.folds)).encode()).hexdigest()[:8]

    def jobs(self, plan: Plan | None = None) -> dict[str, list[Job]]:
        """The real trials: as planned or, at a scale with fixed seeds, as declared."""
        compared, jobs = self.study.compared, {}
        for name, job in self.arms().items():
            seeds = min(self.study.arms[name].seeds, self.budget.seeds or MOST_SEEDS)
            if plan:
                job, seeds = changed(job, plan["arms"][name]["options"]), plan["seeds"] if name in compared else seeds
            jobs[name] = _seeded(job, range(seeds))
        return jobs

    def load(self, on_progress: ProgressCallback = silent) -> Corpus:
        corpus = load_corpus(self.data, report=on_progress)
        rows = corpus.rows
        if labels := self.study.only_labels.get(self.data):
            rows = rows[rows["label"].isin(labels)]
        test = rows[rows["split"] == "test"]
        if len(test) < 2:
            raise TextClsError(
                Message("{data} is too small to have a test split, which a study needs.", data=self.data)
            )
        if size := self.budget.test_size:
            test = test.iloc[shuffled_order(test["text"].tolist(), test["label"].to_numpy())]
            rows = pd.concat(
                [rows[rows["split"] != "test"], test.iloc[stratified_head(test["label"].to_numpy(), size)]]
            )
        repeated = replace(corpus, rows=rows).repeats("test", "train", "validation")
        return replace(corpus, rows=rows if self.folds else rows[~repeated])  # so that every arm faces the same texts

    def command(self) -> str:
        more = ["--corpus", self.corpus] * bool(self.corpus) + ["--scale", self.scale] * (self.scale != "shipped")
        return command_line("textcls", "study", self.name, "--run", *more)

    def _bench(self, on_progress: ProgressCallback, workers: int, scheduler: str | None) -> Bench:
        next(iter(self.arms().values())).check()
        return Bench(self.load(on_progress), self.folds, on_progress, workers, scheduler)

    def plan(
        self, on_progress: ProgressCallback = silent, workers: int = 1, scheduler: str | None = None
    ) -> Plan | None:
        """The plan that ships, if it is for these models; or else a search and a pilot make one.

        None at a scale with fixed seeds.
        """
        if self.budget.seeds:
            return None
        shipped = find_result(self.name, self.data)
        if shipped and (shipped["scale"], shipped["models"]) == (self.scale, self.version()):
            return shipped["plan"]
        return self._new_plan(self._bench(on_progress, workers, scheduler))

    def _new_plan(self, bench: Bench) -> Plan:
        arms, compared = self.arms(), self.study.compared
        first = {name: _seeded(job, PILOT_SEEDS)[0] for name, job in arms.items()}
        found = search(first, self.study.rates, bench.run, self.budget.doublings)
        chosen = {name: changed(job, found[name]["options"]) for name, job in first.items()}
        pilot = {name: _seeded(job, PILOT_SEEDS) if name in compared else [job] for name, job in chosen.items()}
        trials, measured = bench.measure(pilot)
        seconds = {name: round(float(np.median([one.seconds for one in some])), 1) for name, some in trials.items()}
        lucks = [(claim, luck_of(claim, measured, self.folds)) for claim in self.study.claims]
        searched = sum(one["seconds"] for arm in found.values() for one in arm["tried"])
        piloted = sum(one.seconds for some in trials.values() for one in some[1:])  # the search trained the first
        beside = sum(seconds[name] * arm.seeds for name, arm in self.study.arms.items() if name not in compared)
        seconds_left = 60 * self.budget.core_minutes - searched - piloted - beside
        seeds, claims = plan_seeds(lucks, seconds, seconds_left, self.folds)
        plan = {"seeds": seeds, "claims": claims, "arms": found}
        counts = {name: len(some) for name, some in self.jobs(plan).items()}
        return plan | {"trials": sum(counts.values()), "seconds": round(sum(seconds[n] * counts[n] for n in counts))}

    def run(
        self, on_progress: ProgressCallback = silent, workers: int = 1, scheduler: str | None = None
    ) -> dict[str, Any]:
        plan = self.plan(on_progress, workers, scheduler)
        jobs, bench = self.jobs(plan), self._bench(on_progress, workers, scheduler)
        arms, measured = bench.measure(jobs)
        corpus = bench.corpus
        devices = {trial.device for some in arms.values() for trial in some}
        result = {
            "format": FORMAT,
            "study": self.name,
            "corpus": corpus.name,
            "scale": self.scale,
            "differs": self.budget.differs,
            "command": self.command(),
            "date": date.today().isoformat(),
            "hardware": _hardware(devices),
            "versions": {"textcls": __version__, "python": platform.python_version()}
            | {name: version(name) for name in ("torch", "gensim", "scikit-learn")},
            "models": self.version(),
            "test_texts": len(corpus.rows if self.folds else corpus.test),
            "folds": self.folds,
            "plan": plan,
            "claims": [judge(claim, measured, self.folds) for claim in self.study.claims],
            "arms": {
                name: {
                    "model": jobs[name][0].model,
                    "options": jobs[name][0].options,
                    "parameters": some[0].parameters,
                    "train_texts": some[0].train_texts,
                    **{metric: values.by_seed.round(5).tolist() for metric, values in measured[name].items()},
                    "validation": [round(trial.validation.accuracy, 4) for trial in some],
                    "seconds": [trial.seconds for trial in some],
                    "curves": [[round(epoch.validation_accuracy, 4) for epoch in trial.history] for trial in some],
                }
                for name, some in arms.items()
            },
        }
        return completed(result)


def is_current(result: Mapping[str, Any]) -> bool:
    """Whether a result is of the models that running it again would train."""
    again = StudyPlan(name=result["study"], corpus=result["corpus"], scale=result["scale"])
    return result["models"] == again.version()


def _seeded(job: Job, seeds: Iterable[int]) -> list[Job]:
    return [job.model_copy(update={"seed": seed}) for seed in seeds]


def _hardware(devices: set[str]) -> str:
    if "cuda" in devices and torch.cuda.is_available():
        return torch.cuda.get_device_name()
    described = Path("/proc/cpuinfo")
    lines = described.read_text(encoding="utf-8").splitlines() if described.is_file() else []
    name = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.processor())
    used = ", ".join(sorted(devices))
    return f"{name or platform.machine()}, {torch.get_num_threads()} of {os.cpu_count()} threads, {used}"
