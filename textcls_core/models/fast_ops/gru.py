"""A bidirectional GRU for the CPU: the function of `nn.GRU` on packed sequences, with a hand-written backward pass.

PyTorch's own packed GRU has a backward pass that is quadratic in the length on a CPU. Here both directions advance
together, each step is a handful of operations, and all else is done for every step at once.

    r = σ(x_r + h U_r + b_r),   z = σ(x_z + h U_z + b_z),   n = tanh(x_n + r ⊙ (h U_n + b_n)),   h' = n + z ⊙ (h − n)

Tensors are [2, N, …]: for each direction, the rows of step 0, then those of step 1, and so on.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable


def _steps(running: list[int], *tensors: Tensor) -> Any:
    """For each step, its [2, rows, …] part of each tensor."""
    return zip(*(tensor.split_with_sizes(running, dim=1) for tensor in tensors), strict=True)


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, U: Tensor, b: Tensor, running: list[int]) -> Tensor:
        width = U.shape[1]
        hU = torch.empty_like(x)  # h U + b; its first two thirds are then overwritten with r and z
        n, states = (x.new_empty(2, x.shape[1], width) for _ in range(2))
        parts = (*x.split(2 * width, 2), hU, hU[..., : 2 * width], *hU.split(width, 2), n, states)
        h = x.new_zeros(2, running[0], width)
        for rows, (x_rz, x_n, hU_t, rz, r, z, hU_n, n_t, h_t) in zip(running, _steps(running, *parts), strict=True):
            if rows < h.shape[1]:
                h = h[:, :rows]
            torch.add(torch.bmm(h, U), b, out=hU_t)
            rz.add_(x_rz).sigmoid_()
            torch.tanh(torch.addcmul(x_n, r, hU_n), out=n_t)
            h = torch.lerp(n_t, h, z, out=h_t)
        ctx.save_for_backward(U, hU, n, states)
        ctx.running = running
        return states

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        U, hU, n, states = ctx.saved_tensors
        running = ctx.running
        width = U.shape[1]
        first = running[0]
        r, z, hU_n = hU.split(width, 2)
        earlier = np.arange(first, states.shape[1]) - np.repeat(running[:-1], running[1:]).astype(np.int64)
        h = torch.zeros_like(states)  # the state that each row started from
        for direction in range(2):
            torch.index_select(states[direction], 0, torch.from_numpy(earlier), out=h[direction, first:])

        # ∂h'/∂(h U + b) is element-wise and known for every step; the loop only scales it by the gradient of h'.
        d_hU = torch.empty_like(hU)
        d_r, d_z, d_n = d_hU.split(width, 2)
        through_n = torch.ops.aten.tanh_backward(1 - z, n)
        torch.mul(through_n, r, out=d_n)
        torch.ops.aten.sigmoid_backward(through_n * hU_n, r, grad_input=d_r)
        torch.ops.aten.sigmoid_backward(h - n, z, grad_input=d_z)

        d_h = d_states.clone(memory_format=torch.contiguous_format)
        U_T = U.transpose(1, 2).contiguous()
        carried = None
        parts = (d_h, d_h.unsqueeze(2), d_hU, d_hU.unflatten(2, (3, width)), z)
        for d_h_t, d_h_spread, d_hU_t, d_hU_thirds, z_t in reversed(list(_steps(running, *parts))):
            if carried is not None:
                (d_h_t if carried.shape == d_h_t.shape else d_h_t[:, : carried.shape[1]]).add_(carried)
            d_hU_thirds.mul_(d_h_spread)
            carried = torch.bmm(d_hU_t, U_T).addcmul_(d_h_t, z_t)

        d_U = torch.bmm(h.transpose(1, 2), d_hU)
        d_b = d_hU.sum(1, keepdim=True)
        torch.mul(d_h, through_n, out=d_n)  # x_n is not scaled by r; otherwise ∂/∂x equals ∂/∂(h U + b)
        return d_hU, d_U, d_b, None


def both_directions(gru: nn.GRU, inputs_ND: Tensor, ahead: Tensor, back: Tensor, running: np.ndarray) -> Tensor:
    """Run `gru`'s weights over the rows `ahead` and `back` of the inputs, `running[t]` of them at step t."""
    W, U, a, b = (
        torch.stack([getattr(gru, f"{name}_l0"), getattr(gru, f"{name}_l0_reverse")])
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    packed = inputs_ND.index_select(0, torch.cat([ahead, back])).view(2, len(ahead), -1)
    x = torch.baddbmm(a.unsqueeze(1), packed, W.transpose(1, 2))
    states = _Recurrence.apply(x, U.transpose(1, 2).contiguous(), b.unsqueeze(1), running.tolist())
    halves = states.new_zeros(2 * len(inputs_ND), gru.hidden_size)  # row 2i is row i's forward state, 2i + 1 backward
    return halves.index_add(0, torch.cat([2 * ahead, 2 * back + 1]), states.flatten(0, 1)).view(len(inputs_ND), -1)
