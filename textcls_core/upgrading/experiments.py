"""The experiments of runs before format 3, as a `Plan` and a `Table`.

Those runs had four kinds of experiment, each with its own plan and result. The fields tell them apart:

    sweep              job, grid, seeds        a list of trials
    cross-validation   job, folds              the pooled scores
    learning curve     jobs, sizes, seeds      a list of points
    study              name, corpus, scale     the study's result
"""

from typing import Any

from textcls_core.checkpoints.header import CrossValidated
from textcls_core.experiments.plan import SIZES, Plan, cross_validation, curve, sweep
from textcls_core.experiments.studies.results import completed
from textcls_core.experiments.studies.running import study_plan, table_of
from textcls_core.experiments.table import Row, Table, TrialScores
from textcls_core.job import Job
from textcls_core.training.scores import SCORES

Stored = dict[str, Any]


def read_plan(stored: Stored) -> Plan:
    """Read the `job` of an experiment's job.json, of any format."""
    if "arms" in stored:
        return Plan.model_validate(stored)
    if "name" in stored:
        scale = stored.get("scale", "shipped")
        return study_plan(stored["name"], stored.get("corpus"), scale, stored.get("device", "auto"))
    metric = stored.get("metric", "accuracy")
    if "jobs" in stored:
        jobs = {job["model"]: Job.model_validate(job) for job in stored["jobs"]}
        return curve(jobs, stored.get("sizes", SIZES), stored.get("seeds", 3), metric)
    job = Job.model_validate(stored["job"])
    if "grid" in stored:
        return sweep(job, stored["grid"], stored.get("seeds", 3), metric)
    return cross_validation(job, stored.get("folds", 5))


def read_table(stored: Any, plan: Plan) -> Table:
    """Read an experiment's result.json, of any format. An old run that is resumed writes today's."""
    if "rows" in stored:
        return Table.model_validate(stored)
    if plan.study:
        return table_of(completed(stored))
    if plan.grid:
        return _of_sweep(stored, plan)
    if plan.splits.sizes:
        return Table.of_plan(plan, plan.job.data, [_of_point(point, plan.metric) for point in stored])
    pooled = CrossValidated.model_validate(stored)
    row = Row(arm=plan.arms[0].name, planned=len(pooled.folds), pooled=pooled)
    row.take_scores(pooled.folds)
    return Table.of_plan(plan, plan.job.data, [row])


def _of_sweep(stored: list[Stored], plan: Plan) -> Table:
    rows = []
    for arm in plan.arms:
        found = [trial for trial in stored if trial["options"] == arm.setting]
        row = Row.of_trials(arm.name, None, plan.seeds, [_of_trial(trial, arm.name) for trial in found], plan)
        rows.append(_with_difference(row, found[0]) if found else row)
    return Table.of_plan(plan, plan.job.data, rows)


def _of_trial(stored: Stored, arm: str) -> TrialScores:
    """Releases 0.1 and 0.2 kept only two of the metrics."""
    validation = {metric: stored.get(f"validation_{metric}") for metric in SCORES}
    test = {metric: stored.get(metric) for metric in SCORES}
    return TrialScores(
        arm=arm,
        seed=stored["seed"],
        error=stored.get("error"),
        parameters=stored["parameters"],
        seconds=stored["seconds"],
        validation={metric: score for metric, score in validation.items() if score is not None},
        test={metric: score for metric, score in test.items() if score is not None},
    )


def _of_point(stored: Stored, metric: str) -> Row:
    """A point with an error does not say how many of its draws failed, and has no score."""
    row = Row(
        arm=stored["model"],
        labels=stored["labels"],
        planned=stored["draws"],
        finished=0 if stored["error"] else stored["draws"],
        failed=stored["draws"] if stored["error"] else 0,
        error=stored["error"],
        score=stored[metric],
        lowest=stored["low"],
        highest=stored["high"],
        sd=stored.get("sd"),
        seconds=stored["seconds"],
    )
    return _with_difference(row, stored)


def _with_difference(row: Row, stored: Stored) -> Row:
    """Release 0.3 added the differences."""
    if stored.get("difference") is not None:
        row.difference = stored["difference"]
        row.difference_interval = (stored["difference_low"], stored["difference_high"])
    return row
