"""What the benchmarks share: prepared texts, a clock, and peak memory."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import psutil
import torch

from textcls_core import load_corpus
from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network
from textcls_core.models.registry import model_spec
from textcls_core.system.progress import silent
from textcls_core.training.examples import select
from textcls_core.training.trainer import Trainer


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # the process's peak; on a GPU, the device's
    value: Any


def timed(work: Callable[[], Any], device: torch.device | None = None) -> Timing:
    process = psutil.Process()
    done = threading.Event()
    peak = [0]
    cuda = device is not None and device.type == "cuda"

    def watch() -> None:
        while not done.wait(0.02):
            peak[0] = max(peak[0], process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    if cuda:
        torch.cuda.synchronize()
        torch.cuda.reset_peak_memory_stats()
    started = time.perf_counter()
    value = work()
    if cuda:
        torch.cuda.synchronize()
    seconds = time.perf_counter() - started
    done.set()
    used = torch.cuda.max_memory_allocated() if cuda else max(peak[0], process.memory_info().rss)
    return Timing(seconds, used / 1e6, value)


def show(name: str, figure: str, timing: Timing | None = None) -> None:
    """With a `timing`, its peak memory follows the figure."""
    figure += f"; {timing.megabytes:,.0f} MB" if timing else ""
    print(f"  {name:<46} {figure}", flush=True)


def prepared(
    model: str, corpus: str, preset: str, device: torch.device, **changes: Any
) -> tuple[Network, Batch, np.ndarray]:
    """An untrained network, and a corpus's training texts and labels as it reads them."""
    spec = model_spec(model)
    train = load_corpus(corpus).train
    options = spec.resolve(preset, changes | ({"adversarial": 0} if "adversarial" in spec.offered else {}))
    selection = select(train.text, train.label, (train.text[:1], train.label[:1]), options)
    featuriser, texts = Trainer(spec, options, selection, "mixed", silent).learn_vocabulary()
    torch.manual_seed(0)
    rows = np.flatnonzero(texts.lengths)
    network = spec.build(options, featuriser.sizes(len(selection.classes))).to(device)
    return network, replace(texts.take(rows), device=device), selection.train.labels[rows]
