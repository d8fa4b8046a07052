"""A claim's difference, and its 95% interval over seeds and texts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from textcls_core.evaluation.luck import Luck
from textcls_core.experiments.studies.design import TIME, Claim
from textcls_core.experiments.studies.measuring import Measurements


def _difference(claim: Claim, values: Mapping[str, Any]) -> Any:
    def side(parts: Sequence[Any]) -> Any:
        if claim.spread:
            return np.mean([np.std([values[arm] for arm in group], axis=0, ddof=1) for group in parts], axis=0)
        return np.mean([values[arm] for arm in parts], axis=0)

    plus, minus = side(claim.plus), side(claim.minus)
    return (plus - minus) / plus if claim.metric == TIME else plus - minus


def _by_seed(claim: Claim, values: Mapping[str, Any]) -> np.ndarray:
    """Each seed's difference. These are jackknife pseudo-values, so that they serve a ratio or a spread too."""
    seeds = len(next(iter(values.values())))
    of_all = _difference(claim, {arm: some.mean(axis=0) for arm, some in values.items()})
    of_others = _difference(claim, {arm: (some.sum(axis=0) - some) / (seeds - 1) for arm, some in values.items()})
    return seeds * of_all - (seeds - 1) * of_others


def luck_of(claim: Claim, measured: Measurements, folds: int = 0) -> Luck:
    arms = {name: measured[name][claim.metric] for name in claim.arms}
    differences_S = _by_seed(claim, {name: arm.by_seed for name, arm in arms.items()})
    if claim.metric == TIME:
        return Luck(0, float(differences_S.var(ddof=1)))
    if folds:
        return Luck.on_folds(differences_S, folds)
    return Luck.on_shared_texts(differences_S, _by_seed(claim, {name: arm.redrawn for name, arm in arms.items()}))


def judge(claim: Claim, measured: Measurements, folds: int = 0) -> dict[str, Any]:
    by_seed = {name: measured[name][claim.metric].by_seed for name in claim.arms}
    seeds, luck = len(by_seed[claim.arms[0]]), luck_of(claim, measured, folds)
    difference = float(_difference(claim, {name: values.mean() for name, values in by_seed.items()}))
    low, high = round(difference - luck.margin(seeds), 5), round(difference + luck.margin(seeds), 5)
    return {
        "claim": claim.text,
        "metric": claim.metric,
        "paper": claim.paper,
        "measured": round(difference, 5),
        "interval": [low, high],
        "freedom": round(luck.freedom(seeds), 2),
    }
