"""Training steps: ours against the textbook's, with the same weights, optimiser, batch size and threads."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from benchmarks.measuring import Timing, prepared, show, timed
from benchmarks.textbook import TextbookCgga, TextbookHan, check_same_function
from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network
from textcls_core.training.loop import Optimisation, epoch_batches
from textcls_core.training.objectives import SingleLabel

BATCH = 64


def _rate(step: Callable[[np.ndarray], Any], batches: list[np.ndarray], texts: Batch) -> Timing:
    """Its value is texts a second."""
    step(batches[0])
    timing = timed(lambda: [step(rows) for rows in batches], texts.device)
    return Timing(timing.seconds, timing.megabytes, sum(map(len, batches)) / timing.seconds)


def our_rate(network: Network, texts: Batch, labels: np.ndarray, count: int = 3200) -> Timing:
    """A whole epoch over `count` texts, so that short and long batches are all in it."""
    random = np.random.default_rng(0)
    optimisation = Optimisation(network.train(), network.options, SingleLabel(network.sizes.classes))
    batches = epoch_batches(texts.lengths[:count], BATCH, network.pads, random)
    return _rate(
        lambda rows: optimisation.step(texts.take(rows).with_token_dropout(0.1, random), labels[rows], 0.01),
        batches,
        texts,
    )


def textbook_rate(network: torch.nn.Module, texts: Batch, labels: np.ndarray, steps: int) -> Timing:
    optimizer = torch.optim.AdamW(network.train().parameters(), 1e-4, fused=True)

    def step(rows: np.ndarray) -> None:
        functional.cross_entropy(network(texts.take(rows)), texts.tensor(labels[rows])).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

    return _rate(step, epoch_batches(texts.lengths, BATCH, False, np.random.default_rng(0))[:steps], texts)


def _race(model: str, corpus: str, preset: str, device: torch.device, rivals: dict[str, tuple], count: int) -> None:
    network, texts, labels = prepared(model, corpus, preset, device, train_size=3200)
    textbooks = {name: make(network).to(device) for name, (make, _) in rivals.items()}
    for textbook in textbooks.values():
        check_same_function(network, textbook, texts)
    ours = our_rate(network, texts, labels, count)
    show(f"`{model}` on {corpus}", f"{ours.value:,.0f} texts a second")
    for name, (_, steps) in rivals.items():
        theirs = textbook_rate(textbooks[name], texts, labels, steps * (5 if device.type == "cuda" else 1))
        show(f"Its baseline, {name}", f"{theirs.value:,.0f}; ours is {ours.value / theirs.value:.1f} times as fast")


def cgga(device: torch.device) -> None:
    """CGGA at the paper's settings."""
    _race("cgga", "hotel-reviews", "paper", device, {"padded to 700": (partial(TextbookCgga, length=700), 4)}, 3200)
    rivals = {
        "with a GRU that reads the padding": (TextbookCgga, 4),
        "with packed sequences": (partial(TextbookCgga, packed=True), 2),
    }
    _race("cgga", "sogou-news", "paper", device, rivals, 1280)


def han(device: torch.device) -> None:
    """HAN and CAHAN at the full preset."""
    rivals = {"with every sentence padded": (TextbookHan, 6)}
    for model in ("han", "cahan-sum"):
        _race(model, "en-reviews", "full", device, rivals, 3200)
    ours = {
        name: prepared(name, "en-reviews", "full", device, train_size=3200)
        for name in ("han", "cahan-sum", "cahan-rnn")
    }
    rounds = [[our_rate(*one, 640).seconds for one in ours.values()] for _ in range(5)]  # in turn, to share the noise
    seconds = dict(zip(ours, np.median(rounds, axis=0), strict=True))
    for name in ("cahan-sum", "cahan-rnn"):
        show(f"`{name}` beside `han`", f"{seconds[name] / seconds['han']:.2f} times as long")
