"""A class's share of some rows. Rows whose label is known are counted, and the rest are estimated.

The estimate is the regression estimator of survey sampling, with p the model's probability and y the true 0 or 1:

    b     = cov(y, p) / var(p)                        on the random sample
    share = mean(y) + b · (mean of p over the rest − mean of p over the sample)

It stays right when the model is bad. If the model does not narrow the interval, the sample is simply counted,
with Wilson's interval. Four cases need more care:

- A sampled text may occur many times in the file. All its rows are then known. It was more likely to be drawn, so it
  weighs less in the estimate of the rest.
- The model may have been trained on some rows. It is right too often on those, so they are estimated apart.
- Uncertainty sampling may have picked some texts. The rest is then easier than the sample, so the interval is widened
  to hold an estimate that does not depend on the picking.
- A group may have fewer than ten sampled texts in a class, or outside it. It then takes b from the whole file.
"""

import math
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy import optimize, stats

from textcls_core.evaluation.intervals import wilson

FEWEST_OF_A_KIND = 5  # sampled texts with the class, and without it; with fewer, b cannot be trusted
_UNSEEN_ERROR = 0.75  # added to the squared residuals, since a small sample may happen to hold none of the mistakes
# People stop as soon as the interval is narrow, and in a small sample that is often luck. So this, divided by the
# sample's size, is added too. tests/labelling/test_stopping.py measures the coverage for someone who stops like that.
_EARLY_LUCK = 30


@dataclass(frozen=True)
class Rows:
    """An entry for each row of a file. A stratum is a part of the file that is estimated from its own sampled rows."""

    text: np.ndarray  # a number that the copies of a text share
    stratum: np.ndarray
    p: np.ndarray  # [rows, classes]
    y: np.ndarray  # [rows, classes]; NaN where the label is not known
    sampled: np.ndarray  # whether its text is in the random sample
    picked: np.ndarray  # whether a model picked it for labelling, from the rows that the sample stands for
    chance: np.ndarray  # that its text had of getting there

    @classmethod
    def of(
        cls,
        text: np.ndarray,
        stratum: np.ndarray,
        p: np.ndarray,
        y: np.ndarray,
        sampled: np.ndarray,
        picked: np.ndarray,
    ) -> Self:
        chance = np.ones(len(text))
        could_be_drawn = sampled | picked | np.isnan(y[:, 0])
        for one in np.unique(stratum[sampled]):
            inside = could_be_drawn & (stratum == one)
            chance[inside] = _chances(text[inside], len(np.unique(text[inside & sampled])))
        return cls(text, stratum, p, y, sampled, picked, chance)

    def where(self, wanted: np.ndarray) -> "Rows":
        return Rows(*(getattr(self, field.name)[wanted] for field in fields(self)))

    @property
    def unknown(self) -> np.ndarray:
        return np.isnan(self.y[:, 0])

    @property
    def sample_size(self) -> int:
        """In different texts."""
        return len(np.unique(self.text[self.sampled]))


def _chances(text: np.ndarray, drawn: int) -> np.ndarray:
    """A text is drawn if any of its copies is. Each row is taken to have the chance that gives `drawn` texts."""
    _, place, copies = np.unique(text, return_inverse=True, return_counts=True)
    of_a_row = optimize.brentq(lambda chance: (1 - (1 - chance) ** copies).sum() - drawn, 0, 1)
    return (1 - (1 - of_a_row) ** copies)[place]


@dataclass(frozen=True)
class _Sample:
    """The sampled texts, each once, for one class."""

    p: np.ndarray
    y: np.ndarray
    weight: np.ndarray  # the rows of the rest that each stands for
    size: float  # of an ordinary sample that would be as precise

    @classmethod
    def of(cls, rows: Rows, column: int) -> "_Sample | None":
        """A text that was sure to be drawn stands for no other."""
        drawn = np.flatnonzero(rows.sampled & (rows.chance < 1))
        if not len(drawn):
            return None
        _, first, copies = np.unique(rows.text[drawn], return_index=True, return_counts=True)
        texts = drawn[first]
        chance = rows.chance[texts]
        weight = copies * (1 - chance) / chance
        size = weight.sum() ** 2 / (weight**2 / (1 - chance)).sum()
        return cls(rows.p[texts, column], rows.y[texts, column], weight, size)

    def mean(self, values: np.ndarray) -> float:
        return float(np.average(values, weights=self.weight))

    @property
    def slope(self) -> float | None:
        hits = self.y.sum()
        spread = self.mean((self.p - self.mean(self.p)) ** 2)
        if min(hits, len(self.y) - hits) < FEWEST_OF_A_KIND or spread < 1e-12:
            return None
        return self.mean((self.p - self.mean(self.p)) * self.y) / spread

    def share_of(self, p_rest: np.ndarray, files_slope: float | None = None) -> tuple[float, list[float]]:
        """With its 95% interval. A group whose sample is too small to give b takes that of its whole file."""
        count = len(self.y)
        mean_p = self.mean(self.p)
        mean_y = self.mean(self.y)
        counted = wilson(mean_y * self.size, self.size)
        slope = self.slope
        hits = self.y.sum()
        if files_slope is not None and count > 1 and min(hits, count - hits) < 2 * FEWEST_OF_A_KIND:
            share = float(np.clip(mean_y + files_slope * (p_rest.mean() - mean_p), 0, 1))
            squares = count * self.mean((self.y - mean_y - files_slope * (self.p - mean_p)) ** 2) + _UNSEEN_ERROR
            margin = float(stats.t.ppf(0.975, count - 1) * np.sqrt(squares / (count - 1) / self.size))
            # So few texts may hide the model's mistakes, so the interval also holds that of the plain count.
            return share, [max(0.0, min(share - margin, counted[0])), min(1.0, max(share + margin, counted[1]))]
        if slope is None:
            return mean_y, counted
        share = float(np.clip(mean_y + slope * (p_rest.mean() - mean_p), 0, 1))
        residuals = self.y - mean_y - slope * (self.p - mean_p)
        variance = (count * self.mean(residuals**2) + _UNSEEN_ERROR + _EARLY_LUCK / count) / (count - 2)
        distance = (p_rest.mean() - mean_p) ** 2 / (count * self.mean((self.p - mean_p) ** 2))
        margin = float(stats.t.ppf(0.975, count - 2) * np.sqrt(variance * (1 / self.size + distance)))
        if 2 * margin >= counted[1] - counted[0]:  # the model tells too little to pay for estimating b
            return mean_y, counted
        return share, [max(0.0, share - margin), min(1.0, share + margin)]


def slope_of(rows: Rows, column: int) -> float | None:
    sample = _Sample.of(rows, column)
    return sample.slope if sample else None


def _share_of_unknown(rows: Rows, column: int, files_slope: float | None) -> tuple[float, list[float]]:
    """Of one stratum's unknown rows."""
    p = rows.p[:, column]
    y = rows.y[:, column]
    if not (sample := _Sample.of(rows, column)):
        return float(p[rows.unknown].mean()), [0.0, 1.0]
    share, (low, high) = sample.share_of(p[rows.unknown], files_slope)
    if not rows.picked.any():
        return share, [low, high]
    # The picking took the hard texts out of the rest but left them in the sample, so that estimate is biased. This one
    # is not: estimate the picked and the unknown rows together, and subtract what the picked ones are known to hold.
    both = rows.unknown | rows.picked
    together, ends = sample.share_of(p[both], files_slope)
    fair = (np.array([together, *ends]) * both.sum() - y[rows.picked].sum()) / rows.unknown.sum()
    # When few rows are unknown it is too noisy to stand alone, and may even lie outside 0 to 1.
    return float(np.clip(fair[0], low, high)), [max(0.0, min(low, fair[1])), min(1.0, max(high, fair[2]))]


def corrected_share(rows: Rows, column: int, files_slope: float | None = None) -> tuple[float, list[float]]:
    """With its 95% interval. The strata's margins add as independent errors do. With no row unknown, it is exact."""
    total = float(np.nansum(rows.y[:, column]))
    below = 0.0
    above = 0.0
    for one in np.unique(rows.stratum[rows.unknown]):
        stratum = rows.where(rows.stratum == one)
        rest = int(stratum.unknown.sum())
        (share, (low, high)) = _share_of_unknown(stratum, column, files_slope)
        # Rows come whole, which matters when they are few.
        low = math.floor(rest * low) / rest
        high = math.ceil(rest * high) / rest
        total += rest * share
        below = np.hypot(below, rest * (share - low))
        above = np.hypot(above, rest * (high - share))
    count = len(rows.text)
    return total / count, [max(0.0, float(total - below) / count), min(1.0, float(total + above) / count)]


def margin_of(share: float, interval: list[float]) -> float:
    """Return the distance to the interval's farther end. A share of 0% that may be 20% is not known to ±10."""
    return max(share - interval[0], interval[1] - share)


def labels_needed(rows: Rows, margin: float, wanted: float) -> int:
    """About how many more texts of the random order must be labelled, to narrow a `margin` to the `wanted` one."""
    labelled = rows.sample_size
    left = len(np.unique(rows.text[rows.unknown]))
    if margin <= wanted or not labelled or not left:
        return 0
    whole = labelled + left  # a margin's square goes as 1 / labelled − 1 / whole
    return math.ceil(1 / (1 / whole + (wanted / margin) ** 2 * (1 / labelled - 1 / whole)) - labelled)
