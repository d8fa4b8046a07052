"""A pool's shares as they stand, and how far they are from the precision that the user wants."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textcls_core.labelling.learner import Learned, Learner, share_names
from textcls_core.labelling.pool import Labels
from textcls_core.reports.checked import Checked
from textcls_core.reports.parts import Part
from textcls_core.reports.shares import Rows, labels_needed, margin_of


@dataclass(frozen=True)
class Estimate:
    rows: Rows
    whole: Part
    accuracy: float | None  # of the model, on the random sample

    @classmethod
    def of(cls, learner: Learner, labels: Labels, learned: Learned) -> Self:
        rows = learner.rows(labels, learned.p)
        accuracy = None if learned.chosen is None else Checked(rows, learned.chosen[rows.text]).accuracy
        no_raw_count = np.zeros(rows.y.shape, bool)
        return cls(rows, Part.corrected(share_names(labels), no_raw_count, rows), accuracy)

    @property
    def margin(self) -> float:
        """The widest among the shares."""
        return max(margin_of(one.share or 0, one.interval or [0, 1]) for one in self.whole.shares.values())

    def labels_needed(self, wanted: float) -> int:
        return labels_needed(self.rows, self.margin, wanted)
