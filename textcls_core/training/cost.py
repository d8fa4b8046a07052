"""How long training would take, from timing a small part of it on this machine."""

import time
from dataclasses import replace

import numpy as np
import torch

from textcls_core.data.multi_label import NEEDS_ONE_LABEL
from textcls_core.models.base.network import TrainingSet
from textcls_core.models.base.options import GradientOptions
from textcls_core.system.devices import running_on
from textcls_core.system.errors import TextClsError
from textcls_core.training.loop import Optimisation, epoch_batches
from textcls_core.training.trainer import Trainer

_STEPS = 4
_OVERHEAD = 1.2  # for validating and testing


def _constant_vectors(ids: np.ndarray, shape: tuple[int, int], algorithm: str) -> np.ndarray:
    return np.full(shape, 0.1, np.float32)


def estimate_seconds(trainer: Trainer, device: torch.device) -> float:
    """Rough. It leaves out segmentation and word2vec, which are done once for all jobs on a corpus."""
    options = trainer.options
    selection = trainer.selection
    if selection.multi_label:
        raise TextClsError(NEEDS_ONE_LABEL)
    featuriser, texts = trainer.learn_vocabulary()
    texts = replace(texts, cache=False)
    readable = np.flatnonzero(texts.lengths)
    by_gradient = isinstance(options, GradientOptions)
    enough = getattr(trainer.spec.family.network, "texts_to_time", 0)
    rows = readable if by_gradient else readable[: max(enough, enough // 50 * len(selection.classes))]
    present, labels = np.unique(selection.train.labels[rows], return_inverse=True)
    if len(present) < 2:
        return 0.0
    sample = replace(texts.take(rows), device=device)
    with torch.random.fork_rng([]), running_on(device):
        network = trainer.spec.build(options, featuriser.sizes(len(present))).to(device)
        started = time.perf_counter()
        network.prepare(TrainingSet(texts.take(rows), labels, 0, _constant_vectors, np.ones(len(present))))
        preparing = (time.perf_counter() - started) * len(readable) / len(rows)
        if not isinstance(options, GradientOptions):
            return _OVERHEAD * preparing
        optimisation = Optimisation(network.train(), options, trainer.objective)
        batches = epoch_batches(
            sample.lengths, options.texts_per_step(len(rows)), network.pads, np.random.default_rng(0)
        )
        batches.sort(key=lambda batch: sample.lengths[batch].sum())
        seconds = []
        for place in [0.5, *(np.arange(_STEPS) + 0.5) / _STEPS]:  # one to warm up, then batches of each size
            batch = batches[int(place * len(batches))]
            started = time.perf_counter()
            optimisation.step(sample.take(batch), labels[batch], 0).item()
            seconds.append(time.perf_counter() - started)
    return _OVERHEAD * (preparing + float(np.mean(seconds[1:])) * len(batches) * options.epochs)
