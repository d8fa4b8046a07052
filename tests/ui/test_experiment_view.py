"""The one view of an experiment, and the settings that a comparison lists."""

import csv
import io
import shutil
from pathlib import Path

import pytest
from visiting import downloaded, labelled, rerun, save_planted, shown, visit

from textcls_core.experiments import table as tables
from textcls_core.experiments.plan import comparison, sweep
from textcls_core.job import Job
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.system.storage import write_json


def finished_experiment(plan):
    run = runs.create("experiment", plan.model_dump(mode="json"))
    write_json(run.result_file, tables.run(plan, plan.job.corpus()).model_dump(mode="json"))
    run.write_status(Status(state="finished"))
    return run


@pytest.mark.parametrize("release", ["763df09", "d6e7ecf", "d67a044"])
def test_every_experiment_of_a_release_is_shown(home, release):
    shutil.copytree(Path(__file__).parents[1] / "formats" / "experiments" / release, home)
    app = visit("Runs")
    app.multiselect[0].set_value([str(run.number) for run in runs.runs()])
    said = shown(rerun(app)).replace("\\", "")
    assert "Best on validation: Longest text 50, with 100.0%" in said and "Each of the 80 texts" in said
    assert not app.error and len(app.get("vega_lite_chart")) == (2 if release == "763df09" else 3)
    assert {"sweep", "cross-validation", "study"} <= set(app.dataframe[0].value["kind"])


def test_two_jobs_are_compared_on_validation_and_the_test_scores_wait(home):
    save_planted("mine", count=400)
    jobs = {f"cut at {length}": Job(model="svm", data="mine", options={"max_length": length}) for length in (2, 50)}
    finished_experiment(comparison(jobs, seeds=3, on_validation=True))
    app = visit("Train", task="mine")
    assert "cut at 50 is better than cut at 2, by" in shown(app) and not app.metric
    assert any(box.label == "Settings that differ: Longest text" for box in app.expander)
    rows = list(csv.DictReader(io.StringIO(downloaded(app, "CSV")[1].decode("utf-8-sig"))))
    assert [(row["Corpus"], row["Preset"], row["Longest text"]) for row in rows] == [
        ("mine", "full", "2"),
        ("mine", "full", "50"),
    ]
    assert rb"Longest text & 2 & 50 \\" in downloaded(app, "LaTeX")[1]
    labelled(app.toggle, "Show the test score").set_value(True)
    assert len(rerun(app).metric) == 2


@pytest.mark.parametrize("grid", [{"c": [1.0, 2.0], "unit": ["word", "char"]}, {"unit": ["word", "char"]}])
def test_a_sweep_of_any_shape_has_a_chart(home, grid):
    save_planted("mine")
    finished_experiment(sweep(Job(model="svm", data="mine"), grid, seeds=1))
    app = visit("Runs")
    assert len(app.get("vega_lite_chart")) == 1 and len(app.dataframe[1].value) == 2 ** len(grid)


def test_compare_lists_the_settings_in_which_two_models_differ(home):
    app = visit("Compare", model="cgga", against="svm")
    settings = app.expander[0].dataframe[0].value.set_index("Setting")
    assert settings.loc["Model"].tolist() == ["CGGA", "SVM"] and {"Corpus", "Preset"} < set(settings.index)
    assert "Seed" not in settings.index and b"Corpus & " in downloaded(app, "LaTeX")[1]
