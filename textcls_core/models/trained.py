"""A trained model: all that it takes to get from a text to probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import torch

from textcls_core.models.base.batch import Batch, like_lengths
from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.base.network import Network
from textcls_core.models.base.options import Options
from textcls_core.models.base.spec import ModelSpec
from textcls_core.system.devices import running_on
from textcls_core.system.messages import Message
from textcls_core.system.progress import Epoch, Progress, ProgressCallback, silent
from textcls_core.text.language import Language
from textcls_core.text.tokens import Tokens


def device_of(network: Network) -> torch.device:
    return next(chain(network.parameters(), network.buffers())).device


@torch.no_grad()
def logits_of(network: Network, texts: Batch, on_progress: ProgressCallback = silent) -> torch.Tensor:
    """[B, C] on the CPU, from a network in evaluation mode. Every text must have a token."""
    device = device_of(network)
    batches = list(like_lengths(texts.lengths, network.tokens_per_batch))
    with running_on(device):
        logits = torch.zeros(len(texts), network.sizes.classes, device=device)
        for done, rows in enumerate(batches):
            on_progress(Progress(Message("Classifying"), done, len(batches)))
            batch = texts.take(rows, device)
            logits[batch.tensor(rows)] = network(batch).logits_BC
        return logits.cpu()


@dataclass
class TrainedModel:
    spec: ModelSpec
    featuriser: Featuriser
    network: Network
    language: Language
    labels: list[Any]
    to_probabilities: Callable[[torch.Tensor], torch.Tensor]  # from logits; given by the objective of its training
    temperature: float = 1.0  # divides the logits
    history: list[Epoch] = field(default_factory=list)
    thresholds: list[float] | None = None  # if a text can have several labels: the probability at which it has each
    margin_temperature: float = 1.0  # divides a label's log-odds above its threshold, to say how sure its yes or no is
    temperature_is_fitted: bool = True  # on validation texts, which a hub or zero-shot model never had

    @property
    def options(self) -> Options:
        return self.featuriser.options

    @property
    def device(self) -> torch.device:
        return device_of(self.network)

    def read(self, texts: Sequence[str], on_progress: ProgressCallback = silent, cache: bool = False) -> Tokens:
        return self.featuriser.read(texts, on_progress, cache)

    def calibrated(self, logits: torch.Tensor) -> np.ndarray:
        return self.to_probabilities(logits.cpu().double() / self.temperature).numpy()

    def logits(self, texts: Batch, on_progress: ProgressCallback = silent) -> torch.Tensor:
        """[B, C] before calibration. A text with no token gets zeros."""
        readable = np.flatnonzero(texts.lengths)
        logits = torch.zeros(len(texts), len(self.labels))
        logits[readable] = logits_of(self.network, texts.take(readable), on_progress)
        return logits

    def probabilities(self, texts: Batch, on_progress: ProgressCallback = silent) -> np.ndarray:
        """[B, C]. The row of a text with no token is all zeros."""
        return self.calibrated(self.logits(texts, on_progress)) * (texts.lengths > 0)[:, None]
