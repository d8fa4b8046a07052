"""The list of checkpoints is read once, and follows every change at once."""

import shutil

from textcls_core.checkpoints import listing
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.checkpoints.run_folder import MANIFEST, RunFolder
from textcls_core.runs import run as runs
from textcls_core.system import paths
from textcls_core.system.storage import read_json, write_json


def new_run(model):
    run = RunFolder(runs.create("model", {}, "").number)
    shutil.copytree(paths.SHIPPED / "en-reviews" / model, run.model_folder)
    return run


def listed():
    return [(one.header.model, one.title) for one in listing.of_runs("")]


def test_nothing_is_read_a_second_time(home, monkeypatch):
    new_run("svm")
    first = listing.checkpoints()
    monkeypatch.delattr(Checkpoint, "at")
    assert listing.checkpoints() == first


def test_a_renamed_a_replaced_and_a_deleted_model_show_at_once(home):
    run = new_run("svm")
    assert listed() == [("svm", "")]
    write_json(run.folder / MANIFEST, read_json(run.folder / MANIFEST) | {"title": "Mine"})
    assert listed() == [("svm", "Mine")]
    shutil.rmtree(run.model_folder)
    assert listed() == []
    shutil.copytree(paths.SHIPPED / "en-reviews" / "han", run.model_folder)
    assert listed() == [("han", "Mine")]
