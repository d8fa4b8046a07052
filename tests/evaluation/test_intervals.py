"""The paired interval: its values, its coverage, and its agreement with the verdict."""

import functools
import itertools

import numpy as np
import pandas as pd
import pytest
from samples import as_long
from scipy import optimize, stats

from textcls_core.evaluation.comparison import Comparison
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.evaluation.intervals import mean_interval, tango


@functools.cache
def compared(wins, losses, total):
    def wrong_on(rows):
        predicted = np.where(np.isin(np.arange(total), rows), "b", "a")
        table = {"text_hash": np.arange(total).astype(str), "label": "a", "predicted": predicted, "confidence": 0.9}
        return Evaluation(["a", "b"], pd.DataFrame(table))

    return Comparison(wrong_on(range(wins, wins + losses)), wrong_on(range(wins)))


@pytest.mark.parametrize(("wins", "losses", "total"), [(12, 2, 100), (3, 9, 40), (150, 86, 1600)])
def test_each_end_of_tangos_interval_is_where_the_score_test_rejects(wins, losses, total):
    """Here the likeliest chances are found by search, instead of by the formula."""
    counts = np.array([wins, losses, total - wins - losses])
    for end in tango(wins, losses, total):

        def surprise(loss, end=end):
            return -counts @ np.log([loss + end, loss, 1 - 2 * loss - end])

        loss = optimize.minimize_scalar(surprise, bounds=(max(0, -end), (1 - end) / 2), options={"xatol": 1e-10}).x
        standard_error = np.sqrt(total * (2 * loss + end - end**2))
        assert (abs(wins - losses - total * end) - 0.5) / standard_error == pytest.approx(1.959964, rel=1e-4)


def test_tangos_interval_at_the_extremes():
    """With no disagreement, or nothing else, it comes down to Wilson's corrected interval for a share."""
    reach = stats.binomtest(0, 200).proportion_ci(method="wilsoncc").high
    assert tango(0, 0, 200) == pytest.approx([-reach, reach])
    assert tango(200, 0, 200)[1] == 1 and tango(0, 200, 200)[0] == -1
    assert 1 - 2 * reach < tango(200, 0, 200)[0] < 1


@pytest.mark.parametrize(
    ("win", "loss"),
    [
        (0.005, 0),
        (0.01, 0),
        (0.02, 0),
        (0.02, 0.005),
        (0.01, 0.01),
        (0.05, 0),
        as_long(0.06, 0.01),
        as_long(0.01, 0.1),
        as_long(0.05, 0.04),
    ],
)
def test_the_interval_covers_the_true_difference_at_200_texts(win, loss):
    draws = np.random.default_rng(0).multinomial(200, [win, loss, 1 - win - loss], 4000)
    outcomes, counts = np.unique(draws, axis=0, return_counts=True)
    low, high = np.array([compared(wins, losses, 200).interval for wins, losses, _ in outcomes.tolist()]).T
    assert np.average((low <= win - loss) & (win - loss <= high), weights=counts) >= 0.93


def test_the_interval_leaves_out_zero_exactly_when_there_is_a_verdict():
    for wins, losses in itertools.product(range(16), repeat=2):
        result = compared(wins, losses, 200)
        low, high = result.interval
        assert result.outcome() == ("first" if low > 0 else "second" if high < 0 else "neither")
        assert low < result.difference < high
    assert "A leads B by 2.0 points (95% interval -0.4 to 5.4; p = 0.125)" in compared(0, 4, 200).verdict("B", "A")


def test_the_interval_of_a_mean():
    values = np.random.default_rng(0).normal(size=400)
    assert mean_interval(values) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(), abs=0.01)
    assert mean_interval([0.3]) == [0.3, 0.3]
