"""The relevance rule for PyTorch's recurrent layers, whose kernels (cuDNN's on a GPU) hide their gates.

The kernel still computes the states. From them, the gates of all steps can be worked out at once. With the gates held,
a GRU, an LSTM and a plain RNN are all the same linear recurrence on a memory m:

    m_t = keep_t ⊙ m_(t−1) + write_t ⊙ (W x_t + reset_t ⊙ U h_(t−1)) + a constant,      h_t = show_t ⊙ m_t

Shapes: T steps, R directions, B sequences, H units. The backward direction is stored with its steps reversed.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from textcls_core.models.base.probe import CannotFollow

KINDS = ("gru", "lstm", "rnn_tanh", "rnn_relu")


class Gates(NamedTuple):
    keep: Tensor
    write: Tensor
    reset: Tensor
    show: Tensor


def _tanh_slope(x: Tensor) -> Tensor:
    return torch.where(x == 0, 1, x.tanh() / x)


def _candidate(kind: str, values: Tensor, dim: int = -1) -> Tensor:
    """The block of a layer's weights or sums that proposes the new state. The other blocks are gates."""
    blocks = {"gru": 3, "lstm": 4}.get(kind)
    return values.chunk(blocks, dim)[2] if blocks else values


def _gates(kind: str, from_input: Tensor, from_state: Tensor, real: Tensor, first_cell: Tensor) -> Gates:
    """They are [T, R, B, H], from W x + b and U h + b of every step. `real` is false at padding."""
    ones = torch.ones_like(_candidate(kind, from_input))
    if kind == "gru":
        (x_r, x_z, x_n) = from_input.chunk(3, -1)
        (h_r, h_z, h_n) = from_state.chunk(3, -1)
        reset = (x_r + h_r).sigmoid()
        update = (x_z + h_z).sigmoid()
        return Gates(update, (1 - update) * _tanh_slope(x_n + reset * h_n), reset, ones)
    sums = from_input + from_state
    if kind != "lstm":
        slope = _tanh_slope(sums) if kind == "rnn_tanh" else (sums > 0) * ones
        return Gates(torch.zeros_like(ones), slope, ones, ones)
    admit, forget, candidate, output = sums.chunk(4, -1)
    keep = forget.sigmoid().where(real, 1)
    write = admit.sigmoid() * _tanh_slope(candidate) * real
    cells = [first_cell]
    for kept, written in zip(keep, write * candidate, strict=True):
        cells.append(torch.addcmul(written, kept, cells[-1]))
    return Gates(keep, write, ones, output.sigmoid() * _tanh_slope(torch.stack(cells[1:])))


class _HeldRecurrence(torch.autograd.Function):
    """It gives the kernel's states, and sends their gradient back along the text to W x."""

    @staticmethod
    def forward(ctx: Any, from_input: Tensor, states: Tensor, gates: Gates, U_RHH: Tensor) -> Tensor:
        ctx.gates = gates
        ctx.U_RHH = U_RHH
        ctx.set_materialize_grads(False)
        return states.detach()

    @staticmethod
    def backward(ctx: Any, of_states: Tensor | None) -> tuple[Tensor | None, None, None, None]:
        if of_states is None:
            return None, None, None, None
        keep, write, reset, show = ctx.gates
        steps = zip(of_states * show, keep, write * reset, show.roll(1, 0), strict=True)
        of_memories = []
        carried = torch.zeros_like(of_states[0])
        for own, kept, recurrent, shown_before in reversed(list(steps)):
            of_memory = own + carried
            carried = torch.addcmul(of_memory * kept, (of_memory * recurrent) @ ctx.U_RHH, shown_before)
            of_memories.append(of_memory)
        return torch.stack(of_memories[::-1]) * write, None, None, None


def _in_reading_order(values: Sequence[Tensor]) -> Tensor:
    """[T, R, B, …] from each direction's [T, B, …]."""
    return torch.stack([one.flip(0) if direction else one for direction, one in enumerate(values)], dim=1)


def _followed_layer(
    kind: str, inputs_TBD: Tensor, states_TBH: Tensor, real_TB: Tensor, first: list[Tensor], weights: list[list[Tensor]]
) -> Tensor:
    """One layer's states, joined to its inputs. `weights` are W, U and any two biases, for each direction."""
    directions = len(weights)
    from_input = _in_reading_order([functional.linear(inputs_TBD, W, *biases[:1]) for W, _, *biases in weights])
    states = _in_reading_order(states_TBH.chunk(directions, -1))
    real = _in_reading_order([real_TB.unsqueeze(2)] * directions)

    has_earlier = torch.cat([torch.zeros_like(real[:1]), real[:-1]])
    earlier = torch.where(has_earlier, states.roll(1, 0), first[0]).unbind(1)
    from_state = [functional.linear(h, U, *biases[1:]) for h, (_, U, *biases) in zip(earlier, weights, strict=True)]
    gates = _gates(kind, from_input.detach(), torch.stack(from_state, dim=1), real, first[-1])

    U_RHH = torch.stack([_candidate(kind, U, dim=0) for _, U, *_ in weights])
    followed = _HeldRecurrence.apply(_candidate(kind, from_input), states, gates, U_RHH)
    return torch.cat(_in_reading_order(followed.unbind(1)).unbind(1), dim=-1)


def layers(kind: str, inputs: Tensor, *arguments: Any) -> tuple[Tensor, ...]:
    """This takes the place of `torch.gru`, `torch.lstm` and the like, for packed or for padded sequences."""
    is_packed = not isinstance(arguments[2], bool)
    if is_packed:
        running, start, parameters, has_biases, depth, _, _, both_ways = arguments
    else:
        start, parameters, has_biases, depth, _, _, both_ways, batch_first = arguments
        inputs = inputs.transpose(0, 1) if batch_first else inputs
        running = torch.full(inputs.shape[:1], inputs.shape[1], device="cpu")
        inputs = inputs.flatten(0, 1)
    starts = list(start) if kind == "lstm" else [start]
    directions = 1 + both_ways
    each = 4 if has_biases else 2
    if any(one.requires_grad for one in starts) or len(parameters) != depth * directions * each:
        raise CannotFollow(kind)  # the words enter by the first state, or it is an LSTM with projections

    real_on_host = torch.arange(int(running[0]), device="cpu") < running[:, None]
    real_TB = real_on_host.to(inputs.device)
    rows_N = real_on_host.flatten().nonzero().flatten().to(inputs.device)

    def padded(values_ND: Tensor) -> Tensor:
        zeros = values_ND.new_zeros(real_TB.numel(), values_ND.shape[1])
        return zeros.index_copy(0, rows_N, values_ND).unflatten(0, real_TB.shape)

    outputs = []
    last_cells = []
    for layer in range(depth):
        own = parameters[layer * directions * each :][: directions * each]
        first = [one[layer * directions :][:directions] for one in starts]
        begin = first if kind == "lstm" else first[0]
        states, *last = getattr(torch, kind)(inputs.detach(), running, begin, own, has_biases, 1, 0.0, False, both_ways)
        weights = [own[direction * each :][:each] for direction in range(directions)]
        outputs.append(_followed_layer(kind, padded(inputs), padded(states), real_TB, first, weights))
        inputs = outputs[-1].flatten(0, 1).index_select(0, rows_N)
        last_cells.append(last[-1])

    # The last states are taken from the result itself, so that their evidence is seen to pass through it.
    if is_packed:
        result = inputs
        outputs[-1] = padded(result)
    else:
        result = outputs[-1].transpose(0, 1) if batch_first else outputs[-1]
        outputs[-1] = result.transpose(0, 1) if batch_first else result
    last_states = torch.cat([_last_states(output, real_TB, directions) for output in outputs])
    if kind != "lstm":
        return result, last_states
    cells = torch.cat(last_cells)
    of_cells = (cells / last_states.detach()).nan_to_num(0, 0, 0)  # c = h / show
    return result, last_states, cells + of_cells * (last_states - last_states.detach())


def _last_states(states_TBH: Tensor, real_TB: Tensor, directions: int) -> Tensor:
    """[R, B, H] where each direction ends: forwards at a sequence's last step, and backwards at its first."""
    ahead, *back = states_TBH.chunk(directions, -1)
    sequences = torch.arange(real_TB.shape[1], device=real_TB.device)
    return torch.stack([ahead[real_TB.sum(0) - 1, sequences], *(one[0] for one in back)])


def cell(kind: str, x: Tensor, state: Any, W: Tensor, U: Tensor, *biases: Tensor | None) -> Any:
    """This takes the place of `torch.gru_cell`, `torch.lstm_cell` and the like, which make one step."""
    h, c = state if kind == "lstm" else (state, state)
    from_input = functional.linear(x, W, *biases[:1])
    from_state = functional.linear(h, U, *biases[1:])
    real = torch.ones(1, 1, 1, dtype=torch.bool, device=x.device)
    gates = _gates(kind, from_input.detach()[None], from_state.detach()[None], real, c.detach())
    keep, write, reset, show = (gate[0] for gate in gates)
    memory = keep * c + write * (_candidate(kind, from_input) + reset * _candidate(kind, from_state))
    return (show * memory, memory) if kind == "lstm" else memory
