"""Corrected shares, and the report that holds them."""

from datetime import date

import numpy as np
import pytest
from samples import as_long, planted, planted_csv, write_csv
from scipy.special import expit

from textcls_core import TextClassifier, TextClsError, load
from textcls_core.evaluation.intervals import wilson
from textcls_core.reports import page as report_page
from textcls_core.reports.checked import Checked, _is_plainly_not_random
from textcls_core.reports.groups import groups_of
from textcls_core.reports.parts import Part, differences
from textcls_core.reports.report import Classified, findings
from textcls_core.reports.shares import Rows, corrected_share, labels_needed
from textcls_core.text.content_words import ContentWords


def rows_of(p, y, sample, text=None, seen=None, picked=()):
    """Of one class. `sample` and `picked` are the numbers of rows."""
    text = np.arange(len(y)) if text is None else text
    sampled, picked = np.isin(text, text[sample]), np.isin(np.arange(len(y)), picked)
    known = np.where(sampled | picked, y, np.nan)
    return Rows.of(text, np.zeros(len(y)) if seen is None else seen, p[:, None], known[:, None], sampled, picked)


def simulated(draw, truth, draws=300):
    """The coverage, and the bias of the mean estimate."""
    found = [corrected_share(draw(), 0) for _ in range(draws)]
    return np.mean([low <= truth <= high for _, (low, high) in found]), np.mean([share for share, _ in found]) - truth


@pytest.mark.parametrize(
    ("share", "size", "skill", "most_width"),
    [
        (0.35, 100, 2, 0.8),
        as_long(0.5, 30, 3, 0.8),
        as_long(0.3, 100, 5, 0.5),
        as_long(0.05, 100, 3, 1),
        (0.02, 60, 3, 1),
        (0.3, 100, 0, 1),
    ],
)
def test_the_interval_covers_the_truth_and_is_narrower_than_the_samples(share, size, skill, most_width):
    random = np.random.default_rng(0)
    y = random.random(5000) < share
    p = expit(2 * (skill * (y - 0.5) + random.normal(0.5, 1, len(y))))  # biased, and too sure
    covered, widths = [], []
    for _ in range(500):
        sample = random.choice(len(y), size, replace=False)
        low, high = corrected_share(rows_of(p, y, sample), 0)[1]
        covered.append(low <= y.mean() <= high)
        widths.append((high - low, np.ptp(wilson(y[sample].sum(), size))))
    ours, alone = np.mean(widths, axis=0)
    assert np.mean(covered) >= 0.93 and ours <= most_width * alone


@pytest.mark.parametrize("copies", [1, 400])
def test_the_interval_holds_for_a_model_trained_on_rows_of_the_file(copies):
    """It saw half of the rare class. With `copies`, one of those texts recurs."""
    random = np.random.default_rng(0)
    text = np.r_[np.zeros(copies - 1, int), np.arange(3000)]
    y, seen = text < 300, (text < 150) | (text >= 2850)
    p = np.where(seen, 0.02 + 0.96 * y, expit(y + random.normal(-0.5, 1, 3000)[text]))
    coverage, bias = simulated(lambda: rows_of(p, y, random.choice(len(y), 300, replace=False), text, seen), y.mean())
    assert coverage >= 0.93 and abs(bias) < 0.003


def test_the_interval_holds_when_many_texts_repeat():
    random = np.random.default_rng(0)
    text = random.zipf(1.3, 3000) % 2000
    y = (random.random(2000) < 0.3)[text]
    p = expit(2 * y - 1 + random.normal(0, 1, 2000)[text])
    coverage, bias = simulated(lambda: rows_of(p, y, random.choice(len(y), 200, replace=False), text), y.mean())
    assert coverage >= 0.93 and abs(bias) < 0.005


def test_the_interval_holds_when_the_hard_texts_outside_the_sample_are_labelled():
    random = np.random.default_rng(0)
    y = random.random(3000) < 0.1
    p = expit(y + random.normal(-2, 1, 3000))
    doubt = y + random.normal(0, 0.7, 3000)

    def draw():
        order = random.permutation(3000)
        return rows_of(p, y, order[:500], picked=sorted(order[600:], key=lambda row: -doubt[row])[:1000])

    coverage, _ = simulated(draw, y.mean())
    assert coverage >= 0.93


def test_a_random_sample_of_a_sorted_file_is_not_refused():
    random = np.random.default_rng(0)
    y, lengths = np.arange(3000) < 150, random.integers(5, 200, 3000)
    p = expit(4 * y + random.normal(-4, 1, 3000))
    samples = (random.choice(3000, size, replace=False) for size in (10, 30, 300) * 100)
    assert not any(_is_plainly_not_random(rows_of(p, y, sample), lengths) for sample in samples)


@pytest.fixture
def report(textcls, tmp_path):
    """On a file of 120 bad texts and then 480 good ones, with a checked sample of the given rows."""
    texts, labels = planted(960, seed=2)
    rows = sorted(zip(texts, labels, strict=True), key=lambda row: row[1])[360:]
    file = write_csv(tmp_path / "all.csv", [("text",), *((text,) for text, _ in rows)])
    TextClassifier("svm").fit(*zip(*rows[:60], *rows[-60:], strict=True)).save(tmp_path / "model")

    def run(sample):
        checked = write_csv(tmp_path / "checked.csv", [("text", "label"), *sample])
        return textcls("report", tmp_path / "model", file, "--checked", checked, "--json")

    return run, rows, [rows[row] for row in np.random.default_rng(0).choice(600, 150, replace=False)]


def test_seen_texts_count_and_pasted_copies_and_capitals_change_nothing(report):
    run, rows, sample = report
    found = run(sample).json
    low, high = found["shares"]["bad"]["interval"]
    assert (
        found["checked"] == 150 and low < 0.2 < high and found["shares"]["bad"]["share"] == pytest.approx(0.2, abs=0.01)
    )
    assert run([*sample, *sample[:70], *sample]).json["shares"] == found["shares"]
    assert run([(text, label.upper()) for text, label in sample]).json["shares"] == found["shares"]
    assert run(rows).json["shares"]["bad"]["interval"] == [0.2, 0.2]


def test_a_sample_that_cannot_correct_the_share_is_refused(report):
    run, rows, sample = report
    assert "100 of the 100 checked texts are not in the file" in run(zip(*planted(100, seed=9), strict=True)).refusal
    assert "does not know: 'awful'" in run([*sample, (rows[70][0], "awful")]).refusal
    assert "trained on the checked texts" in run(rows[:60] + rows[-60:]).refusal
    for chosen in (rows[:200], rows[300:400], rows[60:540:12] + rows[60:120]):
        assert "not a random sample" in run(chosen).refusal


def _groups(p, y, group, sample):
    rows, chosen = rows_of(p, y, sample), (p > 0.5)[:, None]
    return Part.corrected(["x"], chosen, rows), Part.of_groups(["x"], chosen, rows, group)


@pytest.mark.parametrize(
    ("share", "bias"), [as_long(0.49, -2), (0.15, -4), as_long(0.15, 0), as_long(0.05, 2), as_long(0.9, -1)]
)
def test_each_group_gets_an_interval_that_covers_or_no_figure(share, bias):
    """The model has a `bias` in the small groups."""
    random = np.random.default_rng(0)
    group = np.repeat([0, 1, 2, 3], [2400, 380, 180, 40])
    y = random.random(3000) < np.array([0.5, share, share, 0.5])[group]
    p = expit(3 * (y - 0.5) + random.normal(0, 1, 3000) + bias * (group > 0))
    draws = [_groups(p, y, group, random.choice(3000, 300, replace=False))[1] for _ in range(400)]
    for name in range(3):
        intervals = [parts[name].shares["x"].interval for parts in draws if parts[name].has_intervals]
        assert np.mean([low <= y[group == name].mean() <= high for low, high in intervals]) >= 0.93
    assert sum(parts[3].shares["x"].share is None for parts in draws) > 390


@pytest.mark.parametrize(("odd_share", "least", "most"), [(0.3, 0, 0.05), (0.75, 0.9, 1)])
def test_a_group_is_said_to_differ_only_when_it_does(odd_share, least, most):
    random, group, said = np.random.default_rng(0), np.arange(3000) % 6, []
    for _ in range(100):
        y = random.random(3000) < np.where(group == 0, odd_share, 0.3)
        p = expit(3 * (y - 0.5) + random.normal(0, 1, 3000))
        said.append(differences(*_groups(p, y, group, random.choice(3000, 300, replace=False))))
    assert least <= np.mean([bool(some) and (odd_share == 0.3 or some[0].group == 0) for some in said]) <= most


def test_the_labels_that_it_asks_for_reach_the_precision():
    random = np.random.default_rng(0)
    y = random.random(3000) < 0.4
    p, order = expit(2 * (y - 0.5) + random.normal(0, 1, 3000)), random.permutation(3000)

    def margin(count):
        return np.ptp(corrected_share(rows_of(p, y, order[:count]), 0)[1]) / 2

    assert margin(150 + labels_needed(rows_of(p, y, order[:150]), margin(150), 0.03)) == pytest.approx(0.03, abs=0.004)


def test_the_report_opens_with_its_findings_and_ends_with_its_method():
    texts, labels = planted(600)
    y = np.array([[label == "good", label == "bad"] for label in labels])
    days = ["2025-03-09" if bad and row % 3 else f"2025-0{1 + row % 4 // 2}-01" for row, bad in enumerate(y[:, 1])]
    found = Classified("f.csv", "m", ["good", "bad"], texts, 0.1 + 0.8 * y, y, "day", [*days[:-1], "2025-04-01"])
    sampled = np.arange(600) < 200
    rows = Rows.of(
        np.arange(600), np.zeros(600), 0.1 + 0.8 * y, np.where(sampled[:, None], y, np.nan), sampled, sampled & False
    )
    page = report_page.page(findings(found, Checked(rows, y)), title="<Q1>")
    lead = page.partition('class="tc-lead">')[2].partition("</p>")[0]
    assert "About 50% are “bad”" in lead and "2025-03 really differs" in lead
    assert "<title>&lt;Q1&gt;" in page and date.today().isoformat() in page and page.count("too few texts") == 2
    assert page.index("Month by month") < page.index("right on 100%") < page.index("The raw count")


def test_cells_with_no_words_are_counted_and_the_shares_are_of_the_rest(textcls, tmp_path):
    answers = ["Lovely fabric and a good fit.", "The zip broke, awful.", "Great value for the money."] * 8

    def reported(cells):
        file = write_csv(tmp_path / "survey.csv", [("id", "comment"), *enumerate(cells)])
        return textcls("report", "en-reviews/svm", file, "--json").json

    clean, coded = reported(answers), reported([*answers, *["-99", "", "N/A", "https://t.co/aB3"] * 3])
    assert (coded["rows"], coded["left_out"]) == (24, 12) and "left out: 12." in coded["notes"][-1]
    assert (coded["shares"], coded["typical_texts"]) == (clean["shares"], clean["typical_texts"])


@pytest.mark.parametrize(("classes", "full"), [(10, 0.25), (3, 0.5), (1, 1.0)])
def test_the_bars_of_many_small_classes_are_drawn_on_a_shorter_scale(classes, full):
    y = np.eye(max(classes, 2))[np.arange(60) % classes]
    texts, names = [f"text {row}" for row in range(60)], [f"class {column}" for column in range(y.shape[1])]
    page = report_page.page(findings(Classified("f.csv", "m", names, texts, y, y == 1, "", []), None))
    assert f"--tc-full:{full}" in page and f"A full bar is {full:.0%}." in page


def test_the_report_and_the_themes_say_that_a_broken_line_was_left_out(textcls, tmp_path):
    points = ("the plot was dull", "the music was lovely", "the actors were wooden")
    lines = [f'{{"text": "{points[row % 3]} on day {row}"}}' for row in range(60)]
    file = tmp_path / "a.jsonl"
    file.write_text("\n".join([*lines, '{"text": "cut sho']))
    assert "that are left out: 1." in textcls("report", "en-reviews/svm", file).out
    assert "1 (line 61)" in textcls("themes", file).err


def test_telling_words_are_content_words():
    texts = ["我不喜欢这个房间了，太脏了。", "房间太脏了，不干净"] * 5 + ["早餐很丰盛"] * 5
    assert set(ContentWords.of(texts).telling(np.arange(15) < 10, 8)) >= {"房间"}
    assert not {"不", "了", "太", "我"} & set(ContentWords.of(texts).words)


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


@pytest.mark.parametrize(
    "spelled",
    ["01-Feb-25", "February 3, 2025", "3 Feb 2025 10:15", "Mon Feb 03 10:15:00 +0000 2025", "1738577700", "45691"],
)
def test_a_date_is_grouped_by_month_however_it_is_spelled(spelled):
    assert groups_of([spelled], "date") == ["2025-02"]


def test_a_name_or_a_postcode_is_no_date():
    assert groups_of(["May", "March 3", "45691"], "place") == ["May", "March 3", "45691"]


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
    assert f"{100 * low:.0f}–{high:.0%}" in page and "&lt;script&gt;" in page
    assert not any(mark in page for mark in ("<script", "<a>", "<shop>", "http", "src="))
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
