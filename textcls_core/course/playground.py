"""What is set up for a try on the playground."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field

from textcls_core.data.toys import CHINESE, TOYS, opinion_words, toy_rows
from textcls_core.explain.timeline import LONGEST_SENTENCE
from textcls_core.job import Job
from textcls_core.system.messages import Message

REVIEWS = "reviews"
TASKS = {name: (toy.title, toy.about) for name, toy in TOYS.items() if not toy.repeats} | {
    REVIEWS: (Message("Real reviews"), Message("The first 40 tokens of 1,000 real reviews, for contrast."))
}
NETWORKS = {  # its title, and the most layers that train in a few seconds
    "ccnn": (Message("CNN"), 3),
    "ccnn-a": (Message("CNN with attention"), 3),
    "bigru": (Message("BiGRU"), 2),
    "transformer": (Message("Transformer"), 2),
}
WIDEST_KERNEL = 7
_OF_REVIEWS = {"train_size": 1000, "max_length": 40}
_REVIEW = {
    "en": "The plot is thin, but the cast is wonderful. I loved every minute.",
    "zh": "房间有点小，但是很干净。前台也很热情。",
}


class Setup(BaseModel):
    task: str = next(iter(TASKS))
    language: Literal["en", "zh"] = "en"
    model: str = "ccnn"
    kernel_size: int = 1
    layers: int = 1
    dropout: float = 0
    token_dropout: float = 0
    positions: bool = True  # of a transformer
    seed: int = 0
    sentence: str = Field(default="", max_length=LONGEST_SENTENCE)  # to follow; if it is empty, the task's example

    @property
    def followed(self) -> str:
        return self.sentence or example_of(self.task, self.language)[0]

    def trains_like(self, other: "Setup") -> bool:
        return self.model_dump(exclude={"sentence"}) == other.model_dump(exclude={"sentence"})

    @property
    def convolves(self) -> bool:
        return self.model.startswith("ccnn")

    @property
    def reach(self) -> int | None:
        """How many neighbouring tokens one state sees. None: all of them."""
        return self.layers * (self.kernel_size - 1) + 1 if self.convolves else None

    def job(self) -> Job:
        options: dict[str, Any] = {"kernel_size": self.kernel_size} if self.convolves else {}
        options |= self.model_dump(include={"layers", "dropout", "token_dropout"})
        options |= {"positions": False} if self.model == "transformer" and not self.positions else {}
        data = self.task + CHINESE * (self.language == "zh")
        if self.task == REVIEWS:
            data = f"{self.language}-reviews"
            options = options | _OF_REVIEWS
        return Job(model=self.model, data=data, preset="tiny", options=options, seed=self.seed, device="cpu")


def _last_opinion(tokens: Sequence[str]) -> int:
    opinions = opinion_words()
    return max((place for place, token in enumerate(tokens) if token in opinions), default=len(tokens) // 2)


def window_over(tokens: Sequence[str], width: int) -> range:
    """Return the places of the tokens that one position sees, when its window ends at the last opinion word."""
    first = max(0, _last_opinion(tokens) + 1 - width)
    return range(first, min(len(tokens), first + width))


@cache
def example_of(task: str, language: str) -> tuple[str, str]:
    """Return a text and its label. A toy's is a validation text, if possible one whose last opinion misleads."""
    if task == REVIEWS:
        return _REVIEW[language], "positive"
    rows = toy_rows(task + CHINESE if language == "zh" else task)
    texts = [(text, label) for text, label, split in rows if split == "validation"]
    opinions = opinion_words()
    for text, label in texts:
        words = text.split()
        if opinions[words[_last_opinion(words)]] != label:
            return text, label
    return texts[0]
