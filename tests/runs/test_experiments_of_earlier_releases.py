"""The sweeps, cross-validations, studies and learning curves that each release stored."""

import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest

from textcls_core.runs import worker
from textcls_core.runs.run import Run, runs
from textcls_core.runs.summary import RunSummary

FIXTURES = Path(__file__).parents[1] / "formats" / "experiments"
TITLES = {1: "sweep", 3: "cross-validation", 5: "study", 7: "learning curve"}  # the next run is the same, but stopped


@pytest.fixture(params=["763df09", "d6e7ecf", "d67a044"])
def finished(request, home):
    shutil.copytree(FIXTURES / request.param, home)
    found = [RunSummary.of(run) for run in runs("experiment") if run.number % 2]
    assert len(found) == (3 if request.param == "763df09" else 4)
    return found


def stored_scores(summary):
    """Each arm's score, straight from the old file."""
    stored = json.loads(summary.run.result_file.read_bytes())
    match TITLES[summary.run.number]:
        case "sweep":
            return [fmean(trial["validation_accuracy"] for trial in stored[first::2]) for first in (0, 1)]
        case "cross-validation":
            return [fmean(stored["folds"])]
        case "study":
            return [fmean(arm["accuracy"]) for arm in stored["arms"].values()]
    return [point["accuracy"] for point in stored]


def test_a_finished_one_opens_with_its_own_figures_also_after_a_new_name(finished):
    for summary in finished:
        summary.run.rename("mine")
        table = RunSummary.of(summary.run).table()
        assert (summary.kind_title, summary.status.state) == (TITLES[summary.run.number], "finished")
        assert [row.score for row in table.rows] == pytest.approx(stored_scores(summary))
        assert all(row.is_whole for row in table.rows)
    sweep, folds, study = (summary.table() for summary in finished[:3])
    assert (sweep.best.arm, sweep.best.test_score) == ("max_length=50", 0.625)
    assert (folds.rows[0].pooled.accuracy, folds.rows[0].pooled.texts) == (0.7125, 80)
    assert len(study.study["claims"]) == 4 and all(claim["finding"] for claim in study.study["claims"])


def test_a_stopped_one_resumes_to_the_figures_of_its_finished_twin(finished, monkeypatch):
    monkeypatch.setattr(worker, "_set_up_process", lambda: None)
    for twin in finished:
        run = Run(twin.run.number + 1)
        assert run.status().state == "stopped" and RunSummary.of(run).table() is None
        worker.main(run.folder)
        assert run.status().state == "finished", run.status().error
        rows = RunSummary.of(run).table().rows
        assert [(row.arm, row.labels, row.finished) for row in rows] == [
            (row.arm, row.labels, row.finished) for row in twin.table().rows
        ]
        if not twin.plan.study:  # a study trains today's networks
            assert [row.score for row in rows] == pytest.approx(stored_scores(twin))
