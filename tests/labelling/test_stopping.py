"""The interval of someone who stops labelling as soon as the page says that it is precise enough."""

import numpy as np
import pytest

from textcls_core.labelling.learner import Estimate
from textcls_core.reports.parts import FEWEST_IN_A_GROUP, Part
from textcls_core.reports.shares import Rows

ROWS = 1000


def estimate_after(count, p, y):
    texts = np.arange(ROWS)
    sampled = texts < count
    known = np.where(sampled, y, np.nan)
    chance = np.full(ROWS, count / ROWS)
    rows = Rows(texts, np.zeros(ROWS), p[:, None], known[:, None], sampled, np.zeros(ROWS, bool), chance)
    return Estimate(rows, Part.corrected(["x"], p[:, None] > 0.5, rows), None)


def coverage(share, missed, false_alarms, wanted, draws):
    """The model misses some texts of the class, and takes some others for it."""
    random = np.random.default_rng(0)
    covered = []
    for _ in range(draws):
        y = random.permutation(np.arange(ROWS) < share * ROWS)
        guess = random.random(ROWS) < np.where(y, 1 - missed, false_alarms)
        p = 0.05 + 0.8 * guess + 0.1 * random.random(ROWS)
        estimates = (estimate_after(count, p, y) for count in range(FEWEST_IN_A_GROUP, ROWS))
        last = next(estimate for estimate in estimates if not estimate.labels_needed(wanted))
        low, high = last.whole.shares["x"].interval
        covered.append(low <= share <= high)
    return np.mean(covered)


def test_no_hit_in_a_small_sample_is_not_precise_enough():
    estimate = estimate_after(17, np.zeros(ROWS), np.zeros(ROWS))
    assert estimate.margin == estimate.whole.shares["x"].interval[1] > 0.15 and estimate.labels_needed(0.1)


def test_stopping_at_ten_points_keeps_the_coverage():
    assert coverage(0.23, 0.02, 0.2, wanted=0.1, draws=200) >= 0.93


@pytest.mark.long
@pytest.mark.parametrize(
    ("share", "missed", "false_alarms", "wanted"),
    [
        (0.23, 0.02, 0.2, 0.1),
        (0.3, 0.02, 0.2, 0.1),
        (0.5, 0.3, 0.02, 0.1),
        (0.23, 0.2, 0.2, 0.1),
        (0.23, 0.5, 0.5, 0.1),
        (0.23, 0.02, 0.2, 0.05),
    ],
)
def test_stopping_keeps_the_coverage_with_other_models(share, missed, false_alarms, wanted):
    assert coverage(share, missed, false_alarms, wanted, draws=1000) >= 0.93
