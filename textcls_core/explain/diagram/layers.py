"""The diagram of a network that we know nothing about, such as a user's own. It is found by running one text."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from textcls_core.explain.diagram.blocks import TEXT_SO_FAR, WHOLE_TEXT, Block, Diagram
from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Sizes
from textcls_core.models.base.options import Options
from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.base.stages import OUTPUT
from textcls_core.system.messages import Message

_SIZES = Sizes(words=50, pairs=1, classes=3)
_LENGTH = 101
_DROPOUTS = (nn.Dropout, nn.Dropout1d, nn.Dropout2d)
_WHOLE_LAYERS = (nn.MultiheadAttention, nn.TransformerEncoder, nn.TransformerEncoderLayer)


@dataclass(frozen=True)
class _Call:
    name: str
    layer: nn.Module
    output: Tensor


def diagram_of_layers(spec: ModelSpec, options: Options) -> Diagram:
    length = min(_LENGTH, options.max_length)
    with torch.random.fork_rng([]), torch.enable_grad():
        network = spec.build(options, _SIZES).eval().requires_grad_()
        calls = _calls(network, length)
        tables = [call.output for call in calls if isinstance(call.layer, nn.Embedding)]
        convolutions = [_seen(call.output, tables, length) for call in calls if isinstance(call.layer, nn.Conv1d)]
    window = max(convolutions, default=0)
    recurrent = [call.layer for call in calls if isinstance(call.layer, nn.RNNBase)]
    if any(layer.bidirectional for layer in recurrent) or any(isinstance(one.layer, _WHOLE_LAYERS) for one in calls):
        return Diagram(_columns(calls), remark=WHOLE_TEXT)
    if recurrent:
        return Diagram(_columns(calls), remark=TEXT_SO_FAR)
    return Diagram(_columns(calls), window if 0 < window < _LENGTH else None)


def _calls(network: nn.Module, length: int) -> list[_Call]:
    """These are the layers that have weights, and the dropouts, in the order in which they run."""
    calls = []
    names = {layer: name.removeprefix("module.") for name, layer in network.named_modules()}

    def record(layer: nn.Module, inputs: Any, output: Any) -> Tensor | None:
        states = output
        while isinstance(states, tuple | list) and states:  # recurrent and attention layers give their states first
            states = states[0]
        if not isinstance(states, Tensor):
            return None
        calls.append(_Call(names[layer], layer, states))
        return states.clone() if states is output else None  # the next layer may change it in place

    inner = {part for layer in names if isinstance(layer, _WHOLE_LAYERS) for part in list(layer.modules())[1:]}
    for layer in names.keys() - inner:
        if isinstance(layer, _WHOLE_LAYERS + _DROPOUTS) or list(layer.parameters(recurse=False)):
            layer.register_forward_hook(record)
    words = 1 + np.arange(length) % (_SIZES.words - 1)
    zeros = np.zeros_like(words)
    network(Batch(words, zeros, zeros, np.zeros((length, 3), bool), np.array([length])))
    return calls


def _seen(output: Tensor, tables: list[Tensor], length: int) -> int:
    """How many tokens' vectors have a gradient from the middle position of a convolution's output."""
    tables = [table for table in tables if table.shape[:-1].numel() == length]
    if not tables or not output.requires_grad:
        return 0
    axis = -2 if output.stride(-1) == 1 and output.shape[-2] == length else -1  # ours keep the channels last
    middle = output.select(axis, output.shape[axis] // 2)
    gradients = torch.autograd.grad(middle, tables, torch.rand_like(middle), retain_graph=True, materialize_grads=True)
    return int(torch.cat([gradient.reshape(length, -1) for gradient in gradients], dim=1).any(dim=1).sum())


def _sources(output: Tensor) -> set[object]:
    """These are all the operations that a tensor was computed through."""
    found: set[object] = set()
    waiting = [output.grad_fn]
    while waiting:
        if (operation := waiting.pop()) is not None and operation not in found:
            found.add(operation)
            waiting += [earlier for earlier, _ in operation.next_functions]
    return found


def _columns(calls: list[_Call]) -> list[list[Block]]:
    """A layer stands one column after the last layer that it depends on."""
    placed: list[tuple[int, _Call, Block]] = []
    dropout = 0.0
    for call in calls:
        if isinstance(call.layer, _DROPOUTS):
            dropout = call.layer.p
            continue
        sources = _sources(call.output)
        depth = max((depth + 1 for depth, earlier, _ in placed if earlier.output.grad_fn in sources), default=0)
        placed.append((depth, call, replace(_block(call), dropout=dropout)))
        dropout = 0.0
    placed.sort(key=lambda one: one[0])
    columns = [[block for _, _, block in column] for _, column in groupby(placed, key=lambda one: one[0])]
    prediction = Block(OUTPUT.title, "bars", dropout=dropout)
    if columns and len(columns[-1]) == 1 and placed[-1][1].output.shape == (1, _SIZES.classes):
        prediction = replace(prediction, dropout=columns.pop()[0].dropout)
    return [*columns, [prediction]]


def _block(call: _Call) -> Block:
    layer = call.layer
    kind = type(call.layer).__name__
    match layer:
        case nn.Embedding():
            return Block(call.name, "table", (kind,))
        case nn.Conv1d(kernel_size=(size,)):
            return Block(call.name, "window", (Message("Kernel size {size}", size=size),), window=size)
        case nn.RNNBase():
            return Block(call.name, "recurrent", (kind,), layer.num_layers, both_ways=layer.bidirectional)
        case nn.TransformerEncoder():
            return Block(call.name, "self-attention", (kind,), layer.num_layers)
        case nn.MultiheadAttention() | nn.TransformerEncoderLayer():
            return Block(call.name, "self-attention", (kind,))
    return Block(call.name, "dense", (kind,))
