"""Gradient descent, keeping the epoch that does best on the validation texts."""

import math
import time
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import torch
from torch import Tensor

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network
from textcls_core.models.base.options import GradientOptions, Options
from textcls_core.models.trained import device_of, logits_of
from textcls_core.system.devices import has_bfloat16, in_bfloat16
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import TRAINING, Epoch, Progress, ProgressCallback, Stopped
from textcls_core.training.adversarial import backward_twice
from textcls_core.training.objectives import MultiLabel, Objective
from textcls_core.training.resuming import ResumeFile, TrainingState
from textcls_core.training.watcher import Step, Watcher

# Multiples of the loss of guessing. Sound training stays near or below 1.
ANY_EPOCH = 100  # on the training or the validation texts
KEPT_EPOCH = 10  # on the training texts


def check_loss(loss: float, limit: float, epoch: int, options: Options) -> None:
    if not loss <= limit:  # true also of NaN
        raise diverged(Message("the loss was {loss:.3g} in epoch {epoch}", loss=loss, epoch=epoch), options)


def diverged(sign: str, options: Options) -> TextClsError:
    if not isinstance(options, GradientOptions):
        return TextClsError(Message("Training diverged: {sign}.", sign=sign))
    return TextClsError(
        Message(
            "Training diverged: {sign}. Lower learning_rate, which is {learning_rate}, or weight_decay, which is "
            "{weight_decay}.",
            sign=sign,
            learning_rate=options.learning_rate,
            weight_decay=options.weight_decay,
        )
    )


_BATCHES_PER_POOL = 50
_WARM_UP = 0.15  # share of the steps
_SECONDS_PER_REPORT = 0.3  # reading the loss waits for a GPU, so it is not done at every step
_SECONDS_PER_SAVE = 60  # within an epoch


@dataclass(frozen=True)
class EncodedExamples:
    texts: Batch
    labels: np.ndarray
    soft_targets: np.ndarray | None = None  # [B, C] probabilities to learn in place of the labels

    @property
    def targets(self) -> np.ndarray:
        return self.labels if self.soft_targets is None else self.soft_targets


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


class Optimisation:
    """The optimiser, and one step of it."""

    def __init__(
        self,
        network: Network,
        options: GradientOptions,
        objective: Objective,
        class_weights: np.ndarray | None = None,
    ) -> None:
        self.network = network
        self.objective = objective
        self.device = device_of(network)
        self.parameters = list(network.parameters())
        self.class_weights = None if class_weights is None else torch.tensor(class_weights).float().to(self.device)
        self.adversarial = getattr(options, "adversarial", 0)
        # Under autocast, cuDNN runs a recurrent layer in float16, whose small gradients vanish without loss scaling.
        is_recurrent = any(isinstance(layer, torch.nn.RNNBase) for layer in network.modules())
        gains = (self.device.type == "cuda" and not is_recurrent) or network.bfloat16_on_cpu
        self.mixed = options.mixed_precision and gains and has_bfloat16(self.device)
        groups = [(group, share) for group, share in network.parameter_groups() if group]
        settings = [{"params": group, "peak": options.learning_rate * share} for group, share in groups]
        self.optimizer: torch.optim.Optimizer
        if options.optimizer == "sgd":
            self.optimizer = torch.optim.SGD(settings, momentum=0.9, weight_decay=options.weight_decay)
        else:
            self.optimizer = torch.optim.AdamW(settings, weight_decay=options.weight_decay, fused=True)

    def loss(self, batch: Batch, targets: np.ndarray) -> Tensor:
        with in_bfloat16(self.device) if self.mixed else nullcontext():
            logits = self.network(batch).logits_BC
        return self.objective.loss(logits.float(), batch.tensor(targets), self.class_weights)

    def step(self, batch: Batch, targets: np.ndarray, rate: float) -> Tensor:
        """The loss, left on the device: reading it would make the host wait."""
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate
        if self.adversarial:
            loss = backward_twice(self.network, batch, partial(self.loss, batch, targets), self.adversarial)
        else:
            loss = self.loss(batch, targets)
            loss.backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=self.device.type != "mps")
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.detach()


def best_epoch(history: list[Epoch], by_macro_f1: bool) -> Epoch:
    score = "validation_macro_f1" if by_macro_f1 else "validation_accuracy"
    return max(history, key=lambda epoch: (getattr(epoch, score), -epoch.validation_loss))


@dataclass
class TrainingLoop:
    """Trains a network in place."""

    network: Network
    options: GradientOptions
    objective: Objective
    train: EncodedExamples
    validation: EncodedExamples
    class_weights: np.ndarray
    seed: int
    on_progress: ProgressCallback
    resume: ResumeFile | None = None  # where the state is kept: after each epoch, each minute, and on a stop
    watcher: Watcher = field(default_factory=Watcher)
    stopped: bool = False
    earlier_seconds: float = 0  # of the work done before it was resumed

    def __post_init__(self) -> None:
        self.by_macro_f1 = self.options.class_weights == "balanced" or isinstance(self.objective, MultiLabel)
        self.size = self.options.texts_per_step(len(self.train.texts))
        self.steps_per_epoch = math.ceil(len(self.train.texts) / self.size)
        self.steps = self.steps_per_epoch * self.options.epochs
        self.optimisation = Optimisation(self.network, self.options, self.objective, self.class_weights)
        self.state = TrainingState(self.network, self.optimisation.optimizer)

    def run(self) -> list[Epoch]:
        """The curves. The network is left at its best finished epoch, also when `on_progress` raises `Stopped`."""
        state = self.state
        if self.resume:
            state.restore(self.resume)
            del state.losses[self.steps_per_epoch :]  # it may have been saved under smaller batches
            self.earlier_seconds = sum(epoch.seconds for epoch in state.history) + state.seconds
        try:
            self.report_step()
            self.show_step()
            while not self.done():
                state.end_epoch(self.epoch(len(state.history) + 1))
                if best_epoch(state.history, self.by_macro_f1) is state.history[-1]:
                    state.best = {name: tensor.clone() for name, tensor in self.network.state_dict().items()}
                self.save()
                self.report_step()
            self.show_step(is_last=True)
        except Stopped:
            if state.losses:
                self.save()
            if not state.history:
                raise
            self.stopped = not self.done()
        kept = best_epoch(state.history, self.by_macro_f1)
        check_loss(kept.train_loss, KEPT_EPOCH * self.objective.loss_of_guessing, kept.epoch, self.options)
        self.network.load_state_dict(state.best)
        return state.history

    def done(self) -> bool:
        history = self.state.history
        patience = self.options.patience
        stale = bool(patience and history) and len(history) - best_epoch(history, self.by_macro_f1).epoch >= patience
        return stale or len(history) >= self.options.epochs

    def save(self) -> None:
        if self.resume:
            self.state.write(self.resume)

    @property
    def step(self) -> int:
        return len(self.state.history) * self.steps_per_epoch + len(self.state.losses)

    def report_step(self, loss: float | None = None) -> None:
        self.on_progress(Progress(TRAINING, self.step, self.steps, loss, tuple(self.state.history)))

    def show_step(self, is_last: bool = False) -> None:
        self.watcher.after_step(Step(self.step, self.steps, self.steps_per_epoch, self.state.losses, is_last))

    def epoch(self, number: int) -> Epoch:
        state = self.state
        state.start_clocks()
        train_loss = self.train_epoch(number)
        logits = logits_of(self.network.eval(), self.validation.texts)
        validation_loss = self.objective.loss(logits, torch.from_numpy(self.validation.labels)).item()
        for loss in (train_loss, validation_loss):
            check_loss(loss, ANY_EPOCH * self.objective.loss_of_guessing, number, self.options)
        scores = self.objective.scores(logits, self.validation.labels)
        return Epoch(number, train_loss, validation_loss, scores.accuracy, scores.macro_f1, *state.clocks())

    def train_epoch(self, number: int) -> float:
        """One pass over the training texts. Each epoch has its own seed, so resumed training repeats exactly."""
        random = np.random.default_rng([self.seed, number])
        self.state.seed_torch(int(random.integers(2**63)))
        self.network.train()
        train = self.train
        losses = self.state.losses
        reported = len(losses)
        reported_at = time.monotonic()
        saved_at = time.monotonic()
        passage = getattr(self.options, "passage_length", 0)
        lengths = train.texts.lengths.clip(max=passage) if passage else train.texts.lengths
        for place, rows in enumerate(epoch_batches(lengths, self.size, self.network.pads, random)):
            batch = train.texts.take(rows, self.optimisation.device)
            batch = batch.passages(passage, random) if passage else batch
            batch = batch.with_token_dropout(self.options.token_dropout, random)
            if place < len(losses):  # done before an interruption
                continue
            losses.append(self.optimisation.step(batch, train.targets[rows], one_cycle(self.step, self.steps)))
            self.show_step()
            if time.monotonic() - saved_at > _SECONDS_PER_SAVE:
                self.save()
                saved_at = time.monotonic()
            if time.monotonic() - reported_at > _SECONDS_PER_REPORT:
                self.report_step(torch.stack(losses[reported:]).mean().item())
                reported = len(losses)
                reported_at = time.monotonic()
        return torch.stack(losses).mean().item()
