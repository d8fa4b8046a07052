"""Texts with several labels, or none: from a file to an answer."""

import json
from pathlib import Path

import numpy as np
import pytest
from samples import as_long, tiny, topics, write_csv
from sklearn.metrics import f1_score

from textcls_core import TextClassifier, TextClsError, load, load_corpus
from textcls_core.data.library import Library
from textcls_core.data.multi_label import as_matrix
from textcls_core.training.objectives import MultiLabel

pytestmark = pytest.mark.filterwarnings("ignore:Texts with none of the labels")
TEXTS, LABELS = topics()
NAMES = ["food", "noise", "price"]


def test_every_way_of_saving_them_gives_the_same_corpus(tmp_path, home):
    def cells(write):
        return [("text", "label"), *zip(TEXTS, map(write, LABELS), strict=True)]

    lines = (json.dumps({"text": text, "labels": labels}) for text, labels in zip(TEXTS, LABELS, strict=True))
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    ticks = [
        ("text", *NAMES),
        *(
            (
                text,
                *(
                    mark if name in labels else blank
                    for name, mark, blank in zip(NAMES, ("Yes", 1, "x"), ("no", 0, ""), strict=True)
                ),
            )
            for text, labels in zip(TEXTS, LABELS, strict=True)
        ),
    ]
    first, *others = [
        load_corpus(tmp_path / "a.jsonl"),
        load_corpus(write_csv(tmp_path / "pandas.csv", cells(repr))),
        load_corpus(write_csv(tmp_path / "joined.csv", cells("; ".join)), label_separator=";"),
        load_corpus(write_csv(tmp_path / "wide.csv", cells("；".join)), label_separator=";"),
        load_corpus(write_csv(tmp_path / "ticks.csv", ticks), label_column=NAMES),
    ]
    assert all(other.rows.equals(first.rows) for other in others)
    assert (
        dict(zip(first.test.text, first.test.label, strict=True)).items()
        <= dict(zip(TEXTS, LABELS, strict=True)).items()
    )
    assert Library().save("mine", first.rows).classes == 3 and load_corpus("mine").train.equals(first.train)
    with pytest.warns(UserWarning, match="name the label separator, such as ';'"):
        assert not load_corpus(tmp_path / "joined.csv").multi_label
    with pytest.raises(TextClsError, match="row 2: The column 'food' has 'maybe'"):
        load_corpus(
            write_csv(tmp_path / "odd.csv", [ticks[0], ("a text", "maybe", 1, ""), *ticks[1:]]), label_column=NAMES
        )


def test_a_network_starts_at_the_odds_of_each_label():
    labels = [["usual"] * (number % 4 > 0) + ["rare"] * (number % 10 == 0) for number in range(len(TEXTS))]
    model = tiny("lstm", epochs=1, learning_rate=1e-5).fit(TEXTS, labels)
    assert model.trained_.network.output.bias.sigmoid().tolist() == pytest.approx([0.1, 0.75], abs=0.02)


def test_a_rare_label_is_on_every_side(tmp_path):
    rows = [
        (text, ";".join(labels + ["rare"] * (number % 80 == 0)))
        for number, (text, labels) in enumerate(zip(TEXTS, LABELS, strict=True))
    ]
    corpus = load_corpus(write_csv(tmp_path / "a.csv", [("text", "label"), *rows]), label_separator=";")
    assert all(
        any("rare" in labels for labels in split.label) for split in (corpus.train, corpus.validation, corpus.test)
    )


@pytest.mark.parametrize(
    "name",
    ["svm", "tfidf-lr", "nb-svm", "wca-dcnn", "gcn-attention", *map(as_long, ["cgga", "cahan-sum", "transformer"])],
)
def test_a_model_learns_each_label_and_explains_it(name, tmp_path):
    changes = {"epochs": 8} if "svm" not in name and name != "tfidf-lr" else {}
    tiny(name, **changes).fit(*topics(600)).save(tmp_path / "model")
    model, (texts, labels) = load(tmp_path / "model"), topics(60, seed=1)
    predicted = model.predict(texts)
    assert type(predicted) is list and [] in predicted and predicted == [one.labels for one in model.classify(texts)]
    scores = model.evaluate(texts, labels).scores.summary()
    for kind in ("micro", "macro"):
        expected = f1_score(as_matrix(labels, NAMES), as_matrix(predicted, NAMES), average=kind)
        assert scores[f"{kind}_f1"] == pytest.approx(expected) and expected > 0.85
    for label, word in (("food", "soup"), ("price", "costly")):
        tokens = model.explain("the soup was near our costly room", label=label).tokens
        assert max(tokens, key=lambda token: token.score).text == word


@pytest.mark.parametrize("name", ["frozen-encoder", "bert"])
def test_two_labels_are_two_questions_for_a_pretrained_model(name, tiny_backbones, home, tmp_path):
    labels = [[NAMES.index(one) for one in some if one != "price"] for some in LABELS]
    options = {"epochs": 4, "learning_rate": 0.01, "lora_rank": 0, "batch_size": 16} if name == "bert" else {}
    TextClassifier(name, "quick", options).fit(TEXTS, labels).save(tmp_path / "model")
    model = load(tmp_path / "model")
    assert len(model.header_.thresholds) == 2 and np.ptp(model.predict_proba(TEXTS).sum(axis=1)) > 0
    texts = ["the room we stayed in was near the station", "the soup in the room was near the station"]
    texts += ["the room we stayed in was loud after breakfast", "we stayed in the loud room with our soup"]
    assert model.predict(texts) == [[], [0], [1], [0, 1]]


def test_a_threshold_has_the_best_f1():
    probabilities, true = np.array([[0.9, 0.3, 0.2, 0.2, 0.1]]).T, np.array([[1, 1, 1, 0, 0]]).T
    assert MultiLabel(1).fit_thresholds(probabilities, true) == pytest.approx([0.15])


def test_the_command_line(textcls, tmp_path, home):
    data = write_csv(tmp_path / "a.csv", [("text", "label"), *zip(TEXTS, map(";".join, LABELS), strict=True)])
    model, flag = tmp_path / "model", ("--label-separator", ";")
    assert textcls("inspect", data, *flag, "--json").json["labels"] == {
        name: sum(name in some for some in LABELS) for name in NAMES
    }
    trained = textcls("train", "tfidf-lr", data, *flag, "--out", model, "--refit", "--json").json
    scores = textcls("evaluate", model, "--json").json
    assert (scores["micro_f1"], scores["macro_f1"]) == (trained["micro_f1"], trained["macro_f1"])
    assert {"precision", "recall", "missed", "false_alarms"} < set(scores["classes"][0])
    assert "micro f1: 100" in textcls("evaluate", model, data, *flag).out
    assert textcls("predict", model, "the costly soup", "--json").json[0]["labels"] == ["food", "price"]
    assert "food: " in textcls("predict", model, "--file", data, "--out", tmp_path / "out.csv").out
    assert textcls("report", model, data, "--json").json["shares"]["food"]["counted"] == pytest.approx(
        np.mean(["food" in some for some in LABELS])
    )
    for command in (
        ("sweep", "svm", data, *flag, "--grid", "c=1,2"),
        ("train", "svm", data, *flag, "--out", model, "--folds", 3),
        ("compare", model, model),
        ("compare", "svm", "--data", data, *flag, "--curve"),
        ("explain", model, "the soup", "--flip"),
    ):
        assert "needs one label for each text" in textcls(*command).refusal
    assert "choose svm" in textcls("train", "knn", data, *flag, "--out", model).refusal
    assert "gives exactly one" in textcls("evaluate", "en-reviews/svm", data, *flag).refusal


def test_a_stored_model_of_several_labels_answers_as_it_did():
    fixture = Path(__file__).parent / "formats" / "others"
    expected = json.loads((fixture / "several-labels-2.json").read_text())
    assert load(fixture / "several-labels-2").predict(list(expected)) == list(expected.values())


@pytest.mark.parametrize("separator", [";", " | ", "#", None])
def test_a_models_own_labels_say_how_to_read_a_file(textcls, tmp_path, separator):
    """None: a yes/no column for each label."""
    TextClassifier("svm").fit(*topics()).save(tmp_path / "model")
    texts, labels = topics(120, seed=1)
    names = ["food", "noise", "price"]
    cells = [[separator.join(some)] if separator else [int(name in some) for name in names] for some in labels]
    rows = [(text, *more) for text, more in zip(texts, cells, strict=True)]
    file = write_csv(tmp_path / "new.csv", [("text", *(["label"] if separator else names)), *rows])
    scored = textcls("evaluate", tmp_path / "model", file, "--json").json
    assert scored["texts"] == 120 and scored["macro_f1"] > 0.95
    share = textcls("report", tmp_path / "model", file, "--checked", file, "--json").json["shares"]["food"]["share"]
    assert share == pytest.approx(sum("food" in some for some in labels) / 120)
