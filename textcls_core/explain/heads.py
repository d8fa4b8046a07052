"""Where each head of a transformer looks, and what the answer is without some of them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from textcls_core.explain.instance import Instance
from textcls_core.models.base.probe import Probe


@dataclass(frozen=True)
class Heads:
    weights_LATT: np.ndarray  # for each layer and head, row t is where position t looks
    change: float  # in the log-odds of the label that the whole model predicts

    @classmethod
    def of(cls, instance: Instance, off: Iterable[tuple[int, int]] = (), part: slice = slice(None)) -> "Heads":
        """`off` are layers and heads, counted from 0. The weights are those among the positions in `part`."""
        layers: list[Tensor] = []
        logits = instance.run(Probe(heads_off=tuple(off), self_attention=layers)).logits_BC
        after, before = instance.log_odds(torch.cat([logits, instance.output.logits_BC]), instance.predicted).tolist()
        weights_LATT = torch.stack([layer[0, :, part, part] for layer in layers]).numpy()
        return cls(weights_LATT, after - before)
