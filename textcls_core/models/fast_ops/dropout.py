"""Dropout with fewer random numbers."""

import math

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """`nn.Dropout` with four decisions taken from each random number: on a CPU, drawing them is most of its cost."""

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or self.p == 0 or values.device.type != "cpu":
            return super().forward(values)
        bits = torch.empty(math.ceil(values.numel() / 4), dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: values.numel()].view(values.shape)
        return values * draws.to(values.dtype).ge_(self.p * 2**16 - 2**15).div_(1 - self.p)
