"""Reading a large CSV file, beside the work that no reader can avoid."""

import csv
import hashlib
import multiprocessing
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
import psutil

from textcls_core.data.corpus import load_corpus

if TYPE_CHECKING:
    import torch

ROWS = 500_000


def _write(path: Path) -> None:
    """Texts of about 120 characters, of which a third have a comma and so are quoted."""
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=draw.randint(2, 8))) for _ in range(20_000)]
    words += [f"{word}," for word in words[:400]]
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ((number, " ".join(draw.choices(words, k=20)), draw.choice("abcde")) for number in range(ROWS))
        csv.writer(file).writerows([("id", "text", "label"), *rows])


def _baseline(path: Path) -> object:
    texts = pd.read_csv(path)["text"].tolist()
    return [hashlib.sha256("".join(text.split()).casefold().encode()).digest() for text in texts]


def _measured(work: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """Seconds, and the peak megabytes of a process that has not loaded PyTorch."""
    process = psutil.Process()
    started = time.perf_counter()
    peak = 0
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work, path)
        while not wait([working], timeout=0.02).done:
            peak = max(peak, process.memory_info().rss)
    working.result()
    return time.perf_counter() - started, peak / 1e6


def reading(device: "torch.device") -> None:
    """`load_corpus` on 500,000 rows, beside `pandas.read_csv` and one SHA-256 of each text: the best of five."""
    from benchmarks.measuring import show

    with tempfile.TemporaryDirectory() as folder:
        _write(path := Path(folder, "large.csv"))
        megabytes = path.stat().st_size / 1e6
        works: list[Callable[[Path], object]] = [_baseline, load_corpus]
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
            turns = [[fresh.submit(_measured, work, path).result() for work in works] for _ in range(5)]
    baseline, ours = map(min, zip(*turns, strict=True))
    show(f"`load_corpus` on {ROWS:,} rows ({megabytes:.0f} MB)", "{:.1f} s; {:,.0f} MB".format(*ours))
    show("`pandas.read_csv`, and one SHA-256 of each text", "{:.1f} s; {:,.0f} MB".format(*baseline))
