"""What the snapshots of a run cost."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import torch

from benchmarks.measuring import show
from textcls_core import load_corpus
from textcls_core.data.corpus import Corpus
from textcls_core.explain.snapshots import SnapshotTaker
from textcls_core.explain.timeline import Timeline
from textcls_core.job import Job, train_and_save

RUNS = (
    ("cgga", "en-reviews"),
    ("cgga", "zh-reviews"),
    ("wca-dcnn", "zh-reviews"),
    ("cahan-sum", "zh-reviews"),
    ("gcn-attention", "zh-reviews"),
)


def _cpu_seconds(job: Job, corpus: Corpus, home: Path, watched: bool) -> float:
    timeline = Timeline(sentence=corpus.validation.text.iloc[0][:80])
    taker = SnapshotTaker(timeline, lambda timeline: timeline.write(home / "timeline.json"))
    started = time.process_time()
    train_and_save(job, corpus, home / "model", watcher=taker if watched else None)
    return time.process_time() - started


def snapshots(device: torch.device) -> None:
    """The CPU time of a quick run with a warm cache, without snapshots and with them: the median of three."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["TEXTCLS_HOME"] = home
        for model, name in RUNS:
            job = Job(model=model, data=name, preset="quick", device=device.type)
            corpus = load_corpus(name)
            _cpu_seconds(job, corpus, Path(home), watched=True)  # it fills the cache
            pairs = [[_cpu_seconds(job, corpus, Path(home), watched) for watched in (False, True)] for _ in range(3)]
            without, watching = map(statistics.median, zip(*pairs, strict=True))
            show(f"`{model}` on `{name}`", f"{without:.1f} s and {watching:.1f} s ({watching / without - 1:+.0%})")
