"""Corrected shares, and the report that holds them."""

import numpy as np
import pytest
from samples import planted, planted_csv, write_csv
from scipy.special import expit

from textcls_core import TextClassifier, TextClsError, load
from textcls_core.evaluation.intervals import wilson
from textcls_core.labelling.groups import groups_of
from textcls_core.labelling.report import Checked, Classified, findings
from textcls_core.labelling.shares import corrected_share


@pytest.mark.parametrize(
    ("share", "size", "skill", "most_width"),
    [
        (0.35, 100, 2, 0.8),
        (0.5, 30, 3, 0.8),
        (0.3, 100, 5, 0.5),
        (0.05, 100, 3, 1),
        (0.02, 60, 3, 1),
        (0.3, 100, 0, 1.1),
    ],
)
def test_the_interval_covers_the_truth_and_is_narrower_than_the_samples(share, size, skill, most_width):
    random = np.random.default_rng(0)
    y = random.random(5000) < share
    p = expit(2 * (skill * (y - 0.5) + random.normal(0.5, 1, len(y))))  # biased, and too sure
    covered, widths = [], []
    for _ in range(500):
        sample = random.choice(len(y), size, replace=False)
        low, high = corrected_share(p, p[sample], y[sample])[1]
        covered.append(low <= y.mean() <= high)
        widths.append((high - low, np.ptp(wilson(y[sample].sum(), size))))
    ours, alone = np.mean(widths, axis=0)
    assert np.mean(covered) >= 0.93 and ours <= most_width * alone


def test_a_group_with_few_checked_texts_is_corrected_like_the_rest():
    texts, labels = planted(400)
    p = np.array([[0.6, 0.4] if label == "bad" else [0.9, 0.1] for label in labels])  # it never answers "bad"
    found = Classified("f", "m", ["good", "bad"], texts, p, p > 0.5, "shop", ["a"] * 300 + ["b"] * 100)
    groups = findings(found, Checked(texts[:40], [[label] for label in labels[:40]], p[:40])).groups
    share = groups["b"].shares["bad"]
    assert (share.counted, share.interval) == (0, None) and groups["a"].shares["bad"].interval
    assert share.share == pytest.approx(labels[300:].count("bad") / 100)


@pytest.mark.parametrize(
    ("cells", "groups"),
    [
        (
            ["2025-03-31 10:00", "2025/4/1", "2025年12月3日", "20250105", None],
            ["2025-03", "2025-04", "2025-12", "2025-01", "(blank)"],
        ),
        (["31/03/2025", "01/04/2025"], ["2025-03", "2025-04"]),
        (["3/31/25 9:00", "4/1/25"], ["2025-03", "2025-04"]),
        ([" north", 2.0, 2025], ["north", "2", "2025"]),
    ],
)
def test_dates_are_grouped_by_month(cells, groups):
    assert groups_of(cells, "day") == groups


def test_dates_that_could_be_read_two_ways_are_refused():
    with pytest.raises(TextClsError, match="day or the month first"):
        groups_of(["01/02/2025", "03/04/2025"], "day")


def test_a_checked_sample_corrects_a_biased_count(textcls, tmp_path):
    taught, labels = planted(seed=1)
    wrong = ["bad" if "lovely" in text.lower() else label for text, label in zip(taught, labels, strict=True)]
    TextClassifier("svm").fit(taught, wrong).save(tmp_path / "model")
    texts, labels = planted(600, seed=2)
    texts = [f"{text} <script>" for text in texts]
    file = write_csv(tmp_path / "all.csv", [("text", "<shop>"), *zip(texts, ["<a>", "<a>", "b"] * 200, strict=True)])
    checked = write_csv(tmp_path / "checked.csv", [("text", "label"), *zip(texts[:120], labels, strict=False)])

    raw = textcls("report", tmp_path / "model", file, "--json")
    assert raw.json["shares"]["good"] == pytest.approx({"counted": 0.25, "share": 0.25, "interval": None}, abs=0.05)
    assert "raw counts" in raw.err
    out = tmp_path / "report.html"
    found = textcls(
        "report", tmp_path / "model", file, "--checked", checked, "--by", "<shop>", "--out", out, "--json"
    ).json
    low, high = found["shares"]["good"]["interval"]
    assert found["shares"]["good"]["counted"] < low < 0.5 < high and found["groups"]["b"]["checked"] == 40
    assert "splendid" in found["telling_words"]["good"] and "plendid" in found["typical_texts"]["good"][0]
    page = out.read_text(encoding="utf-8")
    assert f"{low:.1%}" in page and "&lt;script&gt;" in page
    assert not any(mark in page for mark in ("<script", "<a>", "<shop>", "http", "src="))
    seen = write_csv(tmp_path / "seen.csv", [("text", "label"), *zip(taught, wrong, strict=True)])
    assert "trained on the checked texts" in textcls("report", tmp_path / "model", file, "--checked", seen).refusal
    assert "--by" in textcls("report", tmp_path / "model", file, "--by", "day").refusal


def test_a_small_corpus_leads_with_cross_validation_and_can_be_refitted(textcls, home, tmp_path):
    data = planted_csv(tmp_path / "data.csv")
    first = textcls("train", "svm", data, "--out", tmp_path / "plain")
    assert first.out.startswith("Cross-validation: accuracy") and "on 160 texts" in first.out.splitlines()[0]
    assert "trained again on all 160" in textcls("train", "svm", data, "--out", tmp_path / "all", "--refit").out
    plain, refit = load(tmp_path / "plain"), load(tmp_path / "all")
    assert (plain.card_.refit, refit.card_.refit, refit.card_.train_texts) == (False, True, 160)
    assert (refit.card_.test, refit.card_.cross_validation) == (plain.card_.test, plain.card_.cross_validation)
    assert refit.header_.temperature == plain.header_.temperature and refit.seen_.among(planted()[0]).all()
    assert not np.allclose(refit.predict_proba(["lovely"]), plain.predict_proba(["lovely"]))
    assert "before the model was trained again" in textcls("evaluate", tmp_path / "all").err
