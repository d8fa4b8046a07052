"""How soon a new process gives its first answer."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch

from benchmarks.live import chromium, server
from benchmarks.measuring import show, timed

_ROUNDS = 7


def _seconds(*arguments: str) -> float:
    return timed(lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)).seconds


def _first_visit(home: Path) -> tuple[float, float]:
    """Seconds from starting the server until the text box is there, and until the heatmap is."""
    with chromium() as browser:
        page = browser.new_page(locale="en")
        started = time.perf_counter()
        with server(home) as (_, address):
            page.goto(address)
            page.get_by_role("textbox").wait_for(timeout=120_000)
            box = time.perf_counter() - started
            page.locator(".tc-token").first.wait_for(timeout=120_000)
            return box, time.perf_counter() - started


def starting(device: torch.device) -> None:
    """Seconds to the first answer of a new process, beside importing PyTorch. Each is the median of seven."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # a default installation has bytecode
    predict = ("-m", "textcls_core", "predict", "en-reviews/svm", "good", "--device", device.type)
    with tempfile.TemporaryDirectory() as home:
        rounds = [
            (_seconds("-c", "import torch"), _seconds(*predict), *_first_visit(Path(home))) for _ in range(_ROUNDS)
        ]
    unit, *others = map(statistics.median, zip(*rounds, strict=True))
    show('`python -c "import torch"`', f"{unit:.1f} s")
    names = ("`textcls predict en-reviews/svm good`", "The app's text box", "The app's first answer")
    for name, seconds in zip(names, others, strict=True):
        show(name, f"{seconds:.1f} s, which is {seconds / unit:.2f} times as long")
