"""What people wait for: a quick run, and its first step."""

import os
import statistics
import tempfile
import time
from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np
import psutil
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.measuring import prepared, show, timed
from benchmarks.networks import our_rate
from textcls_core import TextClassifier, load_corpus
from textcls_core.job import Job
from textcls_core.runs import queue
from textcls_core.runs.launching import SPARE
from textcls_core.system.progress import TRAINING

HEADLINE = ("cgga", "wca-dcnn", "cahan-sum", "gcn-attention")


def quick(device: torch.device) -> None:
    """The quick preset on zh-reviews, from raw text with an empty cache: the median of three, taken in turn."""
    corpus = load_corpus("zh-reviews")
    train = corpus.train
    validation = corpus.validation
    test = corpus.test
    svm = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    units = []
    runs = defaultdict(list)
    for seed, name in product(range(3), HEADLINE):
        units.append(timed(lambda: svm.fit(train.text, train.label)).seconds)
        with tempfile.TemporaryDirectory() as home:
            os.environ["TEXTCLS_HOME"] = home
            model = TextClassifier(name, "quick", seed=seed, device=device.type)
            cold = timed(partial(model.fit, train.text, train.label, (validation.text, validation.label)))
            runs[name].append((cold.seconds, model.score(test.text, test.label), cold.megabytes))
    unit = statistics.median(units)
    show("scikit-learn's TF-IDF and LinearSVC", f"{unit:.1f} s; accuracy {svm.score(test.text, test.label):.1%}")
    for name, figures in runs.items():
        seconds, accuracy, megabytes = np.median(figures, axis=0)
        took = f"{seconds:.1f} s, which is {seconds / unit:.1f} times as long"
        show(f"`{name}`", f"{took}; accuracy {accuracy:.1%}; {megabytes:,.0f} MB")


def _worker_cpu_seconds() -> float:
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def _until_first_step(job: Job, with_spare: bool) -> str:
    """Start a run as the app does, and stop it once it trains."""
    if with_spare:
        SPARE.prepare()
        while not SPARE.is_ready:
            time.sleep(0.1)
    cpu_before = _worker_cpu_seconds()
    pressed = time.perf_counter()
    run = queue.start_training(job)
    while (status := run.status()).stage != TRAINING:
        assert status.active, status.error
        time.sleep(0.05)
    seconds = time.perf_counter() - pressed
    cpu_seconds = _worker_cpu_seconds() - cpu_before
    run.stop()
    psutil.wait_procs(psutil.Process().children())
    return f"{seconds:.1f} s ({cpu_seconds:.1f} s of CPU time)"


def press(device: torch.device) -> None:
    """From pressing Start training to the first step of quick CGGA on en-reviews."""
    job = Job(model="cgga", data="en-reviews", preset="quick", device=device.type)
    with tempfile.TemporaryDirectory() as home:
        os.environ["TEXTCLS_HOME"] = home
        show("a first run, with an empty cache", _until_first_step(job, with_spare=True))
        again = job.model_copy(update={"options": {"kernel_size": 3}})
        show("a second run, with another kernel size", _until_first_step(again, with_spare=True))
        show("the same, with no spare worker", _until_first_step(again, with_spare=False))


def precision(device: torch.device) -> None:
    """With --device cuda: training speed and test accuracy with and without bfloat16."""
    if device.type != "cuda":
        return show("not measured", "it needs --device cuda")
    corpus = load_corpus("zh-reviews")
    for name in HEADLINE:
        for mixed in (False, True):
            model = TextClassifier(name, "quick", {"mixed_precision": mixed}, device="cuda").fit(
                corpus.train.text, corpus.train.label
            )
            figure = f"accuracy {model.score(corpus.test.text, corpus.test.label):.1%}"
            if "gcn" not in name:
                rate = our_rate(*prepared(name, "zh-reviews", "full", device, mixed_precision=mixed))
                figure += f", {rate.value:,.0f} texts/s"
            show(f"{name}, {'bfloat16' if mixed else 'float32'}", figure)
