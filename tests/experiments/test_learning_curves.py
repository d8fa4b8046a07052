"""Accuracy against the number of labels."""

import pytest
from samples import planted_csv

from textcls_core import TextClsError, learning_curve, load_corpus
from textcls_core.experiments.plan import ALL, curve, with_labels
from textcls_core.experiments.table import curve_records, run, so_far
from textcls_core.job import Job
from textcls_core.system.progress import Stopped


def test_draws_are_nested_balanced_and_tested_on_the_same_texts(corpus):
    whole = corpus("zh-reviews")
    small, large, other, everything = (with_labels(whole, *draw) for draw in [(50, 0), (200, 0), (200, 1), (ALL, 0)])
    assert set(small.train.text) < set(large.train.text) < set(everything.train.text) == set(whole.train.text)
    assert len(large.train) == 200 and len(set(large.train.text) & set(other.train.text)) < 20
    assert abs(small.train.label.value_counts() / 50 - whole.train.label.value_counts(normalize=True)).max() < 0.03
    assert small.validation.empty and len(small.test) == 1000 and set(small.test.text) < set(whole.test.text)
    assert small.test.equals(other.test) and small.test.equals(everything.test)


def test_accuracy_grows_with_the_labels_past_the_quick_presets_sample(corpus, home):
    table = learning_curve("svm", corpus("zh-reviews"), sizes=[1000, 50], seeds=2, preset="quick")
    assert list(table.labels) == [50, 1000] and list(table.draws) == [2, 2]
    assert table.low[0] < table.accuracy[0] < table.high[0] < table.low[1]


def test_the_command_gives_a_table_and_a_size_past_the_corpus_is_all(textcls, tmp_path, home):
    arguments = ["compare", "svm", "knn", "--data", planted_csv(tmp_path / "a.csv"), "--curve"]
    points = textcls(*arguments, "--json", "--out", tmp_path / "curve.md").json
    assert [(one["model"], one["labels"]) for one in points] == [("svm", 50), ("knn", 50), ("svm", 112), ("knn", 112)]
    assert (tmp_path / "curve.md").read_text(encoding="utf-8").startswith("| model | 50 labels | 112 labels |")
    assert "such as 50,200" in textcls(*arguments, "--sizes", "many").refusal
    assert "at least 4" in textcls(*arguments, "--sizes", "-5").refusal
    assert "no train_size" in textcls(*arguments, "svm:train_size=10").refusal
    assert "no checkpoint" in textcls(*arguments, "en-reviews/svm").refusal
    assert "needs --data" in textcls("compare", "svm", "--curve").refusal


def test_a_stopped_curve_has_its_beginning_and_a_failed_model_leaves_the_rest(tmp_path, home):
    corpus = load_corpus(planted_csv(tmp_path / "a.csv"))
    failing = Job(model="tfidf-lr", data="a", options={"min_count": 1000})
    plan = curve({"svm": Job(model="svm", data="a"), "failing": failing}, [ALL, 20], 1)

    def stop(progress):
        if progress.done >= 2 * 20:
            raise Stopped

    with pytest.raises(Stopped):
        run(plan, corpus, stop)
    assert [(row.finished, row.failed) for row in so_far(plan, plan.trials(corpus)).rows] == [
        (1, 0),
        (0, 1),
        (0, 0),
        (0, 0),
    ]
    assert [point["accuracy"] is None for point in curve_records(run(plan, corpus))] == [False, True] * 2
    with pytest.raises(TextClsError, match="Every trial failed"):
        run(curve({"failing": failing}, [20], 1), corpus)
