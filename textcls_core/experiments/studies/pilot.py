"""What is settled before a study's real trials, whatever they then show.

Every arm gets the same small search on validation: three rates, then more epochs for as long as they help.
A pilot then shows how many seeds the claims need.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from textcls_core.evaluation.luck import Luck
from textcls_core.experiments.studies.design import MOST_DOUBLINGS, Claim
from textcls_core.experiments.studies.findings import band
from textcls_core.experiments.trials import Trial
from textcls_core.job import Job

RunTrials = Callable[[Sequence[Job]], list[Trial]]

GAIN = 0.005  # of validation accuracy, for which twice the epochs are worth it
FEWEST_SEEDS, MOST_SEEDS = 3, 40
_NEAR_THE_LIMIT = 1.15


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


def seeds_needed(luck: Luck, margin: float) -> int:
    """For an interval of ±`margin`. Where the texts forbid that, for one nearly as narrow as they allow."""
    if luck.margin(MOST_SEEDS) > margin:
        margin = _NEAR_THE_LIMIT * luck.margin(MOST_SEEDS)
    return next(seeds for seeds in range(FEWEST_SEEDS, MOST_SEEDS + 1) if luck.margin(seeds) <= margin)


def plan_seeds(
    claims: Sequence[tuple[Claim, Luck]], seconds: Mapping[str, float], seconds_left: float, folds: int = 0
) -> tuple[int, list[dict[str, Any]]]:
    """The study's seeds, and what each claim needs and can expect. `seconds` are those of one trial of each arm."""
    needs = [seeds_needed(luck, band(claim.metric) / 2) for claim, luck in claims]
    per_seed = sum(seconds[arm] for arm in {arm for claim, _ in claims for arm in claim.arms})
    affordable = int(seconds_left / max(per_seed, 1))
    seeds = max(FEWEST_SEEDS, min(max(needs), affordable))
    if folds:  # whole rounds
        seeds = folds * max(1, min(-(-seeds // folds), affordable // folds))
    rows = [
        {"claim": claim.text, "seeds_needed": need, "margin": round(luck.margin(seeds), 5)}
        for (claim, luck), need in zip(claims, needs, strict=True)
    ]
    return seeds, rows
