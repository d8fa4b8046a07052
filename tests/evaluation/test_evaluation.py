"""Scores, intervals, calibration, comparisons and verdicts."""

import numpy as np
import pandas as pd
import pytest
import torch
from samples import planted, trained
from scipy import stats
from sklearn import metrics

from textcls_core import TextClsError
from textcls_core.data.splits import text_hash
from textcls_core.evaluation import calibration, mistakes
from textcls_core.evaluation.comparison import Comparison
from textcls_core.evaluation.evaluation import Evaluation, with_texts
from textcls_core.evaluation.intervals import score_intervals
from textcls_core.training.objectives import SingleLabel
from textcls_core.training.scores import Scores


def evaluation(true, predicted, confidence=0.9, prefix=""):
    rows = {"text_hash": [f"{prefix}{n}" for n in range(len(true))], "label": list(true), "predicted": list(predicted)}
    return Evaluation(["a", "b"], pd.DataFrame(rows).assign(confidence=confidence))


def test_scores_equal_scikit_learns_and_intervals_scipys():
    random = np.random.default_rng(0)
    true, predicted = random.integers(4, size=300), random.integers(3, size=300)
    scores = Scores.of(true, predicted, 5)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        true, predicted, average="macro", zero_division=0
    )
    assert list(scores.summary().values()) == pytest.approx(
        [metrics.accuracy_score(true, predicted), precision, recall, f1, 300]
    )
    intervals = score_intervals(scores)
    assert intervals["accuracy"] == pytest.approx(
        stats.binomtest(int((true == predicted).sum()), 300).proportion_ci(method="wilson")
    )
    theirs = stats.bootstrap(
        (true, predicted),
        lambda t, p: Scores.of(t, p, 5).macro_f1,
        paired=True,
        n_resamples=1000,
        method="percentile",
        rng=random,
    )
    assert intervals["macro_f1"] == pytest.approx(theirs.confidence_interval, abs=0.008)


def test_unknown_labels_are_named_and_count_as_mistakes():
    result = evaluation("abc", "abb")
    assert result.scores.confusion.tolist() == [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
    assert "'c'" in result.notes()[0]
    assert result.most_confused().values.tolist() == [["c", "b", 1, 1.0]]
    assert evaluation("ab", "ab", [0.9, 0.9]).most_confused().empty


def test_calibration_and_coverage():
    rows = evaluation("a" * 10, "aaaaaaabab", [0.95] * 6 + [0.64, 0.62, 0.66, 0.68]).answered
    assert calibration.calibration_error(rows) == pytest.approx(0.6 * 0.05 + 0.4 * 0.15)
    assert calibration.coverage(rows).iloc[10].tolist() == pytest.approx([0.1, 8 / 9, 0.64])
    assert calibration.above(rows, 0.9) == (0.6, 1)


def test_the_temperature_undoes_overconfidence():
    logits = torch.randn(4000, 3, generator=torch.Generator().manual_seed(0))
    labels = torch.multinomial(logits.softmax(1), 1, generator=torch.Generator().manual_seed(1))[:, 0].numpy()
    assert SingleLabel(logits.shape[1]).fit_temperature(3 * logits, labels) == pytest.approx(3, rel=0.1)


def test_the_paired_test():
    first, second = evaluation("a" * 100, "a" * 98 + "bb"), evaluation("a" * 100, "b" * 12 + "a" * 88)
    result = Comparison(first, second)
    assert result.p_value == pytest.approx(2 * (1 + 14 + 91) / 2**14)
    assert 0 < result.interval[0] < result.difference == 0.1 < result.interval[1]
    assert Comparison(second, first).verdict("B", "A").startswith("A is better than B")
    assert result.confusion_difference().tolist() == [[10, -10], [0, 0]] and len(result.disagreements()) == 14
    assert Comparison(first, evaluation("a" * 100, "bbb" + "a" * 97)).outcome() == "neither"
    with pytest.raises(TextClsError, match="different texts"):
        Comparison(first, evaluation("a" * 100, "a" * 100, prefix="x")).outcome()


def test_slices_label_errors_and_relabelling():
    texts, labels = planted(60, seed=5)
    labels[0] = "bad"
    model = trained("svm")
    rows = with_texts(model.evaluate(texts, labels).answered, texts)
    assert mistakes.confident_mistakes(rows)["text"].tolist() == texts[:1]
    assert (
        mistakes.by_length(rows)["texts"].sum() == mistakes.by_unknown_words(rows, model.trained_)["texts"].sum() == 60
    )
    assert mistakes.containing(rows, "LOVELY").sum() == sum("lovely" in text for text in texts)
    assert not mistakes.containing(rows, ".*").any()
    corpus = pd.DataFrame({"text": ["x", "y", "z"], "label": ["a", "b", "c"], "split": "test"})
    assert mistakes.relabelled(corpus, {text_hash("x"): "b"}, {"c": "a"})["label"].tolist() == ["b", "b", "a"]


@pytest.mark.parametrize("name", ["cgga", "svm"])
def test_the_map_puts_a_class_together(name):
    texts, labels = planted(60, seed=5)
    points = mistakes.text_map(
        with_texts(trained(name).evaluate(texts, labels).answered, texts), trained(name).trained_
    )
    assert metrics.silhouette_score(points[["x", "y"]], points["label"]) > (0.3 if name == "cgga" else 0)
