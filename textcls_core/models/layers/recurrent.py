"""Recurrent layers that never read padding: the backward direction starts at each sequence's last real token."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from textcls_core.models.base.batch import Batch
from textcls_core.models.fast_ops.gru import both_directions
from textcls_core.models.fast_ops.sequences import Sequences, reversed_texts


class _Differentiable(nn.Module):
    def train(self, mode: bool = True) -> Self:
        """cuDNN gives no gradients in evaluation mode. These layers have no dropout, so they need not enter it."""
        return super().train(True)


class BiGRU(_Differentiable):
    """[N, D] → [N, 2·hidden]. Rows that are in no sequence come out as zeros."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, hidden, bidirectional=True)

    def forward(self, inputs_ND: Tensor, sequences: Sequences) -> Tensor:
        ahead = sequences.forward_rows
        back = sequences.backward_rows
        if inputs_ND.device.type == "cpu" and not sequences.follows_relevance:
            return both_directions(self.gru, inputs_ND, ahead, back, sequences.running)
        return self.stock(inputs_ND, sequences)

    def stock(self, inputs_ND: Tensor, sequences: Sequences) -> Tensor:
        """The same function through `nn.GRU`, which is cuDNN on a GPU, and has a rule for relevance."""
        rows = sequences.forward_rows
        packed = PackedSequence(inputs_ND.index_select(0, rows), torch.from_numpy(sequences.running))
        states = self.gru(packed)[0].data
        return states.new_zeros(len(inputs_ND), states.shape[1]).index_copy(0, rows, states)

    def step_forward(self, inputs_BD: Tensor, state_BD: Tensor) -> Tensor:
        """One step of the forward direction."""
        gru = self.gru
        weights = [getattr(gru, f"{name}_l0") for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")]
        return torch.gru_cell(inputs_BD, state_BD, *weights)


class LSTM(_Differentiable):
    """[B, T, D] → [B, T, hidden] for each direction. The second direction reads each row reversed in its own length."""

    def __init__(self, inputs: int, hidden: int, both_ways: bool) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True) if both_ways else None

    def forward(self, inputs_BTD: Tensor, batch: Batch) -> Tensor:
        states_BTD = self.ahead(inputs_BTD)[0]
        if self.back is None:
            return states_BTD
        backward_BTD = self.back(reversed_texts(inputs_BTD, batch))[0]
        return torch.cat([states_BTD, reversed_texts(backward_BTD, batch)], dim=2)
