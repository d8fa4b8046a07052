"""Taking snapshots of a model while it trains. The weights come out the same as without them."""

import math
import statistics
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch

from textcls_core.data.multi_label import strata, threshold_margins
from textcls_core.data.splits import stratified_head, text_hash
from textcls_core.explain.methods import explain
from textcls_core.explain.timeline import Reading, Snapshot, Timeline
from textcls_core.models.base.batch import Batch
from textcls_core.models.trained import TrainedModel, logits_of
from textcls_core.system.errors import TextClsError
from textcls_core.system.progress import silent
from textcls_core.training.examples import Examples
from textcls_core.training.objectives import Objective
from textcls_core.training.watcher import Step, Watcher

SNAPSHOTS = 16  # more would take over a tenth of a quick run
TEXTS = 200
# A short run on a pretrained encoder reads so few texts that the usual snapshots would take longer than its training.
_SHORT_RUN = 500
_SNAPSHOTS_OF_SHORT_RUN = 8
_TEXTS_OF_SHORT_RUN = 40


def snapshot_steps(steps: int, count: int) -> list[int]:
    """Return the steps at which to look, from 0 to `steps`. They are dense at the start, where most is learned."""
    spread = (round(steps * (place / (count - 1)) ** 2) for place in range(count))
    return sorted({min(steps, max(place, step)) for place, step in enumerate(spread)})


class SnapshotTaker(Watcher):
    """It adds snapshots to a timeline, and calls `on_change` after each. A resumed run's timeline already has some."""

    def __init__(
        self,
        timeline: Timeline,
        on_change: Callable[[Timeline], None],
        snapshots: int = SNAPSHOTS,
        texts: int = TEXTS,
        method: str = "contribution",
    ) -> None:
        self.timeline = timeline
        self.on_change = on_change
        self.snapshots = snapshots
        self.texts = texts
        self.method = method
        self.planned: list[int] = []

    def start(self, model: TrainedModel, objective: Objective, validation: Examples, encoded: Batch) -> None:
        self.model = model
        self.objective = objective
        self.validation = validation
        self.encoded = encoded

    def after_step(self, step: Step) -> None:
        if not self.planned:
            self._plan(step.total)
            self.timeline.epochs = step.total // step.per_epoch
        is_taken = any(snapshot.step == step.number for snapshot in self.timeline.snapshots)
        if is_taken or not (step.number in self.planned or step.is_last):
            return
        before = max((number for number in self.planned if number < step.number), default=0)
        losses = list(step.losses[before - step.number :])
        train_loss = torch.stack(losses).mean().item() if losses else None
        network = self.model.network
        device = self.model.device
        was_training = network.training
        with torch.random.fork_rng([device] if device.type == "cuda" else []):
            network.eval()
            self._take(self.model, step.number, step.number / step.per_epoch, train_loss)
            network.train(was_training)
        self.on_change(self.timeline)

    def finish(self, model: TrainedModel, right_B: np.ndarray) -> None:
        if not self.planned:
            self._plan(0)
            self._take(model, 0, 0, None)
        self.timeline.right = "".join("1" if is_right else "0" for is_right in right_B)
        self.on_change(self.timeline)

    def _plan(self, steps: int) -> None:
        """Choose the steps and the validation texts, and describe them in the timeline."""
        model = self.model
        timeline = self.timeline
        validation = self.validation
        is_short = bool(model.options.backbone_for(model.language)) and 0 < steps < _SHORT_RUN
        self.planned = snapshot_steps(steps, _SNAPSHOTS_OF_SHORT_RUN if is_short else self.snapshots)
        size = _TEXTS_OF_SHORT_RUN if is_short else self.texts
        readable = np.flatnonzero(self.encoded.lengths)
        rows = readable[stratified_head(strata(validation.labels[readable]), size)[:size]]
        self.sample = self.encoded.take(rows)
        self.labels = validation.labels[rows]

        hashes = [text_hash(validation.texts[row]) for row in rows]
        if (timeline.hashes, timeline.steps) != (hashes, steps):  # they would be snapshots of another training
            timeline.snapshots = []
        timeline.hashes = hashes
        timeline.steps = steps
        timeline.labels = [str(label) for label in model.labels]
        timeline.multi_label = self.labels.ndim == 2
        timeline.true = _places(self.labels) if timeline.multi_label else self.labels[:, None].tolist()
        timeline.validation_texts = len(validation.texts)
        timeline.validation_digest = text_hash(repr((validation.texts, validation.labels.tolist())))

    def _take(self, model: TrainedModel, step: int, epoch: float, train_loss: float | None) -> None:
        logits_BC = logits_of(model.network, self.sample) / model.temperature
        validation_loss = self.objective.loss(logits_BC, torch.from_numpy(self.labels)).item()
        if not math.isfinite(validation_loss + (train_loss or 0)):  # the loop will say that training has diverged
            return
        probabilities_BC = self.objective.probabilities(logits_BC.double()).numpy()
        thresholds = model.thresholds or self.objective.fit_thresholds(probabilities_BC, self.labels)
        answers, sureness_B = _answers(probabilities_BC, thresholds)
        snapshot = Snapshot(
            step=step,
            epoch=round(epoch, 4),
            train_loss=None if train_loss is None else round(train_loss, 4),
            validation_loss=round(validation_loss, 4),
            accuracy=statistics.fmean([given == true for given, true in zip(answers, self.timeline.true, strict=True)]),
            answers=answers,
            sureness=np.round(100 * sureness_B).tolist(),
            reading=self._reading(replace(model, thresholds=thresholds)),
        )
        self.timeline.snapshots = sorted([*self.timeline.snapshots, snapshot], key=lambda one: one.step)

    def _reading(self, model: TrainedModel) -> Reading | None:
        """With two classes the scores always speak for the second, so that a colour keeps its meaning."""
        timeline = self.timeline
        labels = model.labels
        label = labels[1] if len(labels) == 2 and not timeline.multi_label else None
        try:
            found = explain(model, timeline.sentence, self.method, label, False, silent)
        except TextClsError:  # the sentence has no token that the model reads
            return None
        timeline.tokens = [token.text for token in found.tokens]
        timeline.known = [token.known for token in found.tokens]
        timeline.signed = found.signed
        return Reading(
            answer=[labels.index(one) for one in ([found.label] if found.labels is None else found.labels)],
            likeliest=labels.index(found.label),
            probability=round(found.probabilities[found.label], 3),
            explained=labels.index(found.explained),
            scores=[round(token.score, 3) for token in found.tokens],
        )


def _places(given_BC: np.ndarray) -> list[list[int]]:
    return [np.flatnonzero(given_C).tolist() for given_C in given_BC]


def _answers(probabilities_BC: np.ndarray, thresholds: list[float] | None) -> tuple[list[list[int]], np.ndarray]:
    """Return each text's labels, and how sure the model is of them, from 0 to 1."""
    if thresholds:
        margins_BC = threshold_margins(probabilities_BC, thresholds)
        return _places(margins_BC >= 0), np.tanh(np.abs(margins_BC).min(axis=1) / 2)
    guess = 1 / probabilities_BC.shape[1]
    return probabilities_BC.argmax(axis=1)[:, None].tolist(), (probabilities_BC.max(axis=1) - guess) / (1 - guess)
