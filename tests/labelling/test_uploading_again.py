"""A file that comes back: an export of Label, or a workbook that an earlier release labelled."""

import shutil
from pathlib import Path

import pytest
from samples import planted, write_csv

from textcls_core import TextClassifier, TextClsError
from textcls_core.data.reading.columns import choose
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading
from textcls_core.data.writing import write_rows
from textcls_core.labelling import store
from textcls_core.labelling.exporting import for_report, labelled_rows
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.pool import Pool, pool_names
from textcls_core.reports.report import findings

OTHERS = Path(__file__).parents[1] / "formats" / "others"
WORKBOOK = OTHERS / "pool-workbook.xlsx"
TRUTH = dict(zip(*planted(400), strict=True))


def uploaded(path, **reading):
    table = open_table(path, Reading())
    return Pool(store.create(table, choose(table, Reading(**reading), labelled=False)))


def exported(pool, path):
    write_rows(path, labelled_rows(Learner(pool)))
    return path


def label(pool, texts):
    numbers = {name: number for number, name in pool.labels().classes.items()}
    for text in texts:
        pool.answer(text, [numbers[TRUTH[pool.texts[text]]]])


@pytest.fixture
def pool(home, tmp_path):
    pool = uploaded(write_csv(tmp_path / "all.csv", [("text",), *zip(TRUTH)]))
    pool.add_class("good")
    pool.add_class("bad")
    label(pool, range(40))
    return pool


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_guesses_are_no_labels_and_labels_no_random_sample(pool, tmp_path, suffix):
    again = uploaded(exported(pool, tmp_path / f"once.{suffix}"))
    labels = again.labels()
    assert {again.texts[text] for text in labels.known} == set(pool.texts[:40]) and not labels.sample
    found = findings(*for_report(Learner(again), labels, None))
    low, high = found.whole.shares["good"].interval
    assert high - low == pytest.approx(0.9) and "exact" not in " ".join(found.notes)

    label(again, [again.next_text()])
    third = uploaded(exported(again, tmp_path / f"twice.{suffix}"))
    assert third.columns == again.columns and len(third.labels().known) == 41


def test_a_guess_is_no_label_beside_copies_that_disagree(home, tmp_path):
    rows = [("fine", "good", "given", "no"), ("fine", "bad", "given", "no"), ("fine", "bad", "predicted", "no")]
    pool = uploaded(write_csv(tmp_path / "some.csv", [("text", "label", "label_source", "check_sample"), *rows]))
    assert [label for _, _, label in pool.labelled_rows()] == ["good", "bad", None]


def test_an_export_with_several_labels_in_a_cell_makes_no_class_of_them(pool, tmp_path):
    pool.change(several=True)
    pool.answer(0, [1, 2])
    with pytest.raises(TextClsError, match="has several labels"):
        uploaded(exported(pool, tmp_path / "several.csv"))


def test_only_the_random_sample_of_an_export_checks_a_report(pool, textcls, tmp_path):
    TextClassifier("svm").fit(*planted(seed=5)).save(tmp_path / "model")

    def report():
        checked = exported(pool, tmp_path / "checked.csv")
        return textcls("report", tmp_path / "model", tmp_path / "all.csv", "--checked", checked, "--json")

    label(pool, [text for text in range(100, 200) if TRUTH[pool.texts[text]] == "bad"])  # as the model may pick them
    found = report().json
    low, high = found["shares"]["bad"]["interval"]
    assert found["checked"] == 40 and low < 0.5 < high
    pool.answer(40, None)
    assert "were skipped" in report().refusal
    pool.add_class("other")
    assert "is in a random sample" in report().refusal


def test_a_cell_with_no_word_is_not_asked(home, tmp_path):
    rows = [("text",), ("The soup was cold.",), ("-99",), ("N/A",), ("A lovely room.",)]
    assert sorted(uploaded(write_csv(tmp_path / "some.csv", rows)).texts) == ["A lovely room.", "The soup was cold."]


def earlier_pools(home, version):
    shutil.copytree(OTHERS / f"pools-{version}", home / "pools", dirs_exist_ok=True)
    return {name: path for path, name in pool_names().items()}


@pytest.mark.parametrize("version", [1, 2])
def test_a_workbook_that_an_earlier_release_labelled_opens_with_its_labels(home, version):
    before = earlier_pools(home, version)
    pool = uploaded(WORKBOOK)
    assert pool.path == before[WORKBOOK.name] and list(pool.labels().known.values()) == ["good", "bad"] * 2 + ["good"]
    assert uploaded(WORKBOOK, text_column=("comment", "price")).path not in before.values()


def test_the_labelled_pool_is_opened_and_not_an_empty_one_of_the_same_workbook(home):
    empty = uploaded(WORKBOOK)
    earlier_pools(home, 1)
    assert not empty.labels().known and len(uploaded(WORKBOOK).labels().known) == 5


def test_a_damaged_pool_does_not_stop_another_upload(pool, tmp_path):
    pool.path.write_bytes(pool.path.read_bytes()[:-2000] + bytes(2000))
    assert uploaded(write_csv(tmp_path / "other.csv", [("text",), *zip(reversed(TRUTH))])).name == "other.csv"


def test_the_pool_that_labels_with_themes_is_not_taken_for_its_file(pool, tmp_path):
    rows = [(cells, pool.texts[text]) for cells, text in pool.rows()]
    store.create_part("all · themes", pool.columns, rows, ["soup", "price"])
    store.delete(pool.path)
    assert uploaded(tmp_path / "all.csv").name == "all.csv"


@pytest.mark.parametrize("version", [1, 2])
def test_guesses_that_an_earlier_release_took_for_labels_are_asked(home, version):
    pool = Pool(earlier_pools(home, version)["export.csv"])
    assert sorted(pool.texts[text][:6] for text in pool.labels().known) == ["Room 0", "Room 1", "Room 2", "Room 3"]
    pool.add_class("other", "anything else")
    assert pool.next_text() is not None and pool.labels().descriptions["other"] == "anything else"
