"""What a study is made of: arms to train, and claims about their scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

Metric = Literal["accuracy", "macro_precision", "macro_recall", "macro_f1", "seconds_to_converge"]
TIME: Metric = "seconds_to_converge"
SCALES = ("small", "shipped", "paper")


@dataclass(frozen=True)
class Arm:
    """One model with its settings. Arms that are equal share their trials, across studies too."""

    model: str
    options: Mapping[str, Any] = field(default_factory=dict)
    seeds: int = 3  # at most, if it is in no claim
    title: str = ""  # as it reads in a sentence, if that is not its name


@dataclass(frozen=True)
class Claim:
    """A difference that the paper expects to be positive: the mean of the arms in `plus`, less that of `minus`.

    With `spread`, each side is several groups of arms, and its value is the mean of their standard deviations.
    A difference in time is given as a share of `plus`.
    """

    text: str  # short, and what identifies it in a result
    plus: tuple[Any, ...]
    minus: tuple[Any, ...]
    metric: Metric
    paper: str = Message("sign only")  # in points, for the paper's two corpora
    spread: bool = False
    sentence: str = ""  # by default, that the one arm in `plus` beats the one in `minus`
    figures: tuple[float, ...] = ()  # the paper's, in points, in the order of the study's `corpora`

    @property
    def arms(self) -> list[str]:
        parts = (*self.plus, *self.minus)
        return list(dict.fromkeys(arm for part in parts for arm in (part if self.spread else [part])))


@dataclass(frozen=True)
class Scale:
    """One budget for every arm. An arm takes those of the `options` that its model offers."""

    preset: str
    options: Mapping[str, Any]
    differs: str  # from the paper, in words
    seeds: int = 3  # of each arm that is in a claim
    test_size: int = 0  # a sample of the test split; 0 for all of it
    search: bool = True  # each arm first gets a small search for its learning rate and epochs
    doublings: int = 3  # how often the search may double an arm's epochs


@dataclass(frozen=True)
class Study:
    name: str
    question: str
    paper: str
    paper_corpora: str
    corpora: tuple[str, ...]  # the nearest that we have; the first is the default
    arms: Mapping[str, Arm]
    claims: tuple[Claim, ...]
    scales: Mapping[str, Scale]
    shipped_on: Mapping[str, Scale] = field(default_factory=dict)  # by corpus, in place of the shipped scale
    only_labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by corpus
    rates: tuple[float, ...] = (0.002, 0.005, 0.0125)  # the learning rates that every network tries
    folds: int = 0  # of repeated cross-validation, where the test splits are too small; 0: use the test split
    asks: bool = False  # whether it also asks language models, and times each model's answers

    @property
    def compared(self) -> set[str]:
        """The arms that are in a claim."""
        return {arm for claim in self.claims for arm in claim.arms}

    def scale(self, name: str, corpus: str) -> Scale:
        if name not in SCALES:
            raise TextClsError(
                Message("There is no scale {scale!r}. Choose from: {names}.", scale=name, names=", ".join(SCALES))
            )
        if name == "shipped" and corpus in self.shipped_on:
            return self.shipped_on[corpus]
        return self.scales[name]

    def title(self, arm: str) -> str:
        return (self.arms[arm].title if arm in self.arms else "") or arm

    def sentence(self, claim: Claim) -> str:
        if claim.sentence:
            return claim.sentence
        return Message("{first} beats {second}.", first=self.title(claim.plus[0]), second=self.title(claim.minus[0]))
