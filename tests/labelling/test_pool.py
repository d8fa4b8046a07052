"""A pool of texts to label, and the model that learns from it."""

import datetime
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from samples import planted

from textcls_core import TextClsError
from textcls_core.data.reading.columns import choose
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Formatted, Reading
from textcls_core.data.writing import write_rows
from textcls_core.labelling import store
from textcls_core.labelling.exporting import corpus_rows, for_report, labelled_rows
from textcls_core.labelling.guessing import offered_models
from textcls_core.labelling.learner import Learner, trend
from textcls_core.labelling.pool import Pool, pool_names
from textcls_core.labelling.report import findings

TEXTS, LABELS = planted(300)
TRUTH = dict(zip(TEXTS, LABELS, strict=True))


def pool_of(path, rows):
    write_rows(path, rows)
    table = open_table(path, Reading())
    return Pool(store.create(table, choose(table, Reading(), labelled=False)))


@pytest.fixture
def pool(home, tmp_path):
    rows = [(number, text, datetime.date(2025, 1 + number % 2, 3)) for number, text in enumerate(TEXTS + TEXTS[:30])]
    made = pool_of(tmp_path / "comments.xlsx", [("id", "comment", "day"), *rows, (999, "", None)])
    made.add_class("good")
    made.add_class("bad")
    return made


def label(pool, count, doubtful=()):
    numbers = {name: number for number, name in pool.labels().classes.items()}
    for _ in range(count):
        text = pool.next_text(doubtful)
        pool.answer(text, numbers[TRUTH[pool.texts[text]]])


def test_every_third_text_checks_and_is_never_trained_on(pool):
    label(pool, 90)
    labels = pool.labels()
    assert len(labels.training) == 60 and len(dict(labels.checked)) == 30 and len(pool.texts) == 300
    assert not set(labels.training) & set(pool.checks)
    learned = Learner(pool, "svm").learn(labels)
    assert not set(learned.uncertain) & {*pool.checks, *labels.everything} and len(learned.uncertain) > 100
    assert pool.next_text(learned.uncertain) == next(iter(learned.uncertain))
    curve = learned.curve(labels)
    assert [point.labels for point in curve] == [10, 20, 40, 60] and "From 20 training labels to 60" in trend(curve)
    assert curve[-1].interval[0] < curve[-1].accuracy > 0.9


def test_an_encoder_is_the_default_only_for_as_much_text_as_it_reads_quickly(tiny_backbones, pool):
    assert offered_models("zh", ["好" * 30] * 4000) == ["frozen-encoder", "svm"]
    assert offered_models("zh", ["好" * 130] * 4000) == ["svm", "frozen-encoder"]
    label(pool, 45)
    learner = Learner(pool)
    assert learner.model == "frozen-encoder" and learner.learn(pool.labels()).curve(pool.labels())


def test_undo_skip_rename_and_merge_only_add_to_the_log(pool):
    pool.add_class("awful")
    pool.answer(0, 3)
    pool.answer(0, 3)  # a double click
    pool.answer(1)
    pool.answer(200, 1)
    pool.answer(200, 2)
    assert pool.undo() == 200
    pool.merge(3, 2)
    pool.rename(2, "poor")
    labels = Pool(pool.path).labels()
    assert (labels.everything, labels.classes) == ({0: "poor", 1: None, 200: "good"}, {1: "good", 2: "poor"})
    assert (labels.checked, labels.checks_skipped, labels.version) == ([(0, "poor")], 1, 10)
    assert [pool.undo() for _ in range(5)] == [None, 200, 1, 0, None]
    assert pool.labels().everything == {} and pool.labels().classes[3] == "awful"
    with pytest.raises(TextClsError, match="already a class"):
        pool.add_class(" GOOD")


def test_two_tabs_and_a_kill_lose_no_label(pool):
    def tab(first):
        own = Pool(pool.path)
        for text in range(first, 40, 2):
            own.answer(text, 1)

    with ThreadPoolExecutor(2) as tabs:
        list(tabs.map(tab, (0, 1)))
    code = "import os, sys, pathlib; from textcls_core.labelling.pool import Pool; "
    subprocess.run(
        [sys.executable, "-c", code + "Pool(pathlib.Path(sys.argv[1])).answer(40, 2); os._exit(9)", pool.path]
    )
    assert pool.labels().everything == dict.fromkeys(range(40), "good") | {40: "bad"}


def test_labels_in_the_file_train_but_cannot_bias_the_check_sample(home, tmp_path):
    rows = [("text", "label"), *((text, label if label == "good" else "") for text, label in TRUTH.items())]
    pool = pool_of(tmp_path / "some.csv", rows)
    labels = pool.labels()
    assert len(labels.everything) == 150 and len(labels.training) > 100 and len(labels.checked) < 8
    assert pool_of(tmp_path / "again.csv", rows).path == pool.path and list(pool_names().values()) == ["some.csv"]


def test_what_comes_out(pool):
    label(pool, 120)
    learner, labels = Learner(pool, "svm"), pool.labels()
    header, *rows, blank = labelled_rows(learner)
    assert header == ["id", "comment", "day", "label", "label_source", "check_sample"]
    assert rows[1][:3] == [1, TEXTS[1], Formatted(datetime.date(2025, 2, 3), "yyyy-mm-dd")]
    assert blank[3:] == [None, None, "no"]
    assert len({row[1] for row in rows if row[4] == "given"}) == 120 and {row[4] for row in rows} == {
        "given",
        "predicted",
    }
    assert sum(row[3] == TRUTH[row[1]] for row in rows) > 0.95 * 330
    corpus = corpus_rows(pool, labels)
    assert set(corpus.text[corpus.split == "test"]) == {pool.texts[text] for text, _ in labels.checked}
    found = findings(*for_report(learner, labels, "day"))
    low, high = found.whole.shares["good"].interval
    assert found.whole.rows == 330 and low < 0.5 < high and list(found.groups) == ["2025-01", "2025-02"]


def test_a_pool_of_format_1_opens(home):
    fixture = Path(__file__).parents[1] / "formats" / "others"
    (home / "pools").mkdir(parents=True)
    pool = Pool(Path(shutil.copy(fixture / "pool-1.sqlite", home / "pools")))
    expected = json.loads((fixture / "pool-1.json").read_text(encoding="utf-8"))
    assert [[*map(str, cells), pool.labels().everything.get(text)] for cells, text in pool.rows()] == expected


@pytest.mark.parametrize("labelled", [40, 36])
def test_known_labels_count_as_known(home, tmp_path, labelled):
    texts = [text for text in TEXTS if TRUTH[text] == "bad"][:27] + [text for text in TEXTS if TRUTH[text] == "good"][
        :13
    ]
    pool = pool_of(tmp_path / "forty.csv", [("text",), *zip(texts)])
    pool.add_class("good")
    pool.add_class("bad")
    label(pool, labelled)
    bad = findings(*for_report(Learner(pool, "svm"), pool.labels(), None)).whole.shares["bad"]
    known = list(pool.labels().everything.values()).count("bad")
    assert known / 40 <= bad.interval[0] <= 0.675 <= bad.interval[1] <= (known + 40 - labelled) / 40
    assert labelled < 40 or bad.share == bad.counted == 0.675


def test_each_row_keeps_the_label_that_it_came_with(home, tmp_path):
    rows = [(text, "good", label) for text, label in list(TRUTH.items())[:20]]
    rows += [("fine", "bad", "good"), ("fine", "good", "bad"), ("Fine", "good", "bad"), ("fine", "bad", "")]
    write_rows(tmp_path / "some.csv", [("text", "mood", "label"), *rows])
    table = open_table(tmp_path / "some.csv", Reading())
    pool = Pool(store.create(table, choose(table, Reading(label_column="label"), labelled=False)))
    pool.rename(1, "poor")
    *given, blank = list(labelled_rows(Learner(pool, "svm")))[1:]
    assert [row[3:5] for row in given] == [[row[2].replace("bad", "poor"), "given"] for row in rows[:-1]]
    assert blank[4] == "predicted"


@pytest.mark.parametrize("damage", ["cut by 2000", "cut by 1", "cut by 4096", "zeroed"])
def test_a_damaged_pool_is_refused(pool, damage):
    label(pool, 219)
    whole = pool.path.read_bytes()
    pool.path.write_bytes(whole[:-2000] + bytes(2000) if damage == "zeroed" else whole[: -int(damage.split()[-1])])
    with pytest.raises(TextClsError, match=r"is damaged|malformed"):
        Pool(pool.path)


def test_undo_takes_back_only_the_label_that_was_shown(pool):
    label(pool, 1)
    shown = pool.labels().last
    label(Pool(pool.path), 1)
    with pytest.raises(TextClsError, match="another tab"):
        pool.undo(shown.entry)
    assert len(pool.labels().everything) == 2 and shown.label == TRUTH[pool.texts[shown.text]]


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\server\share\a b.sqlite"), "file:////server/share/a%20b.sqlite"),
        (PureWindowsPath(r"C:\me\a.sqlite"), "file:///C:/me/a.sqlite"),
        (PurePosixPath("/me/50%?#.sqlite"), "file:///me/50%25%3F%23.sqlite"),
    ],
)
def test_a_pools_address_names_no_host(path, address):
    assert store.address_of(path) == f"{address}?mode=rw"


def test_deleting_a_pool_empties_the_cache_of_its_texts(pool, home):
    label(pool, 30)
    Learner(pool, "svm").learn(pool.labels())
    assert list((home / "cache").iterdir())
    store.delete(pool.path)
    assert not list((home / "cache").iterdir()) and pool_names() == {}
