"""A worker that has imported PyTorch before there is a run for it."""

import time

import psutil
import pytest
from samples import planted_csv

from textcls_core.job import Job
from textcls_core.runs import launching, queue


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def launched(home, monkeypatch):
    """The workers that are started."""
    workers = []
    launch = launching._launch

    def recording(*arguments, **streams):
        workers.append(launch(*arguments, **streams))
        return workers[-1]

    monkeypatch.setattr(launching, "_launch", recording)
    monkeypatch.setattr(launching, "SPARE", launching.SpareWorker())
    return workers


def test_it_does_the_next_run(launched, tmp_path):
    launching.SPARE.prepare()
    launching.SPARE.prepare()
    wait_until(lambda: launching.SPARE.is_ready)
    data = str(planted_csv(tmp_path / "data.csv", 1200))
    run = queue.start_training(Job(model="svm", data=data))
    wait_until(lambda: not run.status().active)
    assert run.status().state == "finished" and run.has_model and len(launched) == 1
    assert not launching.SPARE.is_ready


@pytest.fixture
def quick_spare(launched, monkeypatch):
    """A spare worker that imports nothing."""
    code = "from textcls_core.runs import worker; worker._SLOW_IMPORTS = (); worker.wait_as_spare()"
    popen = launching.subprocess.Popen
    monkeypatch.setattr(launching.subprocess, "Popen", lambda words, **more: popen([words[0], "-c", code], **more))


def test_it_ends_when_no_run_comes(launched, quick_spare, monkeypatch):
    monkeypatch.setattr(launching, "_SECONDS_TO_KEEP_SPARE", 0.1)
    launching.SPARE.prepare()
    wait_until(lambda: launched and launched[0].poll() is not None)
    assert launched[0].returncode == 0 and not launching.SPARE.is_ready


def test_a_killed_one_is_given_no_run(launched, quick_spare, tmp_path):
    launching.SPARE.prepare()
    wait_until(lambda: launching.SPARE.is_ready)
    psutil.Process(launched[0].pid).kill()
    launched[0].wait()
    assert not launching.SPARE.give(tmp_path)
