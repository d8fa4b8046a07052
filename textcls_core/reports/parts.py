"""The shares of the classes in a file or in one group of its rows, and which groups really differ from the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import stats

from textcls_core.evaluation.behaviour.checking import side_of
from textcls_core.reports.shares import Rows, corrected_share, slope_of

FEWEST_IN_A_GROUP = 10  # checked texts. With fewer, a group gets no figure


def has_enough(rows: Rows) -> bool:
    return rows.sample_size >= FEWEST_IN_A_GROUP or not rows.unknown.any()


@dataclass(frozen=True)
class Share:
    counted: float  # of the model's answers
    share: float | None  # None: these rows have too few checked texts
    interval: list[float] | None  # None also where no text at all was checked


@dataclass(frozen=True)
class Part:
    rows: int
    checked: int  # different texts of the random sample
    shares: dict[str, Share]

    @classmethod
    def raw(cls, classes: Sequence[str], chosen: np.ndarray) -> Self:
        counted = chosen.mean(axis=0).tolist()
        return cls(len(chosen), 0, {name: Share(one, one, None) for name, one in zip(classes, counted, strict=True)})

    @classmethod
    def corrected(
        cls, classes: Sequence[str], chosen: np.ndarray, rows: Rows, slopes: Sequence[float | None] = ()
    ) -> Self:
        shares = {
            name: Share(
                float(chosen[:, column].mean()), *corrected_share(rows, column, slopes[column] if slopes else None)
            )
            for column, name in enumerate(classes)
        }
        return cls(len(chosen), rows.sample_size, shares)

    @classmethod
    def of_groups(cls, classes: Sequence[str], chosen: np.ndarray, rows: Rows, group: np.ndarray) -> dict[str, Self]:
        """Each is corrected by its own checked texts, since the model may err quite differently in another."""
        slopes = [slope_of(rows, column) for column in range(len(classes))]
        parts = {}
        for name in sorted(set(group)):
            own = rows.where(group == name)
            part = cls.corrected(classes, chosen[group == name], own, slopes)
            parts[name] = (
                part
                if has_enough(own)
                else replace(part, shares={label: Share(one.counted, None, None) for label, one in part.shares.items()})
            )
        return parts

    @property
    def has_intervals(self) -> bool:
        return all(share.interval for share in self.shares.values())


_Z = 1.96
_LEVEL = 0.05


@dataclass(frozen=True)
class Difference:
    group: str
    label: str
    share: float
    elsewhere: float  # the share in the other rows


def differences(whole: Part, groups: Mapping[str, Part]) -> list[Difference]:
    """The clearest first. Each is tested so strictly that any false one among them all has a chance of about 5%.

    Even with every label known, a group of few rows differs by chance, so its size counts too.
    """
    measured = {name: part for name, part in groups.items() if part.has_intervals and part.rows < whole.rows}
    labels = list(whole.shares)
    if len(labels) == 2 and np.isclose(sum(one.counted for one in whole.shares.values()), 1):
        labels = [min(labels, key=lambda label: (side_of(label) != "negative", whole.shares[label].counted))]
    found = []
    for name, part in measured.items():
        for label in labels:
            own = part.shares[label]
            overall = whole.shares[label]
            others = whole.rows - part.rows
            assert own.interval and overall.interval and own.share is not None and overall.share is not None
            elsewhere = float(np.clip((overall.share * whole.rows - own.share * part.rows) / others, 0, 1))
            own_margin = own.share - own.interval[0] if own.share > elsewhere else own.interval[1] - own.share
            variance = (own_margin / _Z) ** 2 + (np.ptp(overall.interval) / 2 / _Z) ** 2 * whole.rows / others
            variance += overall.share * (1 - overall.share) * (1 / part.rows + 1 / others)
            z = abs(own.share - elsewhere) / np.sqrt(variance + 1e-12)
            if 2 * stats.norm.sf(z) * len(measured) * len(labels) < _LEVEL:  # Bonferroni's correction
                found.append((z, Difference(name, label, own.share, elsewhere)))
    return [difference for _, difference in sorted(found, key=lambda pair: -pair[0])]
