"""Ways to sum up many states in one vector: their mean, and attention."""

import math

from torch import Tensor, nn

from textcls_core.models.base.probe import Probe
from textcls_core.models.fast_ops.groups import group_softmax, group_sum


def mean_over_tokens(states_BTD: Tensor, mask_BT: Tensor) -> Tensor:
    """The states at padding must be zero already, as every layer here leaves them."""
    return states_BTD.sum(1) / mask_BT.sum(1, keepdim=True)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask, -math.inf).softmax(-1)


class AdditiveAttention(nn.Module):
    """Gives one vector for each group of rows, such as the words of a sentence, and the weights that made it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.W = nn.Linear(width, width)
        self.u = nn.Linear(width, 1, bias=False)

    def forward(self, states_ND: Tensor, group_N: Tensor, groups: int, probe: Probe) -> tuple[Tensor, Tensor]:
        keys_ND = self.W(states_ND)  # k = W h + b
        return self.pool(states_ND, keys_ND, group_N, groups, probe)

    def pool(
        self, states_ND: Tensor, keys_ND: Tensor, group_N: Tensor, groups: int, probe: Probe
    ) -> tuple[Tensor, Tensor]:
        scores_N = self.u(keys_ND.tanh()).squeeze(1)  # e = u · tanh(k)
        scores_N = probe.attention_scores(scores_N)
        weights_N = group_softmax(scores_N, group_N, groups)  # α = softmax(e)
        vectors = group_sum(weights_N.unsqueeze(1) * states_ND, group_N, groups)  # Σ α h
        return vectors, weights_N
