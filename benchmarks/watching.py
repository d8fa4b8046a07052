"""What the snapshots of a run cost."""

import os
import tempfile
import time
from pathlib import Path

import torch

from benchmarks.measuring import show
from textcls_core import load_corpus
from textcls_core.data.corpus import Corpus
from textcls_core.explain.snapshots import SnapshotTaker
from textcls_core.explain.timeline import Timeline, sentence_of
from textcls_core.job import Job, train_and_save
from textcls_core.training.watcher import Step

RUNS = (
    ("cgga", "en-reviews"),
    ("cgga", "zh-reviews"),
    ("gcn-attention", "zh-reviews"),
)


class _TimedTaker(SnapshotTaker):
    seconds = 0.0

    def after_step(self, step: Step) -> None:
        started = time.process_time()
        super().after_step(step)
        self.seconds += time.process_time() - started


def _cpu_seconds(job: Job, corpus: Corpus, home: Path, taker: SnapshotTaker | None = None) -> float:
    started = time.process_time()
    train_and_save(job, corpus, home / "model", watcher=taker)
    return time.process_time() - started


def snapshots(device: torch.device) -> None:
    """The CPU time of a quick run with a warm cache: without snapshots, with them, and within them."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEXTCLS_HOME"] = folder
        home = Path(folder)
        for model, name in RUNS:
            job = Job(model=model, data=name, preset="quick", device=device.type)
            corpus = load_corpus(name)
            _cpu_seconds(job, corpus, home)  # it fills the cache
            without = _cpu_seconds(job, corpus, home)
            taker = _TimedTaker(Timeline(sentence=sentence_of(corpus)), lambda one: one.write(home / "timeline.json"))
            watched = _cpu_seconds(job, corpus, home, taker)
            within = f"{taker.seconds:.1f} s ({taker.seconds / watched:.0%})"
            show(
                f"`{model}` on `{name}`", f"{without:.1f} s without; {watched:.1f} s with, of which they take {within}"
            )
