"""Sums and softmaxes over groups of rows. With them, sequences can lie end to end, and need no padding."""

import math

from torch import Tensor


def group_sum(values_ND: Tensor, group_N: Tensor, groups: int) -> Tensor:
    return values_ND.new_zeros((groups, *values_ND.shape[1:])).index_add(0, group_N, values_ND)


def group_softmax(scores_N: Tensor, group_N: Tensor, groups: int) -> Tensor:
    """A softmax inside each group of rows, such as the words of one sentence."""
    scores_N = scores_N.float()
    top = scores_N.new_full((groups,), -math.inf).scatter_reduce(0, group_N, scores_N.detach(), "amax")
    raised_N = (scores_N - top.index_select(0, group_N)).exp()
    return raised_N / group_sum(raised_N, group_N, groups).index_select(0, group_N)
