"""A study's verdicts."""

import numpy as np
import pytest
from samples import as_long
from scipy import stats

from textcls_core.experiments.studies.catalogue import STUDIES
from textcls_core.experiments.studies.claims import Measured, judge, measure, seconds_to_converge
from textcls_core.experiments.studies.design import Claim
from textcls_core.experiments.studies.results import (
    claim_rows,
    finding,
    holm,
    in_words,
    measured_corpora,
    p_value,
    shipped_result,
    with_findings,
)
from textcls_core.experiments.trials import Trial
from textcls_core.system.progress import Epoch


def trial(predicted, history=()):
    return Trial.model_construct(predicted=predicted, history=list(history))


def epoch(accuracy, cpu_seconds):
    return Epoch(1, 0, 0, accuracy, 0, 0, cpu_seconds)


def trials(*accuracies, texts=1000):
    """Trials that are right on the first so many texts."""
    return [trial([0] * round(texts * a) + [1] * (texts - round(texts * a))) for a in accuracies]


@pytest.mark.parametrize(
    ("first", "second", "texts", "verdict"),
    [
        ((0.90, 0.91, 0.90), (0.80, 0.81, 0.80), 1000, "holds"),
        ((0.80, 0.81, 0.80), (0.90, 0.91, 0.90), 1000, "reversed"),
        ((0.95, 0.78, 0.92), (0.80, 0.85, 0.80), 1000, "open"),  # the seeds disagree
        ((0.9, 0.9, 0.9), (0.8, 0.8, 0.8), 10, "open"),  # the seeds agree, but on one text of ten
    ],
)
def test_a_verdict_covers_seeds_and_texts(first, second, texts, verdict):
    measured = measure(np.zeros(texts, int), {"A": trials(*first, texts=texts), "B": trials(*second, texts=texts)})
    found = judge(Claim("A > B", ("A",), ("B",), "accuracy"), measured)
    assert finding(found) == verdict and found["measured"] == pytest.approx(np.mean(first) - np.mean(second), abs=1e-4)


def claim_of(metric="accuracy"):
    return Claim("A > B", ("A",), ("B",), metric)


def of_seeds(metric, **arms):
    return {name: {metric: Measured(np.array(values, float))} for name, values in arms.items()}


def test_time_is_a_share_saved_and_its_seeds_are_paired():
    seconds = {"A": [10.0, 20, 40], "B": [5.0, 10, 20]}
    arms = {name: [trial([0, 0], [epoch(1, one)]) for one in some] for name, some in seconds.items()}
    found = judge(claim_of("seconds_to_converge"), measure(np.zeros(2, int), arms))
    assert found["measured"] == 0.5 and found["interval"] == pytest.approx([0.5, 0.5])
    assert seconds_to_converge([epoch(a, 2) for a in (0.5, 0.895, 0.9)]) == 4


def test_on_folds_the_interval_is_the_corrected_t_interval():
    first, second = np.random.default_rng(0).normal(0.9, 0.01, (2, 10))
    found = judge(claim_of(), of_seeds("accuracy", A=first, B=second), folds=5)
    error = np.sqrt((1 / 10 + 1 / 4) * np.var(first - second, ddof=1))
    assert found["interval"] == pytest.approx(stats.t.interval(0.95, 9, np.mean(first - second), error), abs=1e-5)


@pytest.mark.parametrize(("seeds", "of_seed", "of_text"), [as_long(3, 0, 0.1), (5, 0.02, 0.1), as_long(5, 0.005, 0)])
def test_the_interval_covers_the_true_difference(seeds, of_seed, of_text):
    """Each arm finds some texts harder than the other does, and has luckier seeds. The true difference is 0.02."""
    random, texts, covered = np.random.default_rng(0), 400, []
    for _ in range(300):
        shared = random.uniform(-0.1, 0.1, texts) + random.normal(0, 0.01, (seeds, 1))
        arms = {}
        for name, mean in (("A", 0.62), ("B", 0.6)):
            chance = mean + shared + of_text * random.choice([-2, 2], texts) + random.normal(0, of_seed, (seeds, 1))
            arms[name] = [trial(wrong.astype(int)) for wrong in random.random(chance.shape) > chance]
        low, high = judge(claim_of(), measure(np.zeros(texts, int), arms, repeats=100))["interval"]
        covered.append(low <= 0.02 <= high)
    assert 0.93 <= np.mean(covered) < 1


def found(low, high, metric="accuracy"):
    return {"metric": metric, "measured": (low + high) / 2, "interval": [low, high], "freedom": 8}


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (found(0.01, 0.03), "holds"),
        (found(0.001, 0.009), "holds, by less than a point"),
        (found(-0.03, -0.001), "reversed"),
        (found(-0.009, 0.004), "negligible"),
        (found(-0.004, 0.011), "open"),
        (found(-0.05, 0.08, "seconds_to_converge"), "negligible"),
    ],
)
def test_a_finding_is_the_first_rule_that_fits(claim, words):
    (one,) = with_findings([claim], [0.005])
    assert in_words(one) == words and one["survives_holm"] == (words not in ("open", "negligible"))
    assert one["paper_inside"] == (claim["interval"][0] <= 0.005 <= claim["interval"][1])


def test_holms_correction():
    assert holm([0.04, 0.001, 0.02, 0.016]) == [True] * 4
    assert holm([0.04, 0.001, 0.03, 0.02]) == [False, True, False, False]
    assert p_value(found(1e-9, 0.02)) == pytest.approx(0.05) and p_value(found(-0.002, 0.002)) == 1
    barely = with_findings([found(0.0001, 0.02), found(-0.02, 0.02)], [None, None])[0]
    assert (barely["finding"], barely["survives_holm"], barely["paper_inside"]) == ("holds", False, None)


def test_no_shipped_claim_whose_interval_includes_zero_survives_holm():
    results = [shipped_result(name, corpus) for name in STUDIES for corpus in measured_corpora(name)]
    answers = {True: set(), False: set()}
    for header, *rows in map(claim_rows, results):
        for row in (dict(zip(header, row, strict=True)) for row in rows):
            answers[row["95% interval, from"] < 0 < row["95% interval, to"]].add(row["Survives Holm"])
    assert answers[True] == {""} and {"yes", "no"} <= answers[False]
