"""The command line."""

import csv
import shlex
import sys
import tomllib

import openpyxl
import pytest
from samples import flags, planted, planted_csv, trained, write_csv

from textcls_core import load
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading
from textcls_core.job import Job
from textcls_core.models.registry import MODELS
from textcls_core.system import paths


@pytest.fixture
def model(tmp_path):
    trained("svm").save(tmp_path / "model")
    return tmp_path / "model"


def test_listings(textcls):
    assert [one["name"] for one in textcls("models", "--json").json] == list(MODELS) and len(MODELS) == 26
    assert "zh-reviews/cahan-sum" in [one["name"] for one in textcls("checkpoints", "--json").json]
    assert {one["name"]: one["available"] for one in textcls("corpora", "--json").json}["zh-reviews"]
    for command, expected in [(["models"], "nb-svm"), (["models", "cgga"], "kernel_size"), (["corpora"], "SnowNLP")]:
        assert expected in textcls(*command).out


def test_train_then_use(textcls, tmp_path):
    data, out = planted_csv(tmp_path / "my data.csv"), tmp_path / "out"
    assert textcls("inspect", data, "--json").json["labels"] == {"bad": 80, "good": 80}
    assert "splendid" in textcls("inspect", data).out
    result = textcls("train", "han", data, "--out", out, *flags("han"), "--json").json
    assert result["accuracy"] > 0.9 and result["parameters"] == load(out).card_.parameters
    for more in ([], [data]):
        scored = textcls("evaluate", out, *more, "--json").json
        assert (scored["accuracy"], scored["labels"], scored["texts"]) == (result["accuracy"], ["bad", "good"], 32)
    assert "saw 128 of the 160" in textcls("evaluate", out, data, "--split", "all").err
    assert [one["label"] for one in textcls("predict", out, "Lovely.", "Filthy.", "--json").json] == ["good", "bad"]
    files = ["--html", tmp_path / "a.html", "--svg", tmp_path / "a.svg"]
    found = textcls("explain", out, "Lovely room. We stayed.", "--faithfulness", "--flip", *files, "--json").json
    assert (len(found["tokens"]), len(found["sentences"])) == (6, 2) and "attention" in found["faithfulness"]["methods"]
    assert all("Lovely" in (tmp_path / name).read_text(encoding="utf-8") for name in ("a.html", "a.svg"))


@pytest.mark.skipif(sys.platform == "win32", reason="the command is split here as a POSIX shell would")
def test_a_jobs_command_and_python_repeat_it(textcls, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = planted_csv(tmp_path / "it's $data.csv", header=("what was said", "y"))
    job = Job(
        model="ccnn",
        data=str(data),
        preset="quick",
        options={"epochs": 1},
        seed=3,
        device="cpu",
        reading=Reading(("what was said",)),
    )
    expected = job.run().predict_proba(["lovely room"]).tolist()
    assert textcls(*shlex.split(job.command())[1:]).code == 0
    assert load("my-model", "cpu").predict_proba(["lovely room"]).tolist() == expected
    exec(job.python(), {})
    assert load("my-model", "cpu").predict_proba(["lovely room"]).tolist() == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "cgga", "zh-reviews"], "--out"),
        (["train", "cgga", "zh-reviews", "--out", "x", "--set", "layers"], "NAME=VALUE"),
        (["train", "cgga", "zh-reviews", "--out", "x", "--set", "layers=many"], "layers='many'"),
        (["train", "cgga", "nowhere.csv", "--out", "x"], "zh-reviews"),
        (["predict", "zh-reviews/gpt", "好"], "textcls checkpoints"),
        (["predict", "zh-reviews/svm", " "], "empty"),
        (["predict", "zh-reviews/svm"], "--file"),
        (["predict", "zh-reviews/svm", "--file", "nowhere.csv", "--json"], "nowhere.csv"),
        (["explain", "zh-reviews/svm", "好", "--method", "lime"], "occlusion"),
        (["explain", "zh-reviews/svm", "好", "--html", "."], "is a directory"),
        (["compare", "zh-reviews/svm", "en-reviews/svm"], "different texts"),
        (["study", "colour"], "gates"),
        (["sweep", "han", "zh-reviews", "--grid", "kernel_size=3,5"], "no option"),
    ],
)
def test_a_mistake_is_one_line_and_exit_code_2(textcls, arguments, message):
    assert message in textcls(*arguments).refusal


ROWS = [["id", "内容"], ["1", "Lovely room,\nsplendid."], ["2", ""], ["-3", "=1+1 filthy"], ["@4", "NA"]]


def test_a_file_gives_one_answer_for_each_row(textcls, model, tmp_path):
    answers = textcls("predict", model, "--file", write_csv(tmp_path / "in.csv", ROWS, "gb18030"), "--json").json
    assert [one["label"] for one in answers[:3]] == ["good", None, "bad"] and len(answers) == 4
    assert answers[1]["reason"] == "it is empty"
    (tmp_path / "lines.txt").write_text("Lovely, really\n\nFilthy, sadly\n", encoding="utf-8")
    assert [one["label"] for one in textcls("predict", model, "--file", tmp_path / "lines.txt", "--json").json] == [
        "good",
        None,
        "bad",
    ]


def test_written_files_keep_their_columns_and_run_nothing(textcls, model, tmp_path):
    source = write_csv(tmp_path / "in.csv", ROWS)
    for name in ("out.csv", "out.xlsx"):
        assert textcls("predict", model, "--file", source, "--out", tmp_path / name, "--threshold", 0.6).code == 0
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["id", "内容", "predicted_label", "confidence", "second_choice", "needs_review", "note"]
    assert [row[:2] for row in rows] == [*ROWS[1:3], ["-3", "'=1+1 filthy"], ["'@4", "NA"]]
    assert [rows[0][2], *rows[0][4:6]] == ["good", "bad", "no"] and rows[1][5] == rows[3][5] == "yes"
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B4"]
    assert (cell.value, cell.data_type) == ("=1+1 filthy", "s")


def test_a_file_is_read_only_as_far_as_it_has_been_classified(tmp_path):
    from textcls_core.classify_file import classify_rows
    from textcls_core.data.reading.columns import choose

    table = open_table(write_csv(tmp_path / "in.csv", [["text"], *([text] for text in planted(3000)[0])]), Reading())
    columns, rows, read = choose(table, Reading(), labelled=False), table.rows, []
    table.rows = lambda: (read.append(row) or row for row in rows())
    next(classify_rows(trained("svm").trained_, table, columns))
    assert len(read) == 500


def test_a_new_labelled_file_is_scored_whole(textcls, model, tmp_path):
    data = write_csv(
        tmp_path / "new.csv", [("text", "label"), ("Lovely", "good"), ("Filthy", "bad"), ("Room", "neutral")]
    )
    result = textcls("evaluate", model, data, "--json")
    assert (result.json["texts"], result.json["unknown_labels"]) == (3, ["neutral"]) and "'neutral'" in result.err


def test_compare(textcls):
    table = textcls("compare", "zh-reviews", "--json").json
    assert "zh-reviews/svm" in [row["name"] for row in table]
    assert all(row["interval"][0] < row["accuracy"] < row["interval"][1] for row in table)
    pair = textcls("compare", table[0]["name"], table[-1]["name"], "--json").json
    assert pair["difference"] == pytest.approx(
        table[0]["accuracy"] - table[-1]["accuracy"], abs=1e-4
    )  # one of them saw a test text
    assert "textcls train svm sogou-news" in textcls("compare", "sogou-news").err


@pytest.mark.skipif(sys.platform == "win32", reason="there the server is a child process")
@pytest.mark.parametrize("classroom", [False, True])
def test_only_a_classroom_listens_beyond_localhost_and_it_says_so(textcls, monkeypatch, classroom):
    started = []
    monkeypatch.setattr(
        "os.execve", lambda _, command, environment: started.append((command, environment)) or sys.exit()
    )
    said = textcls("app", *["--classroom"] * classroom).err
    command, environment = started[0]
    assert ["--server.address=0.0.0.0" in command, bool(environment["TEXTCLS_CLASSROOM"]), "every network" in said] == [
        classroom
    ] * 3
    assert not classroom or (
        f"The code is: {environment['TEXTCLS_CODE']}\n" in said and len(environment["TEXTCLS_CODE"]) == 8
    )
    settings = tomllib.loads((paths.APP_ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert (settings["server"]["address"], settings["browser"]["gatherUsageStats"]) == ("localhost", False)


@pytest.mark.filterwarnings("always")
def test_a_warning_of_every_trial_is_shown_once(textcls, home, tmp_path):
    texts, labels = planted()
    rows = [(text, label, "train") for text, label in zip(texts, labels, strict=True)]
    rows += [("A lovely day", "good", "test"), ("A plain day", "odd", "test")]
    data = write_csv(tmp_path / "data.csv", [("text", "label", "split"), *rows])
    shown = textcls("sweep", "svm", data, "--grid", "c=1,2", "--seeds", 1)
    assert shown.err.count("does not know these labels") == 1
