"""Searching for a few deletions that change a model's answer."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from textcls_core.data.multi_label import NEEDS_ONE_LABEL
from textcls_core.explain.attribution import LONG_TEXT, neighbour_groups
from textcls_core.explain.heatmap import LabelName
from textcls_core.explain.instance import Instance
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent

MOST_DELETIONS = 60
_CANDIDATES = 16
_STEPS_PER_SURVEY = 10
_PASSAGES = 128  # into which a long text is cut, to find where to look
_SURVEYED_WORDS = 192  # that are then tried one by one

NO_FLIP = Message(
    "No deletions were found that change the label. The search deletes at most {most} words, and in a text of more "
    "than {long:,} words it tries only the most promising passages.",
    most=MOST_DELETIONS,
    long=LONG_TEXT,
)


@dataclass(frozen=True)
class Flip:
    indices: list[int]  # into an explanation's tokens
    words: list[str]
    label: Any
    probability: float

    def describe(self, label_name: LabelName = str) -> str:
        words = ", ".join(f"“{word}”" for word in self.words)
        return Message(
            "Deleting {words} changes the answer to {label} ({probability:.1%}).",
            words=words,
            label=label_name(self.label),
            probability=self.probability,
        )

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def _margins(instance: Instance, keep_KG: np.ndarray) -> np.ndarray:
    """[K] the first answer's lead over its best rival in each variant of the text. Below zero, the answer changes."""
    logits = instance.logits(keep_KG).numpy()
    rivals = np.delete(logits, instance.predicted, axis=1)
    return logits[:, instance.predicted] - rivals.max(axis=1)


def _each_switched(keep: np.ndarray, units: np.ndarray) -> np.ndarray:
    """A variant for each of these units, with it deleted if it was kept, and put back if it was not."""
    variants = np.tile(keep, (len(units), 1))
    variants[np.arange(len(units)), units] ^= True
    return variants


def _survey(instance: Instance, keep: np.ndarray) -> np.ndarray:
    """Units that are still in the text, with those first whose deletion most lowers the margin."""
    units = np.flatnonzero(keep)
    if len(instance) > LONG_TEXT:  # trying every word would cost the square of the length, so try passages first
        passage = neighbour_groups(len(instance), _PASSAGES)
        without_passage = _margins(instance, keep & (passage != np.arange(_PASSAGES)[:, None]))
        units = units[np.argsort(without_passage[passage[units]], kind="stable")][:_SURVEYED_WORDS]
    without_unit = _margins(instance, _each_switched(keep, units))
    return units[np.argsort(without_unit, kind="stable")]


def _delete_until_flipped(instance: Instance, on_progress: ProgressCallback) -> np.ndarray | None:
    """Which units are kept when the answer first changes."""
    keep = np.ones(len(instance), dtype=bool)
    most = min(MOST_DELETIONS, len(instance) - 1)
    for step in range(most):
        on_progress(Progress(Message("Searching for deletions"), step, most))
        if step % _STEPS_PER_SURVEY == 0:  # between surveys, only the most promising words are tried
            promising = _survey(instance, keep)
        candidates = promising[keep[promising]][:_CANDIDATES]
        margins = _margins(instance, _each_switched(keep, candidates))
        keep[candidates[margins.argmin()]] = False
        if margins.min() < 0:
            return keep
    return None


def find_flip(instance: Instance, on_progress: ProgressCallback = silent) -> Flip | None:
    """Greedy, so the set is small but perhaps not the smallest. No word in it can be spared."""
    if instance.trained.thresholds:
        raise TextClsError(NEEDS_ONE_LABEL)
    keep = _delete_until_flipped(instance, on_progress)
    if keep is None:
        return None
    while True:  # put back each word without whose deletion the answer still changes
        deleted = np.flatnonzero(~keep)
        margins = _margins(instance, _each_switched(keep, deleted))
        if margins.min() >= 0:
            break
        keep[deleted[margins.argmin()]] = True
    probabilities = instance.probabilities(keep[None])[0]
    words = [instance.text[instance.starts[unit] : instance.ends[unit]] for unit in deleted]
    return Flip(deleted.tolist(), words, instance.trained.labels[probabilities.argmax()], float(probabilities.max()))
