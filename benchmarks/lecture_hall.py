"""What typing costs a server: for one key, and with a lecture hall full of visitors."""

import random
import re
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
import torch

from benchmarks.client import Client
from benchmarks.live import server
from benchmarks.measuring import show
from textcls_core import load, load_corpus

_QUERY = "task=en-reviews&model=cahan-taught"
_PARTS = 12
_BARE_PAGE = Path(__file__).with_name("bare_page.py")


def _as_typed(visitor: int, text: str) -> list[str]:
    """The text grows by 12 characters at a time. Each version starts with a word that no other has."""
    return [f"zq{visitor:03}x{part:02} {text[: 12 * (part + 1)]}" for part in range(_PARTS)]


def _check_is_the_answer(page: str, text: str) -> None:
    assert set(re.findall(r"zq\d{3}x\d\d", page)) == {text.split()[0]}, "an answer was lost, or went to another visitor"


def _processor_seconds(pid: int) -> float:
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


def key_cost(device: torch.device) -> None:
    """The server's processor time for a typed answer, beside a bare page with the same heatmap. Medians of 5 rounds."""
    reviews = load_corpus("en-reviews").test.text.tolist()
    with tempfile.TemporaryDirectory() as home, ExitStack() as stack:
        bare, bare_address = stack.enter_context(server(Path(home), script=_BARE_PAGE))
        app, address = stack.enter_context(server(Path(home)))
        pages = {
            "A bare page": (bare.pid, Client(bare_address, query=_QUERY)),
            "Classify": (app.pid, Client(address, query=_QUERY)),
            "Inside, with its picture": (app.pid, Client(address, "Inside", _QUERY)),
        }
        costs: dict[str, list[float]] = {title: [] for title in pages}
        for first in range(0, 18, 3):
            texts = [text for number in range(first, first + 3) for text in _as_typed(number, reviews[number])]
            for title, (pid, client) in pages.items():
                before = _processor_seconds(pid)
                for text in texts:
                    _check_is_the_answer(client.type(text), text)
                costs[title].append((_processor_seconds(pid) - before) / len(texts))
    medians = {title: statistics.median(seconds[1:]) for title, seconds in costs.items()}  # the first round warms up
    for title, seconds in medians.items():
        show(title, f"{1000 * seconds:.1f} ms, or {seconds / medians['A bare page']:.2f} times the bare page")


def demo(device: torch.device) -> None:
    """Visitors of a demo, over loopback, each type a text in 12 parts, with pauses of 1 to 5 seconds."""
    for visitors in (100, 200):
        _fill_the_hall(visitors)


def _fill_the_hall(visitors: int) -> None:
    model = load("en-reviews/cahan-taught")
    reviews = load_corpus("en-reviews").test.text.tolist()
    texts = [_as_typed(visitor, reviews[visitor]) for visitor in range(visitors)]
    expected = [model.classify(some) for some in texts]
    with tempfile.TemporaryDirectory() as home, server(Path(home), TEXTCLS_DEMO="1") as (process, address):
        clients = [Client(address, query=_QUERY) for _ in range(visitors)]

        def visit(visitor: int) -> list[float]:
            pauses = random.Random(visitor)
            waits = []
            for text, answer in zip(texts[visitor], expected[visitor], strict=True):
                time.sleep(pauses.uniform(1, 5))
                started = time.perf_counter()
                page = clients[visitor].type(text)
                waits.append(time.perf_counter() - started)
                _check_is_the_answer(page, text)
                assert f"{answer.confidence:.1%}" in page, "an answer was wrong"
            return waits

        with ThreadPoolExecutor(visitors) as threads:
            waits = np.array(list(threads.map(visit, range(visitors))))
        megabytes = psutil.Process(process.pid).memory_info().rss / 1e6
    median, slow = np.quantile(waits, [0.5, 0.95])
    show(f"{visitors} visitors: answers, none lost or crossed", f"{waits.size:,}")
    show(f"{visitors} visitors: the median wait, and the 95th percentile", f"{median:.2f} s and {slow:.2f} s")
    show(f"{visitors} visitors: the server's memory", f"{megabytes:,.0f} MB")
