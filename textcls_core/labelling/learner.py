"""Learning from a pool in the background, so that the next text never waits for it."""

import threading
from dataclasses import dataclass, field, replace
from itertools import count, islice, takewhile

from textcls_core.evaluation.intervals import wilson
from textcls_core.labelling.guessing import RANDOM_START, Guesser, offered_models
from textcls_core.labelling.pool import Labels, Pool
from textcls_core.system.background import WorkQueue
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, message_of
from textcls_core.text.language import detect_language

CANDIDATES = {"svm": 2000, "frozen-encoder": 500}  # unlabelled texts, in the random order, among which it looks
FEWEST_CHECKED = 10
_QUEUE = WorkQueue(workers=2)  # for all pools, so that a whole class cannot start a training each
_NEW_LABELS = 5  # before it trains again; or, if that is more, a fiftieth of those that it has
_LEVEL_WITHIN = 0.02


@dataclass(frozen=True)
class Point:
    """On the curve: the accuracy on the check sample of a model of the first so many training labels."""

    labels: int
    accuracy: float
    interval: list[float]


@dataclass(frozen=True)
class Learned:
    training: tuple[tuple[int, str], ...] = ()  # what it learned from
    uncertain: dict[int, str] = field(default_factory=dict)  # texts with their guesses, the most uncertain first
    guesses: dict[int, list[str]] = field(default_factory=dict)  # by number of labels: for the first check texts
    error: str = ""

    def curve(self, labels: Labels) -> list[Point]:
        """From the check sample alone. Texts that were chosen for their uncertainty are no random sample."""
        points = []
        for size, guesses in self.guesses.items():
            right = [guesses[text] == label for text, label in labels.checked if text < len(guesses)]
            if len(right) >= FEWEST_CHECKED:
                points.append(Point(size, sum(right) / len(right), wilson(sum(right), len(right))))
        return points


def trend(curve: list[Point]) -> str:
    """Whether more labels still help, from the last doubling of them."""
    earlier = [point for point in curve if 2 * point.labels <= curve[-1].labels]
    if not earlier:
        return ""
    gain = curve[-1].accuracy - earlier[-1].accuracy
    advice = (
        Message("More labels seem to help.") if gain > _LEVEL_WITHIN else Message("More labels seem to help little.")
    )
    return Message(
        "From {before} training labels to {now}, accuracy moved by {gain:+.0f} points. {advice} A small check sample "
        "can mislead: mind the band.",
        before=earlier[-1].labels,
        now=curve[-1].labels,
        gain=100 * gain,
        advice=advice,
    )


class Learner:
    def __init__(self, pool: Pool, model: str | None = None) -> None:
        self.pool, self.language = pool, detect_language(pool.texts[:500])
        self.offered = offered_models(self.language, pool.texts)
        self.model = model or self.offered[0]
        self.learned = Learned()
        self._busy = threading.Lock()
        self._early: dict[tuple[tuple[int, str], ...], Guesser | None] = {}  # the curve's earlier points

    @property
    def is_busy(self) -> bool:
        return self._busy.locked()

    def is_behind(self, labels: Labels) -> bool:
        known, now = self.learned.training, tuple(labels.training.items())
        return now[: len(known)] != known or len(now) - len(known) >= max(_NEW_LABELS, len(known) // 50)

    def catch_up(self, labels: Labels) -> None:
        """It returns at once. `learned` is replaced when the work is done."""
        if self.is_behind(labels) and self._busy.acquire(blocking=False):
            _QUEUE.submit(lambda: self._work(labels))

    def _work(self, labels: Labels) -> None:
        try:
            self.learn(labels)
        except TextClsError as error:
            self.learned = Learned(tuple(labels.training.items()), error=message_of(error))
        finally:
            self._busy.release()

    def guesser(self, training: tuple[tuple[int, str], ...]) -> Guesser | None:
        return Guesser.of(self.model, self.language, {self.pool.texts[text]: label for text, label in training})

    def learn(self, labels: Labels) -> Learned:
        """The curve is published first, since an encoder takes far longer over the candidates."""
        training = tuple(labels.training.items())
        if guesser := self.guesser(training):
            self.learned = Learned(training, self.learned.uncertain, self._check_guesses(guesser, labels))
            self.learned = replace(self.learned, uncertain=self._uncertain(guesser, labels))
        else:
            self.learned = Learned(training)
        return self.learned

    def _check_guesses(self, guesser: Guesser, labels: Labels) -> dict[int, list[str]]:
        pool, training = self.pool, tuple(labels.training.items())
        sizes = takewhile(lambda size: size < len(training), (10 * 2**doublings for doublings in count()))
        starts = [training[:size] for size in sizes]
        self._early = {start: self._early.get(start) or self.guesser(start) for start in starts}
        reached = max((text for text, _ in labels.checked), default=0)
        checks = pool.texts[: min(pool.first_free, reached + 30)]  # some more than are answered, for until next time
        guessers = {len(start): one for start, one in self._early.items() if one} | {len(training): guesser}
        return {size: one.guesses(checks) for size, one in guessers.items()}

    def _uncertain(self, guesser: Guesser, labels: Labels) -> dict[int, str]:
        if len(labels.training) < RANDOM_START:
            return {}
        texts = self.pool.texts
        unlabelled = (text for text in range(self.pool.first_free, len(texts)) if text not in labels.everything)
        candidates = list(islice(unlabelled, CANDIDATES[self.model]))
        return {
            candidates[place]: guess for place, guess in guesser.by_uncertainty([texts[text] for text in candidates])
        }
