"""Killing things at random moments, and going past each limit. It fails on the first thing lost or half listed."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import torch

from benchmarks.client import Client
from benchmarks.live import server, wait_for
from benchmarks.measuring import show, timed
from textcls_core import load, load_corpus
from textcls_core.checkpoints import listing
from textcls_core.data.library import Library
from textcls_core.data.writing import write_rows
from textcls_core.job import Job
from textcls_core.runs import queue
from textcls_core.runs.run import Run, runs, submit
from textcls_core.runs.status import ACTIVE

KILLS = 25  # of each
JOB = Job(
    model="cgga",
    data="mine",
    preset="quick",
    options={"epochs": 6, "train_size": 300, "embedding": "random"},
    device="cpu",
)
TEXTCLS = [sys.executable, "-m", "textcls_core"]


def _all_whole(known: set[str]) -> set[str]:
    """Everything listed opens, and everything once listed still is."""
    now = {one.name for one in listing.checkpoints() if "-run" in one.name} | {one.name for one in Library().saved()}
    for name in now - known:
        assert len(load(name).predict(["很好"]) if "-run" in name else Library().rows(name))
    assert known <= now and all(run.status().state != "failed" for run in runs())
    return now


def _kill_worker(run: Run, after: float) -> bool:
    """Whether it was still there to kill."""
    wait_for(lambda: run.status().state == "running" and run.status().stage not in ("Starting", "Loading PyTorch"))
    time.sleep(after)
    workers = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if str(run.folder) in child.cmdline() and run.status().state in ACTIVE:
                child.kill()
                workers.append(child)
    wait_for(lambda: run.status().state not in ACTIVE)
    return bool(workers)


def _save_and_kill(home: Path, name: str, delay: float | None) -> float:
    """Saves a corpus with two classes merged. The server is killed after `delay` seconds, or when it has answered."""
    with server(home) as (process, address):
        client = Client(address, "Evaluate", "task=mine&detail=labels")
        choice = {client.widget("selectbox", "Merge the class"): "odd", client.widget("selectbox", "into"): "positive"}
        choice[client.widget("text_input", "Name of the new corpus")] = name
        client.send(choice)
        client.receive()
        client.send(choice, client.widget("button", "Save as a new corpus"))
        waited = timed(client.receive if delay is None else lambda: time.sleep(delay)).seconds
        process.kill()
    return waited


def faults(device: torch.device) -> None:
    """25 kills of a worker while it trains or saves, and 25 of the server while it saves a corpus."""
    draw = random.Random(0)
    known = set[str]()
    kills = 0
    with tempfile.TemporaryDirectory() as home:
        os.environ["TEXTCLS_HOME"] = home
        rows = load_corpus("zh-reviews").rows.sample(3000, random_state=0)
        Library().save("mine", rows.assign(label=rows.label.mask(rows.index % 9 == 0, "odd")))
        run = submit("model", JOB)
        wait_for(lambda: run.status().stage == "Training")
        span = timed(lambda: wait_for(lambda: run.status().state == "finished")).seconds
        while kills < KILLS:
            if run.has_model:
                run = submit("model", JOB)
            else:
                queue.resume(run)
            kills += _kill_worker(run, draw.uniform(0, span * (1 - len(run.status().history) / 7)))
            known = _all_whole(known)
        saving = _save_and_kill(Path(home), "merged", None)
        saved_before = len(Library().saved())
        assert saved_before == 2, "the corpus was not saved"
        for kill in range(KILLS):
            if not run.has_model:  # a worker outlives the server
                queue.resume(run)
            _save_and_kill(Path(home), f"merged {kill}", draw.uniform(0, 1.5 * saving))
            known = _all_whole(known)
        wait_for(lambda: run.status().state == "finished")
        assert len({(one.model_folder / "weights.safetensors").read_bytes() for one in runs()}) == 1
        show(f"{KILLS} kills of a worker", f"{len(runs())} runs finished, all with the same weights")
        saved = len(Library().saved()) - saved_before
        show(f"{KILLS} kills of the server", f"{saved} corpora were saved in time, all whole")

        commands = [
            [*TEXTCLS, "train", "wca-dcnn", "mine", "--preset", "quick", "--out", f"{home}/{name}", "--json"]
            for name in "ab"
        ]
        both = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for command in commands]
        scores = [json.loads(one.communicate()[0])["accuracy"] for one in both]
        assert scores[0] == scores[1]
        show("two commands at once on one home", "both finish, with the same score")


def limits(device: torch.device) -> None:
    """Each refusal, under a cap of 2 GB and 60 seconds. It needs Linux, to set the cap."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["TEXTCLS_HOME"] = name
        write_rows(folder / "classes.csv", [("text", "label"), *((f"text {n}", f"c{n}") for n in range(5000))])
        write_rows(folder / "long.csv", [("text", "label"), ("word " * 10_000_000, "a")])
        with zipfile.ZipFile(folder / "large.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for number in range(21):
                archive.writestr(f"a/{number}.txt", b"a" * 2**20 * 100)
        with zipfile.ZipFile(folder / "many.zip", "w") as archive:
            for number in range(200_001):
                archive.writestr(f"a/{number}.txt", "a")
        huge = ["--set", "hidden_size=1024", "--set", "layers=6", "--set", "kernel_size=15"]
        cases = [["inspect", file] for file in ("classes.csv", "long.csv", "large.zip", "many.zip")]
        for words in [*cases, ["train", "cgga", "zh-reviews", "--out", "model", *huge]]:
            started = time.perf_counter()
            child = psutil.Popen([*TEXTCLS, *words], cwd=folder, stderr=subprocess.PIPE, text=True)
            child.rlimit(psutil.RLIMIT_DATA, (2 * 2**30, 2 * 2**30))
            message = child.communicate(timeout=60)[1].splitlines()[-1]
            assert child.returncode == 2 and "limit" in message, message
            show(f"`textcls {' '.join(words[:2])}`", f"refused after {time.perf_counter() - started:.1f} s")
