"""Which groups really differ from the rest of their file."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import stats

from textcls_core.evaluation.behaviour.checking import side_of
from textcls_core.labelling.parts import Part

_Z, _LEVEL = 1.96, 0.05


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
            own, overall, others = part.shares[label], whole.shares[label], whole.rows - part.rows
            assert own.interval and overall.interval and own.share is not None and overall.share is not None
            elsewhere = float(np.clip((overall.share * whole.rows - own.share * part.rows) / others, 0, 1))
            own_margin = own.share - own.interval[0] if own.share > elsewhere else own.interval[1] - own.share
            variance = (own_margin / _Z) ** 2 + (np.ptp(overall.interval) / 2 / _Z) ** 2 * whole.rows / others
            variance += overall.share * (1 - overall.share) * (1 / part.rows + 1 / others)
            z = abs(own.share - elsewhere) / np.sqrt(variance + 1e-12)
            if 2 * stats.norm.sf(z) * len(measured) * len(labels) < _LEVEL:  # Bonferroni's correction
                found.append((z, Difference(name, label, own.share, elsewhere)))
    return [difference for _, difference in sorted(found, key=lambda pair: -pair[0])]
