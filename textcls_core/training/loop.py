"""Gradient descent, keeping the epoch that does best on the validation texts."""

import math
import time
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from textcls_core.analysis.metrics import Scores
from textcls_core.errors import TextClsError
from textcls_core.models.batch import Batch
from textcls_core.models.network import Network
from textcls_core.models.options import DescentOptions
from textcls_core.models.trained import device_of, logits_of
from textcls_core.progress import Epoch, Progress, Report, Stopped

TRAINING = "Training"
_BATCHES_PER_POOL = 50
_WARM_UP = 0.15  # share of the steps
_SECONDS_PER_REPORT = 0.3  # reading the loss waits for a GPU, so it is not done at every step


@dataclass(frozen=True)
class Labelled:
    texts: Batch
    labels: np.ndarray


def epoch_batches(lengths: np.ndarray, size: int, alike: bool, random: np.random.Generator) -> list[np.ndarray]:
    """Every text once, in random batches. With `alike`, texts of similar length share a batch, which saves padding."""
    order = random.permutation(len(lengths))
    if alike:
        pool = np.arange(len(order)) // (size * _BATCHES_PER_POOL)
        order = order[np.lexsort((lengths[order], pool))]
    batches = np.split(order, range(size, len(order), size))
    return [batches[index] for index in random.permutation(len(batches))]


def one_cycle(step: int, steps: int) -> float:
    """The share of the peak learning rate: up along a line, then down along a cosine."""
    position = (step + 0.5) / steps
    if position < _WARM_UP:
        return position / _WARM_UP
    return (1 + math.cos(math.pi * (position - _WARM_UP) / (1 - _WARM_UP))) / 2


class Descent:
    """The optimiser, and one step of it."""

    def __init__(self, network: torch.nn.Module, groups: list[tuple[list, float]], options: DescentOptions) -> None:
        self.parameters = list(network.parameters())
        settings = [{"params": group, "peak": options.learning_rate * share} for group, share in groups if group]
        self.optimizer: torch.optim.Optimizer
        if options.optimizer == "sgd":
            self.optimizer = torch.optim.SGD(settings, momentum=0.9, weight_decay=options.weight_decay)
        else:
            self.optimizer = torch.optim.AdamW(settings, weight_decay=options.weight_decay, fused=True)

    def step(self, logits: Tensor, labels: Tensor, rate: float) -> Tensor:
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate
        loss = functional.cross_entropy(logits.float(), labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=self.parameters[0].device.type != "mps")
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.detach()


def best_epoch(history: list[Epoch]) -> Epoch:
    return max(history, key=lambda epoch: (epoch.validation_accuracy, -epoch.validation_loss))


def descend(
    network: Network, options: DescentOptions, train: Labelled, validation: Labelled, seed: int, report: Report
) -> list[Epoch]:
    """Train in place and return the curves. If `report` raises `Stopped`, the best finished epoch is kept."""
    device, size = device_of(network), options.texts_per_step(len(train.texts))
    steps_per_epoch = math.ceil(len(train.texts) / size)
    steps = steps_per_epoch * options.epochs
    descent = Descent(network, network.parameter_groups(), options)
    history: list[Epoch] = []
    best: dict[str, Tensor] = {}

    def run_epoch(number: int) -> float:
        random = np.random.default_rng([seed, number])
        torch.manual_seed(int(random.integers(2**63)))
        network.train()
        losses: list[Tensor] = []
        reported, reported_at = 0, time.monotonic()
        for rows in epoch_batches(train.texts.lengths, size, network.pads, random):
            step = (number - 1) * steps_per_epoch + len(losses)
            batch = train.texts.take(rows, device).hiding(options.token_dropout, random)
            losses.append(descent.step(network(batch).logits_BC, batch.tensor(train.labels[rows]), one_cycle(step, steps)))
            if time.monotonic() - reported_at > _SECONDS_PER_REPORT:
                recent = torch.stack(losses[reported:]).mean().item()
                report(Progress(TRAINING, step + 1, steps, recent, tuple(history)))
                reported, reported_at = len(losses), time.monotonic()
        return torch.stack(losses).mean().item()

    try:
        report(Progress(TRAINING, 0, steps))
        for number in range(1, options.epochs + 1):
            started = time.monotonic()
            train_loss = run_epoch(number)
            logits = logits_of(network.eval(), validation.texts)
            loss = functional.cross_entropy(logits, torch.from_numpy(validation.labels)).item()
            if not math.isfinite(train_loss + loss):
                raise TextClsError(
                    f"Training diverged in epoch {number}: the loss is no longer a number. "
                    f"Lower learning_rate, which is {options.learning_rate}."
                )
            scores = Scores.of(validation.labels, logits.argmax(1).numpy(), network.sizes.classes)
            history.append(Epoch(number, train_loss, loss, scores.accuracy, scores.macro_f1, time.monotonic() - started))
            if best_epoch(history) is history[-1]:
                best = {name: tensor.clone() for name, tensor in network.state_dict().items()}
            report(Progress(TRAINING, number * steps_per_epoch, steps, None, tuple(history)))
    except Stopped:
        if not history:
            raise
    network.load_state_dict(best)
    return history
