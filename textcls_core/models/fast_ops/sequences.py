"""Orders of rows that let a loop advance all the texts of a batch together, with no step spent on padding."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import torch
from torch import Tensor

from textcls_core.models.base.batch import Batch, first_rows, row_ranges


class Sequences:
    """Which rows of a matrix form each sequence, listed step by step with the longest sequences first."""

    def __init__(self, batch: Batch, starts: np.ndarray, lengths: np.ndarray) -> None:
        order = np.argsort(-lengths, kind="stable")
        starts = starts[order]
        lengths = lengths[order]
        self.running = np.searchsorted(-lengths, -np.arange(lengths[0]))  # sequences not yet ended, at each step
        sequence = row_ranges(np.zeros_like(self.running), self.running)
        step = np.repeat(np.arange(lengths[0]), self.running)
        self.follows_relevance = batch.probe.follows_relevance
        self.forward_rows = batch.tensor(starts[sequence] + step)
        self.backward_rows = batch.tensor(starts[sequence] + lengths[sequence] - 1 - step)

    @classmethod
    def end_to_end(cls, batch: Batch, lengths: np.ndarray) -> Self:
        return cls(batch, first_rows(lengths), lengths)

    @classmethod
    def padded(cls, batch: Batch) -> Self:
        """The texts, in a [B, T, D] tensor flattened to [B·T, D]."""
        return cls(batch, np.arange(len(batch)) * batch.lengths.max(), batch.lengths)


class SentenceSteps:
    """Step i holds the words of sentence i of every text that has one."""

    def __init__(self, batch: Batch) -> None:
        sentences_per_text = np.bincount(batch.sentence_text)
        self.batch = batch
        self.step_S = row_ranges(np.zeros_like(sentences_per_text), sentences_per_text)
        step_N = np.repeat(self.step_S, batch.sentence_lengths)
        self.order_N = np.argsort(step_N, kind="stable")
        self.words_per_step = np.bincount(step_N).tolist()

    def split(self, states_ND: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        """For each step, its words' states, and the text that each word belongs to."""
        states_ND = states_ND.index_select(0, self.batch.tensor(self.order_N))
        text_N = self.batch.tensor(self.batch.text[self.order_N])
        return zip(states_ND.split(self.words_per_step), text_N.split(self.words_per_step), strict=True)

    def by_word(self, values: list[Tensor]) -> Tensor:
        """[N] in the batch's order, from each step's value for each of its words."""
        return torch.cat(values)[self.batch.tensor(np.argsort(self.order_N))]

    def by_sentence(self, vectors: list[Tensor]) -> Tensor:
        """[S, D] in the batch's order, from each step's [B, D]."""
        rows_S = self.step_S * len(self.batch) + self.batch.sentence_text
        return torch.cat(vectors).index_select(0, self.batch.tensor(rows_S))


def reversed_texts(values_BTD: Tensor, batch: Batch) -> Tensor:
    """Each text's rows from its last real token to its first, with the padding still at the end."""
    texts, steps = values_BTD.shape[:2]
    step_BT = (batch.lengths[:, None] - 1 - np.arange(steps)) % steps
    row_BT = step_BT + np.arange(texts)[:, None] * steps
    return values_BTD.flatten(0, 1).index_select(0, batch.tensor(row_BT.ravel())).view(texts, steps, -1)
