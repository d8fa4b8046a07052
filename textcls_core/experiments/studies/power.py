"""How many seeds a study needs, from a pilot. The number is fixed before the real trials, whatever they then show."""

from collections.abc import Mapping, Sequence
from typing import Any

from textcls_core.evaluation.luck import Luck
from textcls_core.experiments.studies.design import Claim
from textcls_core.experiments.studies.findings import band

FEWEST_SEEDS, MOST_SEEDS = 3, 40
_NEAR_THE_LIMIT = 1.15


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
