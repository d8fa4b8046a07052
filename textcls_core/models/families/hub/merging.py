"""Outputs of a head that were given one name, such as one star and two stars, become one label."""

from collections.abc import Sequence

import torch
from torch import Tensor


def merged(logits_BO: Tensor, outputs_of_labels: Sequence[Sequence[int]]) -> Tensor:
    """Return [B, C] logits whose softmax gives each label the sum of its outputs' probabilities.

    With no `outputs_of_labels`, each output is a label.
    """
    if not outputs_of_labels:
        return logits_BO
    return torch.stack([logits_BO[:, list(outputs)].logsumexp(dim=1) for outputs in outputs_of_labels], dim=1)
