"""What the commands say of the files that they read."""

import gc

import pytest
from samples import flags, planted, planted_csv, trained, write_csv

from textcls_core import classify_file
from textcls_core.models.answers import Answer


@pytest.fixture
def model(tmp_path):
    trained("svm").save(tmp_path / "model")
    return tmp_path / "model"


def test_every_command_names_the_header_and_columns_that_it_chose(textcls, model, tmp_path):
    data = planted_csv(tmp_path / "a.csv", 60, header=("said", "class"), encoding="utf-16")
    for command in (
        ["inspect", data],
        ["predict", model, "--file", data],
        ["evaluate", model, data],
        ["train", "svm", data, "--out", tmp_path / "new", *flags("svm")],
        ["sweep", "svm", data, "--grid", "c=1,2", "--estimate"],
    ):
        finished = textcls(*command, "--json")
        label = "" if command[0] == "predict" else "; label column: class"
        assert finished.json and f"encoding: utf-16; header: row 1; text column: said{label}." in finished.err


@pytest.mark.parametrize("flag", ["--split-column", "--sheet"])
def test_a_repeated_flag_is_refused(textcls, tmp_path, flag):
    refusal = textcls("inspect", planted_csv(tmp_path / "a.csv"), flag, "text", flag, "label").refusal
    assert f"{flag} takes one name, but got 'text', 'label'" in refusal


@pytest.mark.parametrize("out", [False, True])
def test_json_answers_are_not_kept_in_memory(textcls, model, tmp_path, monkeypatch, out):
    alive, classify_rows = [], classify_file.classify_rows

    def counting(*arguments):
        before = sum(type(thing) is Answer for thing in gc.get_objects())
        yield from classify_rows(*arguments)
        alive.append(sum(type(thing) is Answer for thing in gc.get_objects()) - before)

    monkeypatch.setattr(classify_file, "classify_rows", counting)
    texts, _ = planted(1200)
    data = write_csv(tmp_path / "a.csv", [["text"], *([text] for text in texts)])
    answers = textcls("predict", model, "--file", data, "--json", *["--out", tmp_path / "b.csv"] * out).json
    assert [answer["label"] for answer in answers] == trained("svm").predict(texts).tolist()
    assert alive[0] < 10
