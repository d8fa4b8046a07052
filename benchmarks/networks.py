"""Training steps: ours against the textbook's, with the same weights, optimiser, batch size and threads."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from benchmarks.measuring import Timing, against, prepared, show, timed
from benchmarks.textbook import TextbookCgga, TextbookHan, check_same_function
from textcls_core.models.batch import Batch
from textcls_core.models.layers import Convolution
from textcls_core.models.network import Network
from textcls_core.training.loop import Descent, epoch_batches

BATCH = 64


def _rate(step: Callable[[np.ndarray], Any], batches: list[np.ndarray], texts: Batch) -> Timing:
    """Its value is texts a second."""
    step(batches[0])
    timing = timed(lambda: [step(rows) for rows in batches], texts.device)
    return Timing(timing.seconds, timing.megabytes, sum(map(len, batches)) / timing.seconds)


def our_rate(network: Network, texts: Batch, labels: np.ndarray, count: int = 3200) -> Timing:
    """A whole epoch over `count` texts, so that short and long batches are all in it."""
    random, descent = np.random.default_rng(0), Descent(network.train(), network.options)
    batches = epoch_batches(texts.lengths[:count], BATCH, network.pads, random)
    return _rate(lambda rows: descent.step(texts.take(rows).hiding(0.1, random), labels[rows], 0.01), batches, texts)


def textbook_rate(network: torch.nn.Module, texts: Batch, labels: np.ndarray, steps: int) -> Timing:
    optimizer = torch.optim.AdamW(network.train().parameters(), 1e-4, fused=True)

    def step(rows: np.ndarray) -> None:
        functional.cross_entropy(network(texts.take(rows)), texts.tensor(labels[rows])).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

    return _rate(step, epoch_batches(texts.lengths, BATCH, False, np.random.default_rng(0))[:steps], texts)


def _race(model: str, corpus: str, preset: str, device: torch.device, rivals: dict[str, tuple], count: int) -> float:
    network, texts, labels = prepared(model, corpus, preset, device, train_size=3200)
    textbooks = {name: make(network).to(device) for name, (make, _, _) in rivals.items()}
    for textbook in textbooks.values():
        check_same_function(network, textbook, texts)
    ours = our_rate(network, texts, labels, count)
    show(f"{model} on {corpus}", f"{ours.value:,.0f} texts/s", ours)
    for name, (_, steps, target) in rivals.items():
        theirs = textbook_rate(textbooks[name], texts, labels, steps * (5 if device.type == "cuda" else 1))
        show(name, f"{theirs.value:,.0f} texts/s", theirs)
        against("  ours over it", ours.value / theirs.value, target)
    return ours.value


def cgga(device: torch.device) -> None:
    """CGGA at the paper's settings."""
    _race("cgga", "hotel-reviews", "paper", device, {"padded to 700": (partial(TextbookCgga, length=700), 4, 4)}, 3200)
    rivals = {
        "padded GRU (inexact)": (TextbookCgga, 4, 1),
        "packed sequences": (partial(TextbookCgga, packed=True), 2, 5),
    }
    _race("cgga", "sogou-news", "paper", device, rivals, 1280)


def han(device: torch.device) -> None:
    """HAN and CAHAN at the full preset."""
    rivals = {"texts × sentences × words": (TextbookHan, 6, 3)}
    plain, context = (_race(model, "en-reviews", "full", device, rivals, 3200) for model in ("han", "cahan-sum"))
    against("CAHAN's time over HAN's", plain / context, 1.5, at_most=True)
    recurrent = our_rate(*prepared("cahan-rnn", "en-reviews", "full", device, train_size=3200))
    against("cahan-rnn's time over HAN's", plain / recurrent.value, 1.5, at_most=True)


def flops(device: torch.device) -> None:
    """Useful FLOP/s: three passes of each convolution over real tokens, in whole training steps."""
    left, right = (torch.randn(2048, 2048, device=device) for _ in range(2))
    image, kernel = left.view(1, 1, 2048, 2048).permute(0, 3, 1, 2), right[..., None, None]
    ways = [
        lambda: left @ right,
        lambda: functional.conv2d(image, kernel),
    ]  # two libraries; the faster is the yardstick
    peak = max(2 * 2048**3 / timed(way, device).seconds for way in ways * 4)
    show("matrix multiply, 2048 × 2048", f"{peak / 1e9:,.0f} GFLOP/s")
    for model in ("ccnn", "textcnn", "wca-dcnn"):
        network, texts, labels = prepared(model, "hotel-reviews", "paper", device, train_size=3200)
        weights = sum(layer.weight.numel() for layer in network.modules() if isinstance(layer, Convolution))
        rate = our_rate(network, texts, labels).value * texts.lengths.mean() * 6 * weights
        show(model, f"{rate / 1e9:,.0f} GFLOP/s, {rate / peak:.0%} of it")
