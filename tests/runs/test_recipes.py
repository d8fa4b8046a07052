"""A run's command and its Python train the model that the run holds."""

import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from samples import planted, planted_csv, tiny_options, trained, write_csv

from textcls_core import load
from textcls_core.checkpoints.archive import as_zip
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.library import Library
from textcls_core.data.reading.table import Reading
from textcls_core.experiments.plan import typed_values
from textcls_core.job import Job, train_and_save
from textcls_core.runs.importing import import_zip
from textcls_core.runs.run import Run
from textcls_core.runs.summary import RunSummary
from textcls_core.system.storage import read_json, write_json

TEXTS = planted(6, seed=3)[0]


@pytest.fixture(autouse=True)
def folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("textcls_core.experiments.cross_validation.FEW_ROWS", 0)  # cross-validation changes no model


def answers(folder):
    return load(folder, "cpu").predict_proba(TEXTS).tolist()


def check_recipes(job, expected, textcls):
    assert textcls(*shlex.split(job.command())[1:]).code == 0
    assert answers("my-model") == expected
    shutil.rmtree("my-model")
    exec(job.python(), {})
    assert answers("my-model") == expected


def imported(job, left_out=""):
    train_and_save(job, job.corpus(), Path("first"))
    card = read_json(Path("first/card.json"))
    write_json(Path("first/card.json"), {name: value for name, value in card.items() if name != left_out})
    Path("model.zip").write_bytes(as_zip(Checkpoint.at(Path("first"))))
    return RunSummary.of(import_zip(Path("model.zip")))


def lstm(**settings):
    planted_csv(Path("data.csv"), 60)
    options = tiny_options("lstm", epochs=2, train_size=30)
    return Job(model="lstm", data="data.csv", preset="quick", options=options, seed=2, device="cpu", **settings)


@pytest.mark.parametrize("left_out", ["", "job"], ids=["today's card", "an older card"])
def test_an_imported_refitted_model_of_another_preset(textcls, left_out):
    job = lstm(refit=True, preset_values={"dropout": 0.05})
    Library().save("mine", job.corpus().rows)
    summary = imported(job.model_copy(update={"data": "mine"}), left_out)
    assert summary.checkpoint.card.refit
    check_recipes(summary.recipe, answers("first"), textcls)


def test_an_imported_distilled_model_whose_unlabelled_texts_hold_test_texts(textcls):
    trained("svm").save("teacher")
    job = lstm(teacher="teacher", unlabelled="more.csv", reading=Reading(("text",)))
    texts = pd.concat([job.corpus().test.text, pd.Series(planted(10, seed=9)[0])])
    write_csv(Path("more.csv"), [["review", "text"], *(["the room", text] for text in texts)])
    summary = imported(job)
    assert summary.checkpoint.card.unlabelled_texts == 10
    check_recipes(summary.recipe, answers("first"), textcls)


def test_an_older_card_that_does_not_say_everything_gives_no_recipe():
    assert imported(lstm(), left_out="job").recipe is None


@pytest.mark.parametrize("release", ["763df09", "d6e7ecf"])
def test_an_earlier_releases_run(textcls, home, release):
    shutil.copytree(Path(__file__).parents[1] / "formats" / "stopped" / release, home)
    job = RunSummary.of(Run(1)).recipe
    then = Checkpoint.at(Run(1).model_folder).header.options
    assert job.resolved().model_dump() == then
    assert bool(job.retired) == (release == "763df09")
    # A command cannot set a retired option, so it trains the run's model with today's values of those.
    settable = job.model_copy(update={"options": job.changes, "preset_values": {}})
    train_and_save(settable, job.corpus(), Path("first"))
    check_recipes(job, answers("first"), textcls)
    now = load("my-model", "cpu").header_.options
    assert {name for name in then if then[name] != now[name]} == set(job.retired)


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("250, 1,000", "250 1000"),
        ("250,1,000,4,000", "250 1000 4000"),
        ("500; 1,500; 1,200,000", "500 1500 1200000"),
        ("250，1，000、2,500", "250 1000 2500"),
        ("1,000", "1000"),
        ("100,200,300", "100 200 300"),
        ("3,5, 7,", "3 5 7"),
        ("0,0.001,0.050,0", "0 0.001 0.050 0"),
        ("gtru，relu", "gtru relu"),
    ],
)
def test_a_comma_inside_a_number_parts_nothing(typed, values):
    assert typed_values(typed) == values.split()


def test_a_sweeps_command_reads_thousands(textcls):
    planted_csv(Path("data.csv"), 60)
    found = textcls("sweep", "svm", "data.csv", "--grid", "bigrams=250, 1,000", "--seeds", 1, "--json").json
    assert [trial["options"]["bigrams"] for trial in found] == [250, 1000]
