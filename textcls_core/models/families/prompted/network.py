"""A prompted language model as a network of ours. It holds no weights of its own.

A language model likes some words more than others, whatever the text. That *leaning* is subtracted (Zhao et al. 2021,
"Calibrate Before Use"), so a label's score says how much likelier the text has made it:

    score(label) = log P(answer | prompt with the text) − log P(answer | prompt with no text)

Each piece of a long answer costs in both terms, so an answer gains nothing by being short. With no correction, the
score is the mean over the answer's pieces, for the same reason.
"""

import threading
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes
from textcls_core.models.base.probe import CannotFollow
from textcls_core.models.families.hub.featuriser import HubFeaturiser
from textcls_core.models.families.pretrained.featuriser import SpelledBatch
from textcls_core.models.families.prompted.loading import question_of, scorer_of
from textcls_core.models.families.prompted.options import PromptedOptions
from textcls_core.models.families.prompted.question import Question
from textcls_core.models.families.prompted.scoring import Scorer

_ONE_AT_A_TIME = threading.Lock()  # a whole class at once would be no faster, and would need a cache each


class PromptedFeaturiser(HubFeaturiser):
    @property
    def tokenizer(self) -> Question:
        return question_of(self.options)


class PromptedNetwork(Network):
    tokens_per_batch = 1000
    most_occlusions = 32
    place: Tensor

    def __init__(self, options: PromptedOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        if len(options.answers) != sizes.classes:
            raise ValueError("the labels are not those of the answers")
        self.register_buffer("place", torch.zeros(1), persistent=False)  # tells which device it is on
        self._scorers: dict[torch.device, Scorer] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle names the language model, as a checkpoint does."""
        return type(self), (self.options, self.sizes), self.place.device

    def __setstate__(self, device: torch.device) -> None:
        self.to(device).eval()

    @property
    def scorer(self) -> Scorer:
        """The weights are read when they are first needed, and only for the device that needs them."""
        device = self.place.device
        if device not in self._scorers:
            self._scorers[device] = scorer_of(self.options, device)
        return self._scorers[device]

    def log_probabilities(self, texts: Sequence[str]) -> Tensor:
        """Return [B, C], of each whole answer to each text."""
        scorer = self.scorer
        prompts = [scorer.question.ids(text) for text in texts]
        with _ONE_AT_A_TIME:
            return scorer.log_probabilities(prompts)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        assert isinstance(batch, SpelledBatch)
        if batch.probe.follows_relevance:
            raise CannotFollow
        chances_BC = self.log_probabilities(["".join(spellings) for spellings in batch.by_text])
        if self.options.leaning:
            return Output(chances_BC - chances_BC.new_tensor(self.options.leaning))
        return Output(chances_BC / chances_BC.new_tensor([len(ids) for ids in self.scorer.question.answers]))
