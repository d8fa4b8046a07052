"""Learning from a pool in the background, so that the next text never waits; and estimating its shares from that."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from textcls_core.classifier import load
from textcls_core.data.multi_label import as_matrix, pack, unpack
from textcls_core.labelling.guessing import Guesser, Start
from textcls_core.labelling.pool import Labels, Pool
from textcls_core.models.text_features import Features
from textcls_core.reports.checked import Checked
from textcls_core.reports.parts import Part
from textcls_core.reports.shares import Rows, labels_needed, margin_of
from textcls_core.system.background import WorkQueue
from textcls_core.system.devices import default_device
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, message_of
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.text.language import detect_language

CANDIDATES = 2000  # unlabelled texts, in the random order, among which uncertainty sampling looks
RANDOM_START = 20  # labels, before it begins
_QUEUE = WorkQueue(workers=2)  # for all pools, so that a whole class cannot start a training each
_NEW_LABELS = 5  # before it trains again; or, if that is more, a fiftieth of those that it has


def as_arrays(labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """The labelled texts, and [texts, classes] their labels."""
    known = labels.known
    return np.array(list(known), np.int64), as_matrix(map(unpack, known.values()), list(labels.classes.values()))


def share_names(labels: Labels) -> list[str]:
    """Name each column of `Learner.rows`: the classes, and then the skipped texts if there are any."""
    names = list(labels.classes.values())
    if not labels.skipped:
        return names
    name = Message("skipped")
    while name in names:
        name = Message("({name})", name=name)
    return [*names, name]


def label_of(chosen: np.ndarray, labels: Labels) -> str:
    """From one row of [texts, classes]."""
    names = [name for name, has in zip(labels.classes.values(), chosen, strict=True) if has]
    return pack(names) if labels.settings.several else names[0]


def _task(labels: Labels) -> tuple[object, ...]:
    """What must stay the same for a model to be of use."""
    return tuple(labels.descriptions.items()), labels.version[1]


@dataclass(frozen=True)
class Learned:
    task: tuple[object, ...] = ()
    training: tuple[tuple[int, str], ...] = ()  # what it learned from
    p: np.ndarray | None = None  # [texts, classes], cross-fitted
    chosen: np.ndarray | None = None
    uncertain: dict[int, str] = field(default_factory=dict)  # texts with their guesses, the most uncertain first
    error: str = ""


class Learner:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.language = detect_language(pool.texts[:500])
        self.progress = Progress("")  # of the work in the background
        self._learned = Learned()
        self._busy = threading.Lock()
        self._reading = threading.Lock()
        self._features: Features | None = None
        self._start: tuple[str, Start | None] = ("", None)

    @property
    def is_busy(self) -> bool:
        return self._busy.locked()

    def learned(self, labels: Labels) -> Learned:
        """The latest model, unless the classes or the settings have changed since."""
        learned = self._learned
        return learned if learned.task == _task(labels) else Learned()

    def catch_up(self, labels: Labels) -> None:
        """It returns at once. `learned` gives the new model when the work is done."""
        learned = self.learned(labels)
        now = tuple(labels.known.items())
        known = learned.training
        is_behind = now[: len(known)] != known or len(now) - len(known) >= max(_NEW_LABELS, len(known) // 50)
        if (is_behind or not learned.task) and self._busy.acquire(blocking=False):
            _QUEUE.submit(lambda: self._work(labels))

    def _work(self, labels: Labels) -> None:
        try:
            self.learn(labels, lambda progress: setattr(self, "progress", progress))
        except TextClsError as error:
            self._learned = Learned(_task(labels), tuple(labels.known.items()), error=message_of(error))
        finally:
            self._busy.release()

    def guesser(self, labels: Labels, on_progress: ProgressCallback = silent) -> Guesser:
        """The first call reads every text."""
        name = labels.settings.start
        with self._reading:
            self._features = self._features or Features.of(self.pool.texts, self.language, on_progress)
            if self._start[0] != name:
                self._start = (
                    name,
                    Start.of(load(name, default_device()), self.pool.texts, on_progress) if name else None,
                )
            return Guesser.of(self._features, self._start[1], labels.descriptions, labels.settings.several)

    def learn(self, labels: Labels, on_progress: ProgressCallback = silent) -> Learned:
        guesser = self.guesser(labels, on_progress)
        p = guesser.cross_fitted(*as_arrays(labels), on_progress)
        chosen = guesser.chosen(p)
        uncertain = {}
        answered = labels.current
        if labels.settings.uncertain_first and len(answered) - labels.skipped >= RANDOM_START:
            unlabelled = (text for text in range(len(p)) if text not in answered)
            order = guesser.by_uncertainty(p, list(islice(unlabelled, CANDIDATES)))
            uncertain = {text: label_of(chosen[text], labels) for text in order}
        self._learned = learned = Learned(_task(labels), tuple(labels.known.items()), p, chosen, uncertain)
        return learned

    @cached_property
    def _row_texts(self) -> np.ndarray:
        return np.array(self.pool.row_texts(), np.int64)

    def rows(self, labels: Labels, p: np.ndarray | None) -> Rows:
        """For the estimate: each row that has a text. With no `p`, the random sample is simply counted.

        People do not skip at random, so a skip is an answer too, with a share of its own. No model guesses it.
        """
        texts = self._row_texts
        names = share_names(labels)
        current = labels.current
        y = np.full((len(self.pool.texts), len(names)), np.nan)
        y[list(current)] = as_matrix((names[-1:] if one is None else unpack(one) for one in current.values()), names)
        y = y[texts]
        for row, label in self.pool.disputed_rows().items():
            if texts[row] in current:
                y[row] = as_matrix([unpack(label)], names)[0] if label else np.nan
        by_hand = ~np.isnan(y[:, 0]) & ~np.isin(texts, list(labels.from_file))
        sampled = by_hand & (texts < labels.drawn)
        guessed = np.zeros(y.shape)
        guessed[:, : len(labels.classes)] = 1 / len(labels.classes) if p is None else p[texts]
        return Rows.of(texts, np.zeros(len(texts)), guessed, y, sampled, picked=by_hand & ~sampled)


@dataclass(frozen=True)
class Estimate:
    rows: Rows
    whole: Part
    accuracy: float | None  # of the model, on the random sample

    @classmethod
    def of(cls, learner: Learner, labels: Labels, learned: Learned) -> Self:
        rows = learner.rows(labels, learned.p)
        accuracy = None if learned.chosen is None else Checked(rows, learned.chosen[rows.text]).accuracy
        no_raw_count = np.zeros(rows.y.shape, bool)
        return cls(rows, Part.corrected(share_names(labels), no_raw_count, rows), accuracy)

    @property
    def margin(self) -> float:
        """The widest among the shares."""
        return max(margin_of(one.share or 0, one.interval or [0, 1]) for one in self.whole.shares.values())

    def labels_needed(self, wanted: float) -> int:
        return labels_needed(self.rows, self.margin, wanted)
