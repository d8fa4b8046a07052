"""Products of a constant sparse matrix and a trained dense one."""

import warnings
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor


class SparseMatrix:
    """A constant matrix that keeps its transpose, which autograd would otherwise build again at every step."""

    def __init__(self, matrix: sparse.spmatrix, device: torch.device) -> None:
        self.device = torch.device("cpu") if device.type == "mps" else device  # MPS has no CSR product
        self.matrix, self.transposed = self._tensor(matrix.tocsr()), self._tensor(matrix.T.tocsr())

    def _tensor(self, matrix: sparse.csr_matrix) -> Tensor:
        matrix.sort_indices()
        rows, columns, values = map(torch.from_numpy, (matrix.indptr, matrix.indices, matrix.data.astype(np.float32)))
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
