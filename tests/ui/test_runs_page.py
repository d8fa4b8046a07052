"""Runs."""

import io
import re
import zipfile

import pytest
from driving import (
    alerts,
    download,
    expect,
    fill,
    go,
    open_at,
    press,
    settle,
    sources,
    tab,
)
from visiting import finished, rerun, save_planted, visit

from textcls_core.checkpoints import listing
from textcls_core.checkpoints.archive import as_zip
from textcls_core.data.library import Library
from textcls_core.experiments.studies.plan import StudyPlan
from textcls_core.experiments.sweeps import Sweep
from textcls_core.job import Job
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.system.storage import write_json


def test_a_renamed_run_is_still_chosen_here_and_in_another_tab(page):
    open_at(page, "/")
    save_planted("mine")
    run = finished(Job(model="svm", data="mine"))
    other = page.context.new_page()
    other.goto(page.url.split("?")[0] + "?task=mine")
    expect(sources(other)).to_contain_text(f"#{run.number} SVM · full")
    go(page, "Runs")
    fill(page, "Name", "first *try*", "textbox")
    page.get_by_text("Show the test score").first.click()
    settle(page)
    expect(sources(page)).to_contain_text(f"#{run.number} first *try*")
    name, content = download(page, "Download")
    assert name == "first _try_.zip" and "weights.safetensors" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    tab(other, "Example 2")
    expect(sources(other)).to_contain_text(f"#{run.number} SVM · first *try*")


@pytest.mark.parametrize(
    ("name", "button"), [("Runs", "Run again"), ("Train", "Resume run"), ("Train", "Classify with it")]
)
def test_a_stale_tab_is_told_that_its_run_was_deleted(page, name, button):
    save_planted("mine")
    finished(Job(model="tfidf-lr", data="mine"))
    run = finished(Job(model="svm", data="mine"))
    run.write_status(Status(state="stopped"))
    open_at(page, f"/{name}?task=mine")
    run.delete()
    press(page, button)
    expect(alerts(page).first).to_contain_text(re.compile(f"{run.number}(” is not here| was deleted)"))
    assert "interrupted" not in page.get_by_test_id("stMain").inner_text() and not run.folder.exists()


def test_sweeps_and_studies_are_listed_and_deleted(page):
    plans = {"sweep": Sweep(job=Job(model="svm", data="r8"), grid={"c": [1, 2]}), "study": StudyPlan(name="gates")}
    made = [runs.create(kind, plan.model_dump(mode="json")) for kind, plan in plans.items()]
    for run in made:
        run.write_status(Status(state="stopped"))
    open_at(page, "/Runs")
    for run, name in zip(made, ("SVM", "gates"), strict=True):
        press(page, f"Delete #{run.number} {name}")
        press(page, f"Delete #{run.number} {name} for good")
        expect(alerts(page).first).to_have_text(f"Deleted #{run.number} {name}.")
        assert run not in runs.runs()
    expect(page.get_by_text("Train your first model")).to_be_visible()


def test_a_download_is_imported_again(own_model):
    app = visit("Runs")
    app.file_uploader[0].set_value(("Li Wei.zip", as_zip(listing.of_run(own_model)), "application/zip"))
    table = rerun(app).dataframe[0].value
    assert table[["name", "kind", "model"]].values.tolist() == [["Li Wei", "import", "HAN"], ["", "training", "HAN"]]


def test_run_again_fills_the_form_and_says_what_is_no_longer_here(page):
    save_planted("mine")
    run = finished(Job(model="svm", data="mine", options={"c": 3}))
    Library().delete("mine")
    job = run.manifest.job | {"options": {"c": 3, "gone": 1}}
    write_json(run.folder / "job.json", run.manifest.model_dump() | {"job": job})
    open_at(page, "/Runs")
    press(page, "Run again with changes")
    expect(page.get_by_role("spinbutton", name="Penalty C", exact=True)).to_have_value("3")
    expect(alerts(page).filter(has_text="is not here")).to_contain_text(["Corpus: “mine”", "Options: “gone”"])
