"""Texts as bags of terms, weighted by TF-IDF, for the graph and the classic baselines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from textcls_core.models.base.batch import Batch, first_rows
from textcls_core.models.base.network import Sizes
from textcls_core.models.layers.pooling import group_sum
from textcls_core.text.vocabulary import UNKNOWN

_EVEN_TEXTS = 30


@dataclass(frozen=True)
class Bags:
    """M entries, one for each distinct term of each text, in order of text."""

    text: np.ndarray  # [M]
    term: np.ndarray  # [M]
    count: np.ndarray  # [M]
    entry: np.ndarray  # for each term that was counted, its entry; M where it was unknown
    shape: tuple[int, int]  # texts, terms

    @classmethod
    def of(cls, text: np.ndarray, term: np.ndarray, shape: tuple[int, int]) -> "Bags":
        known = term != UNKNOWN
        keys, found, count = np.unique(text[known] * shape[1] + term[known], return_inverse=True, return_counts=True)
        entry = np.full(len(term), len(keys))
        entry[known] = found
        return cls(keys // shape[1], keys % shape[1], count, entry, shape)

    @cached_property
    def starts(self) -> np.ndarray:
        """[B] each text's first entry."""
        return first_rows(np.bincount(self.text, minlength=self.shape[0]))

    def idf(self) -> Tensor:
        """ln((1 + texts) / (1 + texts with the term)) + 1, rounded as a checkpoint stores it."""
        with_term = np.bincount(self.term, minlength=self.shape[1])
        return torch.from_numpy(np.log((1 + self.shape[0]) / (1 + with_term)) + 1).half().float()

    def label_ratios(self, labels: np.ndarray, classes: int) -> np.ndarray:
        """[V, C] how each term is spread over the labels: its log-count ratios, as in naive Bayes, centred.

        Each term is given `_EVEN_TEXTS` more texts, spread as the labels are, so that a rare one counts for little.
        """
        has_BC = labels if labels.ndim == 2 else sparse.eye_array(classes, format="csr")[labels]
        counts_VC = (
            self.matrix(torch.ones(len(self.term), device="cpu")).T @ sparse.csr_array(has_BC, dtype=float)
        ).toarray()
        shares_C = (counts_VC.sum(axis=0) + 1) / (counts_VC.sum() + classes)
        ratios_VC = np.log(counts_VC / shares_C + _EVEN_TEXTS)
        return ratios_VC - ratios_VC.mean(axis=1, keepdims=True)

    def tf(self, batch: Batch) -> Tensor:
        """[M] 1 + ln count."""
        return batch.tensor(1 + np.log(self.count))

    def tf_idf(self, batch: Batch, idf: Tensor) -> Tensor:
        """[M] (1 + ln count) · idf, scaled so that each text has length 1."""
        return self.unit_length(batch, self.tf(batch) * idf[batch.tensor(self.term)])

    def unit_length(self, batch: Batch, values_M: Tensor) -> Tensor:
        text_M = batch.tensor(self.text)
        return values_M / group_sum(values_M.square(), text_M, self.shape[0]).sqrt().clamp(min=1e-12)[text_M]

    def per_token(self, batch: Batch, values_M: Tensor) -> Tensor:
        """[N, …] each entry's value, shared among its occurrences, and a 2-gram's by its two tokens."""
        shares_M = values_M / batch.tensor(self.count).view(-1, *[1] * (values_M.dim() - 1))
        unknown = shares_M.new_zeros(1, *shares_M.shape[1:])
        words_N, bigrams_N = torch.cat([shares_M, unknown])[batch.tensor(self.entry)].chunk(2)
        return words_N + (bigrams_N + bigrams_N.roll(1, 0)) / 2

    def presence(self, batch: Batch) -> Tensor | float:
        """[M] the mean presence of each entry's occurrences, under the probe. A 2-gram has that of its two tokens."""
        if (presence_N := batch.probe.presence_N) is None:
            return 1.0
        of_terms = torch.cat([presence_N, (presence_N + presence_N.roll(-1)) / 2])
        totals_M = group_sum(of_terms, batch.tensor(self.entry), len(self.term) + 1)[:-1]
        return totals_M / batch.tensor(self.count)

    def matrix(self, values_M: Tensor) -> sparse.csr_matrix:
        rows = np.append(self.starts, len(values_M))
        return sparse.csr_matrix((values_M.cpu().numpy(), self.term, rows), shape=self.shape)


def ngram_bags(texts: Batch, sizes: Sizes) -> Bags:
    """The N 1-grams, then the N 2-grams, numbered in one range."""
    bigrams = np.where(texts.pairs == UNKNOWN, UNKNOWN, texts.pairs + sizes.words - 1)
    shape = (len(texts), sizes.terms)
    return Bags.of(np.tile(texts.text, 2), np.concatenate([texts.words, bigrams]), shape)
