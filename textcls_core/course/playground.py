"""A try on the playground: what is set up, and what each epoch shows."""

from typing import Any, Literal

from pydantic import BaseModel

from textcls_core.data.toys import CHINESE, TOYS
from textcls_core.job import Job
from textcls_core.system.messages import Message
from textcls_core.system.progress import Epoch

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
            data, options = f"{self.language}-reviews", options | _OF_REVIEWS
        return Job(model=self.model, data=data, preset="tiny", options=options, seed=self.seed, device="cpu")


class Example(BaseModel):
    """A validation text, as the network reads it after one epoch."""

    label: str
    probability: float  # that it gives to the label
    tokens: list[str]
    scores: list[float]  # attention; or, if `signed`, each token's push towards "positive"
    signed: bool
    anchor: int  # the token at which the bracket ends

    def bracket(self, reach: int | None) -> range:
        if reach is None:
            return range(len(self.tokens))
        first = max(0, self.anchor + 1 - reach)
        return range(first, min(len(self.tokens), first + reach))


class Frame(BaseModel):
    epoch: Epoch
    examples: list[Example]
