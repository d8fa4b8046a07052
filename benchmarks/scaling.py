"""How time and memory grow with the texts, the rows, the classes and a text's length."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import torch

from benchmarks.measuring import show, timed
from benchmarks.waiting import HEADLINE
from textcls_core import TextClassifier, load, load_corpus
from textcls_core.data.writing import write_rows


def command(name: str, *arguments: object) -> None:
    """Show the seconds and peak memory of one `textcls` command."""
    words = [sys.executable, "-m", "textcls_core", *map(str, arguments)]
    child = psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0

    def wait() -> None:
        nonlocal peak
        while child.poll() is None:
            try:
                peak = max(peak, child.memory_info().rss)
                child.wait(0.05)
            except psutil.Error:
                continue

    seconds = timed(wait).seconds
    assert not child.returncode
    show(name, f"{seconds:.1f} s; {peak / 1e6:,.0f} MB")


def more_texts(device: torch.device) -> None:
    train = load_corpus("thucnews-titles").train
    for name in HEADLINE:
        times = []
        for size in (3000, 30_000):
            options = {"train_size": size, "train_tokens": 0, "epochs": 1, "validation_size": size // 10}
            if "gcn" not in name:
                options["word2vec_passes"] = 1
            model = TextClassifier(name, "quick", options, device=device.type).fit(train.text, train.label)
            times.append(model.header_.history[0].seconds)
        show(f"`{name}`: an epoch of 30,000 texts, beside one of 3,000", f"{times[1] / times[0]:.0f} times as long")


def more_rows(folder: Path, sizes: tuple[int, int] = (50_000, 500_000)) -> None:
    rows = load_corpus("thucnews-titles").rows
    for size in sizes:
        path = folder / f"{size}.csv"
        picked = rows.iloc[np.arange(size) % len(rows)]
        texts = (f"{text}{number // len(rows)}" for number, text in enumerate(picked.text))
        write_rows(path, [("text", "label"), *zip(texts, picked.label, strict=True)])
        predict = ["predict", "zh-reviews/svm", "--file", path]
        command(f"`textcls inspect`, {size:,} rows", "inspect", path)
        command(f"`textcls predict --out`, {size:,} rows", *predict, "--out", folder / "out.csv")
        command(f"`textcls predict --json`, {size:,} rows", *predict, "--json")


def more_classes(folder: Path) -> None:
    """Invented texts, in which one word names the class."""
    for classes in (100, 1000):
        labels = [f"class{number % classes}" for number in range(5 * classes)]
        texts = [f"about {label} item{number}" for number, label in enumerate(labels)]
        model = folder / f"model{classes}"
        path = folder / f"classes{classes}.csv"
        TextClassifier("svm", "quick").fit(texts, labels).save(model)
        write_rows(path, [("text", "label"), *((f"new {label}", label) for label in labels[:classes])])
        command(f"`textcls evaluate`, {classes:,} classes", "evaluate", model, path)


def longer_text(device: torch.device) -> None:
    model = load("zh-reviews/cahan-sum", device.type)
    text = "".join(load_corpus("zh-reviews").test.text) * 5
    model.explain(text[:100])
    for size in (10_000, 100_000, 1_000_000):
        timing = timed(partial(model.explain, text[:size]))
        show(f"One text of {size:,} characters", f"{1000 * timing.seconds:.0f} ms")


def longer_explanations(device: torch.device) -> None:
    """The SVM reads the longest texts. A search that finds no flip has run to its end, which is the worst case."""
    model = load("en-reviews/svm", device.type)
    text = " ".join(load_corpus("en-reviews").test.text[:100])
    tokens = model.explain(text).tokens
    for size in (500, 1000, 5000):
        part = text[: tokens[size - 1].end]
        occlusion = timed(partial(model.explain, part, "occlusion"))
        flip = timed(partial(model.flip, part))
        show(
            f"The SVM's occlusion, and its flip, {size:,} tokens", f"{occlusion.seconds:.1f} s and {flip.seconds:.1f} s"
        )


def scaling(device: torch.device) -> None:
    """Ten times the texts, the rows, the classes and the length of a text."""
    more_texts(device)
    longer_text(device)
    longer_explanations(device)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEXTCLS_HOME"] = folder
        more_rows(Path(folder))
        more_classes(Path(folder))
        command("`textcls --help`", "--help")
        command("`textcls checkpoints`", "checkpoints")
