"""The stages of a user's network: one for each layer that it holds, in the order in which they run."""

from collections.abc import Iterator
from dataclasses import replace

from torch import Tensor, nn

from textcls_core.models.base import wiring
from textcls_core.models.base.stages import Columns, ForwardPass, Stage
from textcls_core.models.families.own.network import OwnNetwork, record_name
from textcls_core.system.messages import Message

ATTENTION = Stage(
    "attention",
    Message("Attention"),
    "",
    Message("The weight that the network gives each token, as a share of them all."),
    detail="attention",
)
_PREDICTION_EQUATION = r"y = \mathrm{softmax}(\text{logits} / \tau)"
_PREDICTION_PURPOSE = Message(
    "The network gives each label a score, and softmax turns the scores into probabilities. The temperature τ was "
    "fitted on the validation texts, so that confidence matches accuracy."
)


def columns(trace: ForwardPass) -> Columns:
    network: OwnNetwork = trace.network
    layers = {record_name(layer): (name, layer) for name, layer in _layers(network.module)}

    stages: list[Stage] = []
    for record, (*_, output) in trace.recorded.items():
        if record in layers and not output.detach().cpu().equal(trace.output.logits_BC):
            name, layer = layers[record]
            axis = _token_axis(layer, output, len(trace.words))
            rows = ["v"] if axis is None else trace.words
            values = output.detach().float().movedim(axis or 0, 0).reshape(len(rows), -1)
            reach = _reach(layer, len(rows)) if len(rows) > 1 else None
            stage = _layer_stage(len(stages) + 1, name, layer).showing([layer], rows, values, reach)
            stages.append(stage.holding(output, row_axis=axis or 0))
    if trace.output.tokens_N is not None:
        stages.append(ATTENTION.showing([], trace.words, trace.output.tokens_N[:, None]))

    others = max(0, network.count_parameters() - sum(stage.parameters for stage in stages))
    stages.append(
        replace(trace.prediction(), equation=_PREDICTION_EQUATION, purpose=_PREDICTION_PURPOSE, parameters=others)
    )
    return [[replace(stage, code=network.definition.code)] for stage in stages]


def _layers(module: nn.Module, prefix: str = "") -> Iterator[tuple[str, nn.Module]]:
    """Its own layers, and those in its lists. Dropout does nothing after training."""
    for name, layer in module.named_children():
        if isinstance(layer, nn.ModuleList | nn.ModuleDict):
            yield from _layers(layer, f"{prefix}{name}.")
        elif not isinstance(layer, nn.Dropout):
            yield prefix + name, layer


def _layer_stage(number: int, name: str, layer: nn.Module) -> Stage:
    purpose = Message("What the layer {name} gives. Its class is {kind}.", name=name, kind=type(layer).__name__)
    return Stage(f"layer-{number}", name, "", purpose)


def _reach(layer: nn.Module, tokens: int) -> wiring.Wiring:
    """The tokens that a layer of this class can read."""
    if isinstance(layer, nn.Conv1d):
        width = layer.dilation[0] * (layer.kernel_size[0] - 1)
        return wiring.window(tokens, width // 2, width - width // 2)
    if isinstance(layer, nn.RNNBase):
        return wiring.in_order(tokens, layer.bidirectional)
    mixes_tokens = any(layer.children())  # a block of layers may read anything
    return wiring.in_order(tokens, both_ways=True) if mixes_tokens else wiring.window(tokens, 0, 0)


def _token_axis(layer: nn.Module, output: Tensor, tokens: int) -> int | None:
    """The axis along which a layer's output has a row for each token. None if it is one vector for the text."""
    axes = [axis for axis, size in enumerate(output.shape) if size == tokens]
    if output.shape[:-1].numel() == 1 or not axes:
        return None
    channels_first = any(isinstance(part, nn.Conv1d) for part in layer.modules())
    return axes[-1] if channels_first else axes[0]
