"""A claim's 95% interval, covering both the luck of the seeds and the luck of the test texts.

The arms share their seeds and their test texts, so the claim's difference is taken seed by seed and text by text.
Over n seeds its variance is `of_texts + of_a_seed / n`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from textcls_core.experiments.studies.design import TIME, Claim
from textcls_core.experiments.studies.measuring import Measurements


@dataclass(frozen=True)
class Luck:
    """The two variances of a difference. More seeds shrink only the second."""

    of_texts: float
    of_a_seed: float
    from_seeds_alone: bool = False  # both were estimated from the spread of the seeds, as in cross-validation

    def variance(self, seeds: int) -> float:
        return self.of_texts + self.of_a_seed / seeds

    def freedom(self, seeds: int) -> float:
        """Satterthwaite's: the texts are many, so their part is taken as known."""
        if self.from_seeds_alone or not self.of_a_seed:
            return seeds - 1
        return (seeds - 1) * (self.variance(seeds) * seeds / self.of_a_seed) ** 2

    def margin(self, seeds: int) -> float:
        """Half the width of the 95% interval."""
        return float(stats.t.ppf(0.975, self.freedom(seeds)) * np.sqrt(self.variance(seeds)))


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
    of_a_seed = float(differences_S.var(ddof=1))
    if claim.metric == TIME:
        return Luck(0, of_a_seed)
    if folds:  # the training sets overlap: the correction of Nadeau and Bengio (2003)
        return Luck(of_a_seed / (folds - 1), of_a_seed, from_seeds_alone=True)
    moves_SR = _by_seed(claim, {name: arm.redrawn for name, arm in arms.items()}) - differences_S[:, None]
    # Seeds disagree on single texts. That shows in both variances and must count once. It is also the least that
    # the seeds' variance can be, however well a few of them happen to agree.
    of_both = float(moves_SR.var(axis=0, ddof=1).mean())
    of_texts = float(moves_SR.mean(axis=0).var()) - of_both / len(differences_S)
    return Luck(max(0, of_texts), max(of_a_seed, of_both))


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
