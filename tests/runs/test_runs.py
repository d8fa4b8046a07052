"""Background runs, with real worker processes."""

import multiprocessing
import subprocess
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest
from samples import planted, planted_csv, tiny_options
from workers import KILLED, die_in, fork_worker, stop_after_an_epoch

from benchmarks.live import wait_for
from textcls_core import TextClsError, load, load_corpus
from textcls_core.checkpoints import listing
from textcls_core.data.library import Library
from textcls_core.job import Job
from textcls_core.runs import classroom, queue
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.runs.summary import RunSummary, differences
from textcls_core.system.messages import Message, translate
from textcls_core.system.storage import read_json, write_json

EPOCHS = 25  # so that there is time to kill it


def worker_of(run):
    return next(child for child in multiprocessing.active_children() if child.name == str(run.folder))


@pytest.fixture
def job(home, tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "start_worker", fork_worker)
    yield Job(
        model="cgga",
        data=str(planted_csv(tmp_path / "data.csv", 400)),
        preset="quick",
        options=tiny_options("cgga", epochs=EPOCHS),
        device="cpu",
    )
    for run in runs.runs():
        run.stop()


def test_a_run_of_format_1_trains_the_network_of_format_1(job):
    job.options["epochs"] = 1
    run = runs.create("model", job.model_dump(mode="json", include={"model", "data", "preset", "options"}))
    write_json(run.folder / "job.json", read_json(run.folder / "job.json") | {"format": 1})
    run.start()
    wait_for(lambda: run.status().state == "finished")
    options = listing.of_run(run).header.options
    assert (options["add_mean"], options["segmenter"]) == (True, "jieba")


@pytest.mark.long
def test_a_killed_run_shows_as_interrupted_and_resumes_to_the_same_model(job):
    run = runs.submit("model", job)
    wait_for(lambda: len(run.status().history) >= 2)
    worker_of(run).kill()
    wait_for(lambda: run.status().state == "interrupted")
    before = run.status().history
    assert not run.has_model and len(before) < EPOCHS
    queue.resume(run)
    expected = job.run().predict_proba(planted(20)[0])
    wait_for(lambda: run.status().state == "finished")
    model = load(f"data/cgga-run{run.number}", "cpu")
    assert model.header_.history[: len(before)] == before  # with their times, so they were not done again
    np.testing.assert_array_equal(model.predict_proba(planted(20)[0]), expected)


def test_runs_queue_and_stop_keeps_the_best_epoch(job):
    first = runs.submit("model", job.model_copy(update={"options": job.options | {"epochs": 500}}))
    second, third = (runs.submit("model", job.model_copy(update={"data": "nowhere"})) for _ in range(2))
    wait_for(lambda: first.status().history)
    assert second.status().state == third.status().state == "queued"
    with pytest.raises(TextClsError, match="still going"):
        first.delete()
    third.stop()
    first.stop()
    wait_for(lambda: second.status().state == "failed")
    assert "no corpus" in second.status().error
    assert (first.status().state, third.status().state) == ("stopped", "stopped") and not third.has_model
    stopped = listing.of_run(first)
    assert stopped.unfinished == f"stopped after {len(stopped.header.history)} of 500 epochs"
    assert "epochs" not in stopped.changes and "epochs" not in RunSummary.of(first).changes

    first.rename("  long ../one ")
    assert listing.checkpoints()[-1].title == "long ../one"
    assert differences([RunSummary.of(first), RunSummary.of(second)]).index.tolist() == ["corpus", "epochs"]
    third.delete()
    assert runs.create("model", {}).number == 4 and [run.number for run in runs.runs()] == [1, 2, 4]


def test_a_visitor_has_their_own_things_and_one_quick_run(home, tmp_path, monkeypatch):
    monkeypatch.setattr(runs.Run, "start", lambda run: None)
    path = planted_csv(tmp_path / "data.csv")
    Library("ann").save("../mine", load_corpus(path).rows)
    assert "../mine" in Library("ann") and "../mine" not in Library("bo") and Library().saved() == []
    mine = Job(model="svm", data="../mine", preset="quick", owner="ann")
    for change in ({"preset": "full"}, {"options": {"max_length": 9}}, {"model": "han", "options": {"epochs": 99}}):
        with pytest.raises(TextClsError, match="only quick and tiny runs"):
            queue.start_training(mine.model_copy(update=change))
    with pytest.raises(TextClsError, match="no longer saved"):
        mine.model_copy(update={"data": str(path)}).corpus()
    run = queue.start_training(mine)
    with pytest.raises(TextClsError, match="one run at a time"):
        queue.start_training(mine.model_copy(update={"seed": 1}))
    mine.run().save(run.model_folder)
    seen = {owner: "../mine/svm-run1" in [one.name for one in listing.checkpoints(owner)] for owner in ("ann", "bo")}
    assert seen == {"ann": True, "bo": False}


def test_a_stopped_run_resumes_to_the_same_model(job):
    job.options["epochs"] = 3
    run = runs.create("model", job.model_dump(mode="json"))
    fork_worker(run.folder, stop_after_an_epoch).join()
    assert run.status().state == "stopped"
    before = listing.of_run(run).header.history
    queue.resume(run)
    expected = job.run().predict_proba(planted(20)[0])
    wait_for(lambda: run.status().state == "finished")
    model = load(run.model_folder, "cpu")
    assert model.header_.history[: len(before)] == before and len(before) < 3 and not model.card_.stopped
    np.testing.assert_array_equal(model.predict_proba(planted(20)[0]), expected)


@pytest.fixture
def no_worker(home, monkeypatch):
    monkeypatch.setattr(runs.Run, "start", lambda run: None)


def test_the_same_job_asked_twice_is_one_run_until_it_ends(no_worker):
    job = Job(model="svm", data="zh-reviews")
    first = queue.start_training(job)
    assert queue.start_training(job) == first != queue.start_training(job.model_copy(update={"seed": 1}))
    first.write_status(Status(state="finished"))
    assert queue.start_training(job).number == 3


def test_a_visitors_corpora_and_runs_have_limits_of_their_own(no_worker, tmp_path):
    rows = load_corpus(planted_csv(tmp_path / "data.csv")).rows
    for number in range(classroom.MAX_CORPORA):
        classroom.save_corpus("ann", f"mine {number}", rows)
    with pytest.raises(TextClsError, match="20 corpora"):
        classroom.save_corpus("ann", "one more", rows)
    job = Job(model="svm", data="mine 0", preset="quick", owner="ann")
    for _ in range(classroom.MAX_RUNS):
        queue.start_training(job).write_status(Status(state="finished"))
    with pytest.raises(TextClsError, match="20 runs"):
        queue.start_training(job)


@pytest.mark.parametrize(
    "act", [runs.Run.status, runs.Run.stop, runs.Run.start, runs.Run.delete, queue.resume, lambda run: run.rename("x")]
)
def test_a_deleted_run_says_so_and_does_not_come_back(home, act):
    run = runs.create("model", {})
    run.write_status(Status(state="stopped"))
    run.delete()
    with pytest.raises(TextClsError, match="Run 1 was deleted"):
        act(run)
    assert not run.folder.exists()


def test_a_workers_sentences_can_still_be_translated(home):
    run, said = runs.create("model", {}), Message("{count} of {what}", count=3, what=Message("texts"))
    run.write_status(Status(state="failed").model_copy(update={"error": said, "warnings": [said, "plain"]}))
    status, gettext = run.status(), {"{count} of {what}": "{what}之{count}", "texts": "文本"}.get
    assert [translate(one, gettext) for one in (status.error, *status.warnings)] == ["文本之3", "文本之3", "plain"]
    assert status.error == "3 of texts"


def test_on_windows_a_worker_has_a_console_of_its_own(home, monkeypatch):
    started = {}
    monkeypatch.setattr(subprocess, "DETACHED_PROCESS", 0x8, raising=False)  # its children would each open a window
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda _, **settings: started.update(settings) or Mock())
    runs.create("model", {}).start()
    assert started["creationflags"] == 0x8000200 and started["stdin"] == subprocess.DEVNULL


STAGES = [
    "Starting",
    "Reading the texts",
    "Preparing the model",
    "Training",
    "Classifying",
    "Trials",
    "Training again on every row",
]


@pytest.mark.parametrize(
    ("model", "stages"),
    [("cgga", ["Training", STAGES[-1]]), ("svm", ["Trials"]), pytest.param("cgga", STAGES, marks=pytest.mark.long)],
)
def test_a_kill_in_any_stage_shows_as_interrupted_and_resumes(job, model, stages):
    options = tiny_options(model) | ({"epochs": 2, "train_size": 80} if model == "cgga" else {})
    job = job.model_copy(update={"model": model, "options": options, "refit": True})
    run = runs.create("model", job.model_dump(mode="json"))
    for stage in stages:
        process = fork_worker(run.folder, partial(die_in, stage))
        process.join()
        assert process.exitcode == KILLED, stage
        assert run.status().state == "interrupted" and (not run.has_model or listing.of_run(run).unfinished)
    queue.resume(run)
    wait_for(lambda: run.status().state == "finished")
    card = listing.of_run(run).card
    assert card.refit and card.cross_validation and not card.stopped and not run.resume_file.exists()


def test_a_worker_keeps_the_meaning_of_a_relative_path(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEXTCLS_CORPORA", "mirror")
    (tmp_path / "mirror").mkdir()
    (tmp_path / "random.py").write_text("raise SystemExit")
    load_corpus(planted_csv(tmp_path / "data.csv")).rows.to_parquet(tmp_path / "mirror" / "en-reviews.parquet")
    run = runs.submit("model", Job(model="svm", data="en-reviews", owner="ann"))
    wait_for(lambda: not run.status().active)
    assert listing.of_run(run).header.labels == ["bad", "good"]


def test_a_teacher_is_kept_until_its_student_has_finished(no_worker):
    teacher, student = runs.create("model", {}), runs.create("model", {"teacher": "mine/svm-run1"})
    teacher.write_status(Status(state="finished"))
    student.write_status(Status(state="stopped"))
    with pytest.raises(TextClsError, match="Run 2 learns from run 1"):
        teacher.delete()
    student.write_status(Status(state="finished"))
    teacher.delete()
    assert runs.runs() == [student]


def test_a_deleted_corpus_leaves_nothing_in_the_cache(no_worker, home, tmp_path, tiny_backbones):
    library = Library()
    library.save("mine", load_corpus(planted_csv(tmp_path / "data.csv")).rows)
    for model in ("textcnn", "frozen-encoder"):
        Job(model=model, data="mine", preset="quick", options=tiny_options(model)).run()
    assert {path.suffix for path in (home / "cache").iterdir()} == {".safetensors", ".sqlite"}
    run = queue.start_training(Job(model="svm", data="mine"))
    with pytest.raises(TextClsError, match="still going"):
        queue.delete_corpus(library, "mine", library.stamp("mine"))
    run.write_status(Status(state="stopped"))
    queue.delete_corpus(library, "mine", library.stamp("mine"))
    assert list((home / "cache").iterdir()) == [] and "mine" not in library
