"""Ways to sum up many states in one vector: their mean, and attention.

Sums and softmaxes work on groups of rows, so sequences can lie end to end and need no padding.
"""

import math

from torch import Tensor, nn

from textcls_core.models.base.probe import Probe


def group_sum(values_ND: Tensor, group_N: Tensor, groups: int) -> Tensor:
    return values_ND.new_zeros((groups, *values_ND.shape[1:])).index_add(0, group_N, values_ND)


def group_softmax(scores_N: Tensor, group_N: Tensor, groups: int) -> Tensor:
    """A softmax inside each group of rows, such as the words of one sentence."""
    scores_N = scores_N.float()
    top = scores_N.new_full((groups,), -math.inf).scatter_reduce(0, group_N, scores_N.detach(), "amax")
    raised_N = (scores_N - top.index_select(0, group_N)).exp()
    return raised_N / group_sum(raised_N, group_N, groups).index_select(0, group_N)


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
