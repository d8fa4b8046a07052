"""The app under use by a whole class."""

import os
import random
import re
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import torch

from benchmarks.client import Client
from benchmarks.live import server, wait_for
from benchmarks.measuring import show
from textcls_core import load, load_corpus
from textcls_core.job import Job
from textcls_core.runs.run import submit
from textcls_core.runs.status import ACTIVE
from textcls_core.system.progress import TRAINING

VISITORS = 30
ROUNDS = 12


def _show_waits(waits: np.ndarray) -> None:
    show("Answers, of which none was lost or went to another visitor", f"{waits.size:,}")
    show("The median wait, and the 95th percentile", f"{np.median(waits):.2f} s and {np.quantile(waits, 0.95):.2f} s")


def classroom(device: torch.device) -> None:
    """30 visitors, over loopback, each classify 12 texts of their own while a run trains."""
    model = load("zh-reviews/cahan-sum")
    pool = load_corpus("zh-reviews").test.text.tolist()
    texts = [
        [f"zq{who:02}x{turn:02} {pool[who * ROUNDS + turn][:200]}" for turn in range(ROUNDS)] for who in range(VISITORS)
    ]
    expected = [model.classify(some) for some in texts]
    with tempfile.TemporaryDirectory() as home, server(Path(home), classroom=True) as (process, address):
        os.environ["TEXTCLS_HOME"] = home
        run = submit("model", Job(model="cgga", data="zh-reviews", preset="quick", options={"epochs": 200}))
        try:
            Client(address, query="task=zh-reviews&model=cahan-sum")
            wait_for(lambda: run.status().stage == TRAINING)
            alone = psutil.Process(process.pid).memory_info().rss
            together = threading.Barrier(VISITORS)

            def visit(who: int) -> list[float]:
                client = Client(address, query="task=zh-reviews&model=cahan-sum")
                pauses = random.Random(who)
                waits = []
                together.wait()  # the first click is everyone's at once; then each reads for 1 to 5 seconds
                for text, answer in zip(texts[who], expected[who], strict=True):
                    started = time.perf_counter()
                    page = client.type(text)
                    waits.append(time.perf_counter() - started)
                    assert set(re.findall(r"zq\d\dx\d\d", page)) == {text[:7]}, "an answer crossed between visitors"
                    assert f"{answer.label} <small>{answer.confidence:.1%}" in page
                    time.sleep(pauses.uniform(1, 5))
                return waits

            with ThreadPoolExecutor(VISITORS) as visitors:
                waits = np.array(list(visitors.map(visit, range(VISITORS))))
            assert run.status().state == "running"
            _show_waits(waits)
            show("The longest wait when all 30 click at once", f"{waits[:, 0].max():.1f} s")
            together_megabytes = psutil.Process(process.pid).memory_info().rss / 1e6
            show(
                "The server's memory with one visitor, and with 30",
                f"{alone / 1e6:,.0f} and {together_megabytes:,.0f} MB",
            )
        finally:
            run.stop()
            wait_for(lambda: run.status().state not in ACTIVE)
