"""The same small search for every arm, on validation: three rates, then more epochs for as long as they help."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from textcls_core.experiments.job import Job
from textcls_core.experiments.studies.design import MOST_DOUBLINGS
from textcls_core.experiments.trials import Trial

RunTrials = Callable[[Sequence[Job]], list[Trial]]

GAIN = 0.005  # of validation accuracy, for which twice the epochs are worth it


def changed(job: Job, options: Mapping[str, Any]) -> Job:
    return job.model_copy(update={"options": job.options | dict(options)})


def _candidates(job: Job, rates: Sequence[float]) -> list[dict[str, Any]]:
    options = job.resolved().model_dump()
    if "epochs" in options:
        return [{"learning_rate": rate, "epochs": options["epochs"]} for rate in rates]
    if "c" in options:
        return [{"c": options["c"] * times} for times in (0.25, 1, 4)]
    return [{"neighbours": count} for count in (10, 25, 60)]


def search(
    jobs: Mapping[str, Job], rates: Sequence[float], run: RunTrials, doublings: int = MOST_DOUBLINGS
) -> dict[str, dict[str, Any]]:
    """By arm: the `options` chosen, and all that was `tried`, each with its validation accuracy and seconds."""
    found: dict[str, dict[str, Any]] = {name: {"tried": []} for name in jobs}
    best = dict.fromkeys(jobs, -1.0)

    def attempt(candidates: Sequence[tuple[str, dict[str, Any]]], gain: float) -> list[str]:
        """The arms that improved."""
        improved, trials = [], run([changed(jobs[name], options) for name, options in candidates])
        for (name, options), trial in zip(candidates, trials, strict=True):
            outcome = {"validation": round(trial.validation.accuracy, 4), "seconds": trial.seconds}
            found[name]["tried"].append(options | outcome)
            if trial.validation.accuracy > best[name] + gain:
                best[name], found[name]["options"] = trial.validation.accuracy, options
                improved.append(name)
        return improved

    attempt([(name, options) for name, job in jobs.items() for options in _candidates(job, rates)], 0)
    improving = [name for name in jobs if "epochs" in found[name]["options"]]
    for _ in range(doublings):
        chosen = {name: found[name]["options"] for name in improving}
        improving = attempt([(name, one | {"epochs": 2 * one["epochs"]}) for name, one in chosen.items()], GAIN)
    return found
