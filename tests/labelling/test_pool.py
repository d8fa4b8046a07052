"""A pool of texts to label, and the model that learns from it."""

import datetime
import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath, PureWindowsPath

import numpy as np
import pytest
from samples import PLANTED, planted
from saved_files import pool_of

from textcls_core import TextClassifier, TextClsError
from textcls_core.data.corpus import Corpus
from textcls_core.data.multi_label import unpack
from textcls_core.data.reading.columns import choose
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Formatted, Reading
from textcls_core.data.writing import write_rows
from textcls_core.labelling import store
from textcls_core.labelling.exporting import corpus_rows, for_report, guesses, labelled_rows
from textcls_core.labelling.guessing import sentiment_model
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.pool import Pool, pool_names
from textcls_core.models.text_features import Features
from textcls_core.reports.report import findings
from textcls_core.reports.shares import corrected_share

TEXTS, LABELS = planted(300)
TRUTH = dict(zip(TEXTS, LABELS, strict=True))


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
        pool.answer(text, [numbers[TRUTH[pool.texts[text]]]])


def test_every_label_trains_and_counts(pool):
    label(pool, 60)
    labels, learner = pool.labels(), Learner(pool)
    assert labels.sample == list(labels.known) == list(range(60)) and len(pool.texts) == 300
    learned = learner.learn(labels)
    with_model, counted = (corrected_share(learner.rows(labels, p), 0)[1] for p in (learned.p, None))
    assert not learned.uncertain and with_model[0] < 0.5 < with_model[1] and np.ptp(with_model) < 0.8 * np.ptp(counted)


def test_a_texts_own_label_never_reaches_its_probability(pool):
    label(pool, 40)
    before = Learner(pool).learn(pool.labels()).p
    pool.answer(7, [1 if pool.labels().known[7] == "bad" else 2])
    after = Learner(pool).learn(pool.labels()).p
    assert np.array_equal(before[7], after[7]) and not np.array_equal(before[8], after[8])


def test_texts_that_the_model_picked_stay_out_of_the_random_sample(pool):
    label(pool, 21)
    pool.change(uncertain_first=True)
    uncertain = [text for text in Learner(pool).learn(pool.labels()).uncertain if text > 50]
    label(pool, 30, uncertain)
    labels = pool.labels()
    assert labels.sample == list(range(31)) and set(labels.known) == {*labels.sample, *uncertain[:20]}


@pytest.mark.parametrize("start", ["model", "descriptions"])
def test_it_guesses_well_with_no_label_from_a_model_or_from_descriptions(start, pool, tmp_path):
    if start == "model":
        texts, labels = planted(seed=1)
        TextClassifier("svm").fit(texts, [one.upper() for one in labels]).save(tmp_path / "model")
        pool.change(start=str(tmp_path / "model"))
    else:
        for number, name in pool.labels().classes.items():
            pool.describe(number, " ".join(PLANTED["en"][name]))
    assert np.mean(guesses(Learner(pool), pool.labels()) == np.array([TRUTH[text] for text in pool.texts])) > 0.9


def test_the_sentiment_model_is_offered_when_it_fits():
    assert sentiment_model("zh", []) == sentiment_model("zh", ["Complaint", "other"]) == "zh-reviews/cahan-taught"
    assert sentiment_model("en", ["sport", "money"]) == sentiment_model("other", []) == ""


def test_an_encoder_is_used_only_for_as_much_text_as_it_reads_quickly(tiny_backbones, home):
    assert Features.of(["好的", "不好"], "zh").encoder and not Features.of(["好" * 130] * 2000, "zh").encoder


def test_a_text_can_have_several_labels_or_none(pool):
    pool.answer(0, [1])
    with pytest.raises(TextClsError, match="exactly one"):
        pool.answer(1, [1, 2])
    pool.change(several=True)
    assert pool.labels().outdated == {0} and pool.next_text() == 0  # it could not get a second label then
    pool.answer(0, [1])
    pool.answer(1, [2, 1])
    pool.answer(2, [])
    pool.answer(3, None)
    labels = Pool(pool.path).labels()
    assert [unpack(labels.known[text]) for text in labels.sample] == [["good"], ["bad", "good"], []]
    given = {row[1]: row[3] for row in labelled_rows(Learner(pool)) if row[4] == "given"}
    assert given == {pool.texts[0]: "good", pool.texts[1]: "bad; good", pool.texts[2]: None}
    assert Corpus("x", corpus_rows(pool, labels)).multi_label
    with pytest.raises(TextClsError, match="several labels"):
        pool.change(several=False)
    pool.merge(1, 2)
    assert unpack(pool.labels().known[1]) == ["bad"]


def test_undo_skip_rename_and_merge_only_add_to_the_log(pool):
    pool.add_class("awful")
    pool.answer(0, [3])
    pool.answer(0, [3])  # a double click
    pool.answer(1, None)
    pool.answer(200, [1])
    pool.answer(200, [2])
    assert pool.undo() == 200
    pool.merge(3, 2)
    pool.rename(2, "poor")
    labels = Pool(pool.path).labels()
    assert (labels.everything, labels.classes) == ({0: "poor", 1: None, 200: "good"}, {1: "good", 2: "poor"})
    assert (labels.sample, labels.skipped, labels.version[0]) == ([0], 1, 10)
    assert [pool.undo() for _ in range(5)] == [None, 200, 1, 0, None]
    assert pool.labels().everything == {} and pool.labels().classes[3] == "awful"
    with pytest.raises(TextClsError, match="already a class"):
        pool.add_class(" GOOD")


def test_two_tabs_and_a_kill_lose_no_label(pool):
    def tab(first):
        own = Pool(pool.path)
        for text in range(first, 40, 2):
            own.answer(text, [1])

    with ThreadPoolExecutor(2) as tabs:
        list(tabs.map(tab, (0, 1)))
    code = "import os, sys, pathlib; from textcls_core.labelling.pool import Pool; "
    subprocess.run(
        [sys.executable, "-c", code + "Pool(pathlib.Path(sys.argv[1])).answer(40, [2]); os._exit(9)", pool.path]
    )
    assert pool.labels().everything == dict.fromkeys(range(40), "good") | {40: "bad"}


def test_labels_in_the_file_train_but_cannot_bias_the_check_sample(home, tmp_path):
    rows = [("text", "label"), *((text, label if label == "good" else "") for text, label in TRUTH.items())]
    pool = pool_of(tmp_path / "some.csv", rows)
    labels = pool.labels()
    assert len(labels.known) == 150 and labels.sample == []
    assert pool_of(tmp_path / "again.csv", rows).path == pool.path and list(pool_names().values()) == ["some.csv"]


def test_what_comes_out(pool):
    label(pool, 120)
    learner, labels = Learner(pool), pool.labels()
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
    assert set(corpus.text[corpus.split == "test"]) == {pool.texts[text] for text in labels.sample[4::5]}
    found = findings(*for_report(learner, labels, "day"))
    low, high = found.whole.shares["good"].interval
    assert found.whole.rows == 330 and low < 0.5 < high and list(found.groups) == ["2025-01", "2025-02"]


def test_a_pool_of_format_1_opens(home):
    fixture = Path(__file__).parents[1] / "formats" / "others"
    (home / "pools").mkdir(parents=True)
    pool = Pool(Path(shutil.copy(fixture / "pool-1.sqlite", home / "pools")))
    expected = json.loads((fixture / "pool-1.json").read_text(encoding="utf-8"))
    assert [[*map(str, cells), pool.labels().everything.get(text)] for cells, text in pool.rows()] == expected
    assert pool.path.read_bytes() == (fixture / "pool-1.sqlite").read_bytes()
    with sqlite3.connect(pool.path) as database:
        checks = {text for (text,) in database.execute("SELECT text FROM checks")}
    before = pool.labels()
    assert set(before.sample) == checks & set(before.known) - before.from_file
    pool.change(several=True)
    assert [unpack(label) for label in Pool(pool.path).labels().known.values()] == [
        [one] for one in before.known.values()
    ]


@pytest.mark.parametrize("labelled", [40, 36])
def test_known_labels_count_as_known(home, tmp_path, labelled):
    texts = [text for text in TEXTS if TRUTH[text] == "bad"][:27] + [text for text in TEXTS if TRUTH[text] == "good"][
        :13
    ]
    pool = pool_of(tmp_path / "forty.csv", [("text",), *zip(texts)])
    pool.add_class("good")
    pool.add_class("bad")
    label(pool, labelled)
    bad = findings(*for_report(Learner(pool), pool.labels(), None)).whole.shares["bad"]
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
    *given, blank = list(labelled_rows(Learner(pool)))[1:]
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


def test_deleting_a_pool_empties_the_cache_of_its_texts(pool, home, tiny_backbones):
    label(pool, 30)
    Learner(pool).learn(pool.labels())
    assert list((home / "cache").iterdir())
    store.delete(pool.path)
    assert not list((home / "cache").iterdir()) and pool_names() == {}
