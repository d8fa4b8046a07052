"""The shares of the classes in a file, or in one group of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textcls_core.labelling.shares import Rows, corrected_share, slope_of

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
        slopes, parts = [slope_of(rows, column) for column in range(len(classes))], {}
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
