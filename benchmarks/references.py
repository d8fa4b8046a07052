"""Giving a reference network the weights of a fast one. The tests and the textbook baselines both do."""

import re
from typing import TypeVar

from torch import nn

from textcls_core.models.base.network import Network

Reference = TypeVar("Reference", bound=nn.Module)

# A weight's name in the fast network → its name in the reference, where they differ.
_RENAMES = {
    r"^(\w*gru)s\.0\.gru\.": r"\1.",
    r"^sentence_gru\.gru\.": "sentence_gru.",
    r"^lstms\.0\.ahead\.": "lstm.",
    r"^lstms\.0\.back\.(\w+)": r"lstm.\1_reverse",
    r"^shared\.0": "convolution",
    r"^widths\.(\d)\.first": r"convolutions.\1",
    r"^word_attention\.W\.bias": "b",
    r"^(word_)?attention\.": "",
    r"^sentence_attention\.(W|u)": r"\1_s",
}
_GATE = "gates.0.convolution."  # W and V are its two halves


def load_weights(reference: Reference, network: Network, strict: bool = True) -> Reference:
    """If `strict`, every weight of each must have its match in the other."""
    weights = {}
    for name, tensor in network.named_parameters():
        for pattern, replacement in _RENAMES.items():
            name = re.sub(pattern, replacement, name)
        if name.startswith(_GATE):
            weights[name.replace(_GATE, "W.")], weights[name.replace(_GATE, "V.")] = tensor.chunk(2)
        else:
            weights[name] = tensor
    reference.load_state_dict(weights, strict)
    return reference
