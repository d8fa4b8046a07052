"""Evaluating on texts that the model has not seen, with labels matched by value."""

import random

import pandas as pd
import pytest
from samples import FILLER, planted, planted_csv, tiny, trained, write_csv

from textcls_core import TextClsWarning, load, load_corpus
from textcls_core.checkpoints.header import CARD, PREDICTIONS, SEEN
from textcls_core.data.label_spelling import spelled_as
from textcls_core.data.library import Library
from textcls_core.system.storage import read_json, write_json

TEXTS, LABELS = planted()


@pytest.fixture
def grown(textcls, tmp_path):
    """A model of 100 texts with random labels, which it can only learn by heart; and its file with ten rows more."""
    draw = random.Random(0)
    rows = [(f"w{n} w{n} {draw.choice(FILLER['en'])}", draw.choice("ab")) for n in range(110)]
    before = write_csv(tmp_path / "before.csv", [("text", "label"), *rows[:100]])
    after = write_csv(tmp_path / "after.csv", [("text", "label"), *rows])
    test = textcls("train", "svm", before, "--out", tmp_path / "model", "--json").json
    return tmp_path / "model", after, test["texts"]


def test_a_grown_file_is_scored_on_what_is_new(textcls, grown):
    model, after, test_texts = grown
    fair, flattered = (
        textcls("evaluate", model, after, "--json"),
        textcls("evaluate", model, after, "--include-seen", "--json"),
    )
    assert (fair.json["seen"], fair.json["texts"]) == (100 - test_texts, test_texts + 10)
    assert f"saw {100 - test_texts} of the 110" in fair.err and "flatters" in flattered.err
    assert flattered.json["texts"] == 110 and flattered.json["accuracy"] > fair.json["accuracy"] + 0.15


def test_a_checkpoint_with_no_record_is_scored_as_it_is_with_a_warning(textcls, grown, tmp_path):
    model, after, test_texts = grown
    (model / SEEN).unlink()
    result = textcls("evaluate", model, after, "--json")
    assert (result.json["seen"], result.json["texts"]) == (None, 110)
    assert "probably trained on" in result.err and f"{test_texts} of them are from its test split" in result.err
    assert textcls("evaluate", model, tmp_path / "before.csv", "--split", "all", "--json").json["texts"] == test_texts
    assert "Warning" not in textcls("evaluate", model, tmp_path / "before.csv").err


def test_a_model_from_python_knows_its_texts_in_other_capitals_and_spacing(tmp_path):
    trained("svm").save(tmp_path / "model")
    texts = [f" {text.upper()}\n" for text in TEXTS[:5]] + ["A lovely day", "A filthy day"]
    with pytest.warns(TextClsWarning, match="saw 5 of the 7"):
        result = load(tmp_path / "model").evaluate(texts, [*LABELS[:5], "good", "good"])
    assert (result.seen, result.scores.summary()["texts"], result.scores.accuracy) == (5, 2, 0.5)


def test_only_the_sample_that_was_trained_on_is_seen():
    model = tiny("svm", train_size=30, validation_size=6).fit(TEXTS, LABELS)
    assert model.evaluate(TEXTS, LABELS, warn=False).seen == 36


@pytest.fixture
def leaky(tmp_path):
    """Its test split has eight training texts, and two new ones, of which a model gets one right."""
    rows = [(text, label, "train") for text, label in zip(TEXTS, LABELS, strict=True)]
    rows += [(text.upper(), label, "test") for text, label, _ in rows[:8]]
    rows += [("A lovely day", "good", "test"), ("A filthy day", "good", "test")]
    return write_csv(tmp_path / "data.csv", [("text", "label", "split"), *rows])


def test_every_score_is_of_the_test_texts_that_are_new(textcls, home, tmp_path, leaky):
    model = tmp_path / "model"
    for command in (("train", "svm", leaky, "--out", model), ("evaluate", model), ("evaluate", model, leaky)):
        result = textcls(*command, "--json")
        assert (result.json["accuracy"], result.json["texts"]) == (0.5, 2)
        assert [line for line in result.err.splitlines() if "saw" in line or "Warning" in line] == [
            "The model saw 8 of the 10 texts in training, so the scores leave those out."
        ]
    assert textcls("compare", model, model, "--json").json["accuracy"] == [0.5, 0.5]
    assert [row["accuracy"] for row in textcls("compare", "svm", model, "--data", leaky, "--json").json] == [0.5, 0.5]
    assert textcls("sweep", "svm", leaky, "--grid", "c=1", "--seeds", 1, "--json").json[0]["accuracy"] == 0.5


def test_a_card_that_scored_seen_texts_is_scored_again(textcls, home, leaky):
    Library().save("leaky", load_corpus(leaky).rows)
    model = home / "runs" / "1" / "model"
    textcls("train", "svm", "leaky", "--out", model)
    write_json(model.with_name("job.json"), {"kind": "import", "job": {}})
    card = read_json(model / CARD)
    del card["seen_left_out"]
    write_json(model / CARD, card | {"test": card["test"] | {"accuracy": 0.9, "texts": 10}})
    pd.read_parquet(model / PREDICTIONS).drop(columns="seen").to_parquet(model / PREDICTIONS)
    assert textcls("evaluate", model, "--json").json["accuracy"] == 0.5
    assert textcls("compare", "leaky", "--json").json[0]["accuracy"] == 0.5
    assert textcls("checkpoints", "--json").json[-1]["accuracy"] == 0.5


def test_splits_that_only_repeat_the_training_texts_give_no_score(textcls, tmp_path):
    rows = [(*row, split) for row in zip(TEXTS, LABELS, strict=True) for split in ("train", "dev", "test")]
    data = write_csv(tmp_path / "data.csv", [("text", "label", "split"), *rows])
    result = textcls("train", "svm", data, "--out", tmp_path / "model", "--folds", 0, "--json")
    assert result.json["accuracy"] is None and result.json["validation"]["texts"] == 16


@pytest.mark.parametrize(
    ("given", "known", "expected"),
    [
        ([1, "1", "0", 2], [0.0, 1.0], ["1.0", "1.0", "0.0", "2"]),
        ([1.0, "1.0", "-1.00"], [-1, 1], ["1", "1", "-1"]),
        (["1", 0], ["0.0", "1.0"], ["1.0", "0.0"]),
        ([1, "True", "0"], [False, True], ["True", "True", "False"]),
        (["1", "1.0"], ["1", "1.0"], ["1", "1.0"]),
        (["GOOD", "very bad", "Bad"], ["good", "VeryBad", "bad", "Bad"], ["good", "VeryBad", "Bad"]),
        (["01", "1.10"], ["1", "1.1"], ["01", "1.10"]),
    ],
)
def test_labels_match_by_value(given, known, expected):
    assert spelled_as(given, known) == expected


def test_a_model_of_floats_on_a_file_of_whole_numbers(textcls, tmp_path):
    tiny("svm").fit(TEXTS, [float(label == "good") for label in LABELS]).save(tmp_path / "model")
    data = write_csv(tmp_path / "data.csv", [("text", "label"), ("A lovely day", 1), ("A filthy day", 0)])
    result = textcls("evaluate", tmp_path / "model", data, "--json").json
    assert (result["accuracy"], result["unknown_labels"]) == (1, [])


def test_with_many_classes_the_commonest_mistakes_stand_for_the_matrix(textcls, tmp_path):
    trained("svm").save(tmp_path / "model")
    data = write_csv(tmp_path / "many.csv", [("text", "label"), *((f"lovely {n}", f"c{n % 200}") for n in range(400))])
    shown = textcls("evaluate", tmp_path / "model", data).out
    assert "up to 30 labels" in shown and max(map(len, shown.splitlines())) < 120 and len(shown.splitlines()) < 240
    assert "true \\ predicted" in textcls("evaluate", tmp_path / "model", planted_csv(tmp_path / "few.csv")).out


def test_an_evaluation_draws_itself_with_labels_as_text():
    drawn = trained("svm").evaluate(["lovely", "filthy"], ["good", "<script>"], warn=False)._repr_html_()
    assert "<script>" not in drawn and "&lt;script&gt;" in drawn and "<td>50.0%</td>" in drawn
