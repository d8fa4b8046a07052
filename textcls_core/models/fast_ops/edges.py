"""The edges from a batch's texts to their words, as a list instead of a texts × words matrix of mostly zeros."""

from dataclasses import dataclass

from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Edges:
    """M edges, in order of text."""

    text_M: Tensor
    word_M: Tensor
    starts_B: Tensor  # each text's first edge

    def weighted_sum(self, words_VD: Tensor, weights_M: Tensor) -> Tensor:
        """[B, D] for each text, Σ over its edges of weight · the word's state."""
        return functional.embedding_bag(self.word_M, words_VD, self.starts_B, mode="sum", per_sample_weights=weights_M)

    def dot_products(self, texts_BD: Tensor, words_VD: Tensor) -> Tensor:
        """[M] for each edge, its text's vector · its word's."""
        return (texts_BD.index_select(0, self.text_M) * words_VD.index_select(0, self.word_M)).sum(1)
