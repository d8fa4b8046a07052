"""The classic baselines' options and presets."""

from typing import Literal

from pydantic import Field

from textcls_core.models.base.options import SAMPLE, UNIT_HELP, Options
from textcls_core.system.messages import Message
from textcls_core.text.tokens import Unit

FULL = {"max_length": 5000, "vocabulary_size": 50_000}
QUICK = SAMPLE | {"train_tokens": 1_500_000, "max_length": 1000}


class TermOptions(Options):
    unit: Unit = Field("auto", description=UNIT_HELP)
    bigrams: int = Field(
        150_000, ge=0, le=2_000_000, description=Message("The most frequent 2-grams that are kept. 0: none.")
    )


class LinearOptions(TermOptions):
    c: float = Field(
        1.0,
        gt=0,
        le=10_000,
        description=Message(
            "How closely to fit the training texts: the inverse of the penalty. With several labels, a fifth of it."
        ),
    )
    # What tells the models of this family apart:
    method: Literal["svm", "logistic", "nb-svm"] = "svm"
    surface: bool = False


class NeighbourOptions(TermOptions):
    neighbours: int = Field(25, ge=1, le=500, description=Message("The most similar training texts that vote."))
