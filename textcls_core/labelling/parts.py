"""The shares of the classes in a file, or in one group of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textcls_core.labelling.shares import Rows, corrected_share

FEWEST_IN_A_GROUP = 10  # checked texts. With fewer, a group gets no figure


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
    def corrected(cls, classes: Sequence[str], chosen: np.ndarray, rows: Rows, fewest: int = 0) -> Self:
        """From these rows' own checked texts alone. The model may err quite differently in other groups."""
        has_enough = rows.sample_size >= fewest or not rows.unknown.any()
        shares = {
            name: Share(
                float(chosen[:, column].mean()), *(corrected_share(rows, column) if has_enough else (None, None))
            )
            for column, name in enumerate(classes)
        }
        return cls(len(chosen), rows.sample_size, shares)

    @property
    def has_intervals(self) -> bool:
        return all(share.interval for share in self.shares.values())
