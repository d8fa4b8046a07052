"""The graph's sparse products: over a batch's edges from texts to words, and over the whole constant matrix."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse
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


class SparseMatrix:
    """A constant matrix that keeps its transpose, which autograd would otherwise build again at every step."""

    def __init__(self, matrix: sparse.spmatrix, device: torch.device) -> None:
        self.device = torch.device("cpu") if device.type == "mps" else device  # MPS has no CSR product
        self.matrix = self._tensor(matrix.tocsr())
        self.transposed = self._tensor(matrix.T.tocsr())

    def _tensor(self, matrix: sparse.csr_matrix) -> Tensor:
        matrix.sort_indices()
        rows = torch.from_numpy(matrix.indptr)
        columns = torch.from_numpy(matrix.indices)
        values = torch.from_numpy(matrix.data.astype(np.float32))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
            return torch.sparse_csr_tensor(rows, columns, values, matrix.shape, check_invariants=False).to(self.device)

    def __matmul__(self, dense: Tensor) -> Tensor:
        with torch.autocast(self.device.type, enabled=False):
            return _SparseProduct.apply(self, dense.to(self.device, torch.float32)).to(dense.device)


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, constant: SparseMatrix, dense: Tensor) -> Tensor:
        ctx.constant = constant
        return constant.matrix @ dense

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, ctx.constant.transposed @ gradient.contiguous()
