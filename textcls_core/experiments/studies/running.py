"""Running a study: its plan, the search for each arm's settings, its trials, and the result that they add up to."""

import hashlib
import os
import platform
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from textcls_core import __version__, upgrading
from textcls_core.data.corpus import Corpus
from textcls_core.experiments.plan import Arm, Plan, Splits, Subset, with_options, with_seed
from textcls_core.experiments.settings import Settings, differences
from textcls_core.experiments.studies.answering import answering
from textcls_core.experiments.studies.catalogue import study_named
from textcls_core.experiments.studies.claims import Measurements, judge, measure, measure_folds
from textcls_core.experiments.studies.results import FORMAT, Result, completed, find_result
from textcls_core.experiments.table import Row, Table
from textcls_core.experiments.trials import Finished, Trial, classes_of, run_trials
from textcls_core.job import Job
from textcls_core.models.registry import model_spec
from textcls_core.system.progress import ProgressCallback, silent

SEARCH_SEED = 1000  # no real trial has it
GAIN = 0.005  # of validation accuracy, for which twice the epochs are worth it

Searched = dict[str, dict[str, Any]]  # by arm: the `options` that were chosen, and all that were `tried`


def study_plan(name: str, corpus: str | None = None, scale: str = "shipped", device: str = "auto") -> Plan:
    """Return a study's plan, as it is before any search."""
    study = study_named(name)
    data = corpus or study.corpora[0]
    budget = study.scale(scale, data)
    arms = []
    for arm_name, arm in study.arms.items():
        offered = model_spec(arm.model).offered
        options = {key: value for key, value in budget.options.items() if key in offered} | dict(arm.options)
        job = Job(model=arm.model, data=data, preset=budget.preset, options=options, device=device)
        seeds = budget.seeds if arm_name in study.compared else min(arm.seeds, budget.seeds)
        arms.append(Arm(name=arm_name, job=job, seeds=seeds))
    splits = Splits(
        folds=0 if scale == "small" else study.folds,
        one_fold_per_seed=True,
        subset=Subset(labels=list(study.only_labels.get(data, ())), test_size=budget.test_size),
    )
    return Plan(arms=arms, splits=splits, seeds=budget.seeds, study=name, scale=scale)


def models_version(plan: Plan) -> str:
    """Return a digest of a study's models, as it sets them. A new option that is switched off does not change it."""
    versions = []
    for job in plan.jobs().values():
        spec = model_spec(job.model)
        unnamed = upgrading.unnamed_options(job.model)
        values = job.resolved().model_dump(include=set(spec.settable))
        named = sorted((name, value) for name, value in values.items() if value != unnamed.get(name))
        versions.append((job.model, spec.family.version, named))
    facts = (versions, study_named(plan.study).rates, plan.splits.folds)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]


def is_current(result: Mapping[str, Any]) -> bool:
    """Whether a result is of the models that running it again would train."""
    return result["models"] == models_version(study_plan(result["study"], result["corpus"], result["scale"]))


def shipped_for(plan: Plan) -> Result | None:
    """Return the result that ships, if it is of this plan's corpus, scale and models."""
    shipped = find_result(plan.study, plan.job.data)
    is_the_same = shipped and (shipped["scale"], shipped["models"]) == (plan.scale, models_version(plan))
    return shipped if is_the_same else None


def stored_seconds(plan: Plan) -> dict[str, float]:
    """Return the time of one trial of each arm in the shipped result. It is empty if none ships for this plan."""
    shipped = shipped_for(plan)
    return {name: fmean(arm["seconds"]) for name, arm in shipped["arms"].items()} if shipped else {}


def outline(plan: Plan) -> dict[str, Any]:
    """Return what `--plan` shows. It trains nothing: the settings and the times are the shipped result's, if any."""
    shipped = shipped_for(plan)
    stored = (shipped and shipped["plan"]) or {}
    seeds = {arm.name: arm.seeds or plan.seeds for arm in plan.arms}
    seconds = stored_seconds(plan)
    return {
        "seeds": plan.seeds,
        "claims": stored.get("claims") or [{"claim": claim.text} for claim in study_named(plan.study).claims],
        "arms": stored.get("arms") or {name: {"tried": [], "options": {}} for name in seeds},
        "trials": sum(seeds.values()),
        "seconds": round(sum(seeds[name] * seconds[name] for name in seeds)) if seconds else None,
    }


def run_study(
    plan: Plan, corpus: Corpus, on_progress: ProgressCallback = silent, workers: int = 1, scheduler: str | None = None
) -> Result:
    """The search is left out if the shipped result has its outcome for these very models."""
    plan.check()
    study = study_named(plan.study)
    budget = study.scale(plan.scale, plan.job.data)

    def run_once(jobs: Sequence[Job]) -> list[Trial]:
        arms = [Arm(name=str(place), job=with_seed(job, SEARCH_SEED)) for place, job in enumerate(jobs)]
        once = plan.model_copy(update={"arms": arms, "seeds": 1})
        return [trial for _, trial in run_trials(once.trials(corpus), on_progress, workers, scheduler)]

    searched: Searched = {}
    if budget.search:
        shipped = shipped_for(plan)
        searched = shipped["plan"]["arms"] if shipped else search(plan.jobs(), study.rates, run_once, budget.doublings)
    finished = run_trials(after_search(plan, searched).trials(corpus), on_progress, workers, scheduler)
    result = _result(plan, finished, searched)
    return result | {"answering": answering_of(plan, corpus, on_progress)} if study.asks else result


def answering_of(plan: Plan, corpus: Corpus, on_progress: ProgressCallback) -> dict[str, Any]:
    """Ask the language models and time the study's models, on the test texts that its arms face."""
    _, with_test_sample = next(plan.splits.of(corpus, range(1)))
    models = dict.fromkeys(job.model for job in plan.jobs().values())
    return answering(models, plan.job.preset, with_test_sample, plan.job.device, on_progress)


def after_search(plan: Plan, searched: Searched) -> Plan:
    if not searched:
        return plan
    arms = [arm.model_copy(update={"job": with_options(arm.job, searched[arm.name]["options"])}) for arm in plan.arms]
    return plan.model_copy(update={"arms": arms})


def search(
    jobs: Mapping[str, Job], rates: Sequence[float], run: Callable[[Sequence[Job]], list[Trial]], doublings: int
) -> Searched:
    """Give every arm the same small search on validation: three rates, then more epochs for as long as they help."""
    found: Searched = {name: {"tried": []} for name in jobs}
    best = dict.fromkeys(jobs, -1.0)

    def improved_by(candidates: Sequence[tuple[str, dict[str, Any]]], gain: float) -> list[str]:
        trials = run([with_options(jobs[name], options) for name, options in candidates])
        improved = []
        for (name, options), trial in zip(candidates, trials, strict=True):
            accuracy = trial.validation.accuracy
            found[name]["tried"].append(options | {"validation": round(accuracy, 4), "seconds": trial.seconds})
            if accuracy > best[name] + gain:
                best[name] = accuracy
                found[name]["options"] = options
                improved.append(name)
        return improved

    improved_by([(name, options) for name, job in jobs.items() for options in _candidates(job, rates)], 0)
    improving = [name for name in jobs if "epochs" in found[name]["options"]]
    for _ in range(doublings):
        if not improving:
            break
        chosen = {name: found[name]["options"] for name in improving}
        improving = improved_by([(name, one | {"epochs": 2 * one["epochs"]}) for name, one in chosen.items()], GAIN)
    return found


def _candidates(job: Job, rates: Sequence[float]) -> list[dict[str, Any]]:
    options = job.resolved().model_dump()
    if "epochs" in options:
        return [{"learning_rate": rate, "epochs": options["epochs"]} for rate in rates]
    if "c" in options:
        return [{"c": options["c"] * times} for times in (0.25, 1, 4)]
    return [{"neighbours": count} for count in (10, 25, 60)]


def _result(plan: Plan, finished: Finished, searched: Searched) -> Result:
    study = study_named(plan.study)
    folds = plan.splits.folds
    corpus = finished[0][0].corpus
    by_arm = {arm.name: [(one, trial) for one, trial in finished if one.arm == arm.name] for arm in plan.arms}
    measured = _measured(by_arm, folds)
    plan_record = {
        "seeds": plan.seeds,
        "claims": [{"claim": claim.text} for claim in study.claims],
        "arms": searched,
        "trials": len(finished),
        "seconds": round(sum(trial.seconds for _, trial in finished)),
    }
    versions = {name: version(name) for name in ("torch", "gensim", "scikit-learn")}
    result = {
        "format": FORMAT,
        "study": plan.study,
        "corpus": corpus.name,
        "scale": plan.scale,
        "differs": study.scale(plan.scale, plan.job.data).differs,
        "command": plan.command(),
        "date": date.today().isoformat(),
        "hardware": _hardware({trial.device for _, trial in finished}),
        "versions": {"textcls": __version__, "python": platform.python_version()} | versions,
        "models": models_version(plan),
        "test_texts": len(corpus.rows if folds else corpus.test),
        "folds": folds,
        "plan": plan_record if searched else None,
        "claims": [judge(claim, measured, folds) for claim in study.claims],
        "arms": {name: _arm_result(some, measured[name]) for name, some in by_arm.items()},
    }
    return completed(result)


def _measured(by_arm: Mapping[str, Finished], folds: int) -> Measurements:
    trials = {name: [trial for _, trial in some] for name, some in by_arm.items()}
    splits = [planned.corpus for planned, _ in max(by_arm.values(), key=len)]  # by seed
    classes = classes_of(splits[0])
    if folds:
        return measure_folds([classes.get_indexer(split.test.label) for split in splits], trials)
    return measure(classes.get_indexer(splits[0].test.label), trials)


def _arm_result(finished: Finished, measured: Mapping[str, Any]) -> dict[str, Any]:
    job = finished[0][0].job
    trials = [trial for _, trial in finished]
    return {
        "model": job.model,
        "options": job.options,
        "parameters": trials[0].parameters,
        "train_texts": trials[0].train_texts,
        **{metric: values.by_seed.round(5).tolist() for metric, values in measured.items()},
        "validation": [round(trial.validation.accuracy, 4) for trial in trials],
        "seconds": [trial.seconds for trial in trials],
        "curves": [[round(epoch.validation_accuracy, 4) for epoch in trial.history] for trial in trials],
    }


def table_of(result: Result, metric: str = "accuracy") -> Table:
    """Return the table of a study's arms, with the study's own result in it."""
    corpus = result["corpus"]
    preset = study_named(result["study"]).scale(result["scale"], corpus).preset
    rows = []
    settings = {}
    for name, arm in result["arms"].items():
        row = Row(arm=name, planned=len(arm[metric]), parameters=arm["parameters"])
        row.seconds = round(fmean(arm["seconds"]), 1)
        row.take_scores(arm[metric])
        rows.append(row)
        job = Job(model=arm["model"], data=corpus, preset=preset, options=arm["options"])
        settings[name] = Settings.of_job(job, corpus)
    return Table(corpus=corpus, metric=metric, rows=rows, settings=differences(settings), study=result)


def _hardware(devices: set[str]) -> str:
    if "cuda" in devices and torch.cuda.is_available():
        return torch.cuda.get_device_name()
    described = Path("/proc/cpuinfo")
    lines = described.read_text(encoding="utf-8").splitlines() if described.is_file() else []
    name = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.processor())
    used = ", ".join(sorted(devices))
    return f"{name or platform.machine()}, {torch.get_num_threads()} of {os.cpu_count()} threads, {used}"
