"""A timeline shows how a model learned, as a series of snapshots. It is plain data."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

from textcls_core.data.corpus import Corpus
from textcls_core.data.splits import text_hash
from textcls_core.system.storage import read_json, write_json
from textcls_core.text.showing import as_read

LONGEST_SENTENCE = 300  # characters
_SHORT = 60


def sentence_of(corpus: Corpus) -> str:
    """Pick a short text to follow, from the validation texts if there are any."""
    rows = corpus.validation if len(corpus.validation) else corpus.train
    texts = [" ".join(as_read(text).split()) for text in rows["text"].head(200)]
    return min(texts, key=lambda text: abs(len(text) - _SHORT), default="")[: 2 * _SHORT]


class Reading(BaseModel):
    """What the model makes of the followed sentence."""

    answer: list[int]  # the one label that it gives, or all of them in multi-label
    likeliest: int
    probability: float  # of the likeliest label
    explained: int  # the label for which a positive score speaks
    scores: list[float]  # one for each token


class Snapshot(BaseModel):
    """The model after some steps of training."""

    step: int
    epoch: float
    train_loss: float | None  # the mean since the snapshot before, within this epoch
    # On the timeline's validation texts:
    validation_loss: float
    accuracy: float
    answers: list[list[int]]
    sureness: list[int]  # of each answer, from 0 for a guess to 100 for certainty
    reading: Reading | None  # None if the model reads no token of the sentence


class Timeline(BaseModel):
    """Labels are given by their place in `labels`."""

    sentence: str = ""  # the text that is followed
    tokens: list[str] = []
    known: list[bool] = []  # whether each token is in the model's vocabulary
    signed: bool = True  # attention has no sign
    labels: list[str] = []
    multi_label: bool = False
    steps: int = 0  # 0 for a model that is fitted in one step
    epochs: int = 0
    # A sample of the validation texts:
    hashes: list[str] = []  # in place of the texts, so that deleting a corpus leaves them nowhere
    true: list[list[int]] = []
    snapshots: list[Snapshot] = []
    # All the validation texts:
    validation_texts: int = 0
    validation_digest: str = ""
    right: str = ""  # a 1 for each that the kept model gets right, and a 0 for each other

    @classmethod
    def read(cls, path: Path) -> "Timeline":
        """A file that is missing or damaged gives an empty timeline, since a run is of use without one."""
        try:
            return cls.model_validate(read_json(path))
        except (OSError, ValueError):
            return cls()

    def write(self, path: Path) -> None:
        write_json(path, self.model_dump(), indent=None)

    def texts_among(self, texts: Iterable[str]) -> list[str]:
        """Find the sample's texts in a corpus. One that is not there is empty."""
        wanted = set(self.hashes)
        found = {digest: text for text in texts if (digest := text_hash(text)) in wanted}
        return [found.get(digest, "") for digest in self.hashes]
