"""The playground: one try, and a whole class starting tries together."""

import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch

from benchmarks.client import Client
from benchmarks.live import server
from benchmarks.measuring import show
from textcls_core.course import player
from textcls_core.course.playground import NETWORKS, Setup

VISITORS = 30


def _times(setup: Setup) -> tuple[float, float]:
    """Seconds to its first picture, and to its last."""
    started = time.perf_counter()
    frames = []
    player.play(setup, lambda timeline: frames.append(time.perf_counter() - started))
    return frames[0], frames[-1]


def play(device: torch.device) -> None:
    """Each network, warm, at its least and at its most: the median of three."""
    _times(Setup(task="toy-order"))
    medians = []
    for model, (_, most) in NETWORKS.items():
        for layers, kernel_size in ((1, 3), (most, 7)):
            setup = Setup(task="toy-order", model=model, layers=layers, kernel_size=kernel_size)
            medians.append(np.median([_times(setup) for _ in range(3)], axis=0))
    for name, seconds in zip(("The first picture of a try", "The whole try"), np.transpose(medians), strict=True):
        show(name, f"{seconds.min():.1f} to {seconds.max():.1f} s, by network")


def crowd(device: torch.device) -> None:
    """30 visitors each start a different try at the same time, while another classifies."""
    with tempfile.TemporaryDirectory() as home, server(Path(home), classroom=True) as (_, address):
        reader = Client(address)
        Client(address, "Playground")  # which starts the training process
        together = threading.Barrier(VISITORS)

        def visit(number: int) -> tuple[float, bool]:
            together.wait()
            started = time.perf_counter()
            queued = False
            client = Client(address, "Playground", f"kernel_size={4 + number // 10}&start={number % 10}")
            while True:
                queued |= any("in the queue" in one.bidi_component.json for one in client.elements)
                if any(one.HasField("code") for one in client.elements):  # only a try that has ended shows its code
                    return time.perf_counter() - started, queued
                client.poll()
                client.receive()

        with ThreadPoolExecutor(VISITORS) as threads:
            playing = [threads.submit(visit, number) for number in range(VISITORS)]
            waits: list[float] = []
            while not all(one.done() for one in playing):
                time.sleep(1)
                started = time.perf_counter()
                reader.send({reader.widget("text_area", "Text"): f"A lovely film, seen {len(waits)} times."})
                assert "positive" in reader.receive()
                waits.append(time.perf_counter() - started)
        ends, queued = zip(*(one.result() for one in playing), strict=True)
    show(f"The last try ends, and {sum(queued)} visitors saw their place in the queue", f"{max(ends):.0f} s")
    show(
        "Classify meanwhile: the median wait, and the longest",
        f"{statistics.median(waits):.2f} s and {max(waits):.2f} s",
    )
