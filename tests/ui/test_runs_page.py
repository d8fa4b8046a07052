"""Runs."""

import io
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from visiting import (
    click,
    downloaded,
    enter,
    finished,
    has_button,
    labelled,
    open_tab,
    rerun,
    save_planted,
    shown,
    visit,
)

from textcls_core.checkpoints import listing
from textcls_core.checkpoints.archive import as_zip
from textcls_core.data.library import Library
from textcls_core.experiments.plan import sweep
from textcls_core.experiments.studies.running import study_plan
from textcls_core.job import Job
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.system.storage import write_json


def test_a_renamed_run_is_still_chosen_here_and_in_another_tab(home):
    save_planted("mine")
    run = finished(Job(model="svm", data="mine"))
    other = visit("Classify", task="mine")
    assert f"#{run.number} SVM · full" in shown(other)
    app = enter(visit("Runs"), "Name", "first *try*")
    assert f"#{run.number} first *try*" in shown(enter(app, "Show the test score", True))
    name, content = downloaded(app, "Download")
    assert name == "first _try_.zip" and "weights.safetensors" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    assert f"#{run.number} SVM · first *try*" in shown(open_tab(other, "Example 2"))


@pytest.mark.parametrize(
    ("name", "button"), [("Runs", "Run again with changes"), ("Train", "Resume run 2"), ("Train", "Classify with it")]
)
def test_a_stale_tab_is_told_that_its_run_was_deleted(home, name, button):
    save_planted("mine")
    finished(Job(model="tfidf-lr", data="mine"))
    run = finished(Job(model="svm", data="mine"))
    run.write_status(Status(state="stopped"))
    app = visit(name, task="mine")
    run.delete()
    said = shown(click(app, button))
    assert re.search("2(” is not here| was deleted)", said) and "interrupted" not in said and not run.folder.exists()


def test_sweeps_and_studies_are_listed_and_deleted(home):
    plans = [sweep(Job(model="svm", data="r8"), {"c": [1, 2]}), study_plan("gates")]
    made = [runs.create("experiment", plan.model_dump(mode="json")) for plan in plans]
    for run in made:
        run.write_status(Status(state="stopped"))
    app = visit("Runs")
    for run, name in zip(made, ("SVM", "gates"), strict=True):
        click(app, f"Delete #{run.number} {name} for good")
        assert app.success[0].value.replace("\\", "") == f"Deleted #{run.number} {name}." and run not in runs.runs()
    assert has_button(app, "Train your first model")


def test_a_download_is_imported_again(own_model):
    app = visit("Runs")
    app.file_uploader[0].set_value(("Li Wei.zip", as_zip(listing.of_run(own_model)), "application/zip"))
    table = rerun(app).dataframe[0].value
    assert table[["name", "kind", "model"]].values.tolist() == [["Li Wei", "import", "HAN"], ["", "training", "HAN"]]


def test_run_again_fills_the_form_and_says_what_is_no_longer_here(home):
    save_planted("mine")
    run = finished(Job(model="svm", data="mine", options={"c": 3}))
    Library().delete("mine")
    job = run.manifest.job | {"options": {"c": 3, "gone": 1}}
    write_json(run.folder / "job.json", run.manifest.model_dump() | {"job": job})
    app = click(visit("Runs", task="toy-order", auto="toy-order"), "Run again with changes")  # a small corpus stands in
    assert labelled(app.number_input, "Penalty C").value == 3
    assert "Corpus: “mine” is not here" in shown(app) and "Options: “gone” is not here" in shown(app)


def test_an_earlier_run_says_which_of_its_options_a_new_run_cannot_have(home):
    shutil.copytree(Path(__file__).parents[1] / "formats" / "stopped" / "763df09", home)
    app = visit("Runs", runs="1")
    assert "can no longer be set" in shown(app) and "segmenter" not in app.code[0].value
    app = click(app, "Run again with changes")
    assert "can no longer be set" in shown(app) and has_button(app, "Start training") and not app.error
