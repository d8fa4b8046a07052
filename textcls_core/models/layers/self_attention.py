"""Scaled dot-product attention of every token to every token, as our transformer and the backbones both use it."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from textcls_core.models.base.probe import Probe


class SelfAttentionPass:
    """The attention of one forward pass. Each layer calls `attend` once, from the lowest up."""

    def __init__(self, mask_BT: Tensor, probe: Probe, explain: bool) -> None:
        self.mask_BT = mask_BT
        self.probe = probe
        self.explain = explain
        self.layer = 0
        self.means: list[Tensor] = []  # for each layer, [B, T, T] the mean of its heads' weights

    def attend(self, query_BATD: Tensor, key_BATD: Tensor, value_BATD: Tensor) -> Tensor:
        """[B, A, T, D] what each head gathers for each token."""
        probe = self.probe
        real_keys = self.mask_BT[:, None, None, :]
        if self.explain or probe.uniform or probe.self_attention is not None:
            scores_BATT = query_BATD @ key_BATD.mT / math.sqrt(key_BATD.shape[-1])  # q · k / √d
            scores_BATT = probe.attention_scores(scores_BATT)
            weights_BATT = scores_BATT.masked_fill(~real_keys, -math.inf).softmax(-1)
            if probe.self_attention is not None:
                probe.self_attention.append(weights_BATT.detach().cpu())
            self.means.append(weights_BATT.mean(1))
            probe.record("self_attention", self.means[-1])
            gathered_BATD = weights_BATT @ value_BATD
            if probe.states is not None:  # from these three, Inside finds the evidence that each head carries
                probe.states.setdefault("heads", []).extend([weights_BATT, value_BATD, gathered_BATD])
        else:  # the same, without ever holding the weights
            gathered_BATD = functional.scaled_dot_product_attention(query_BATD, key_BATD, value_BATD, real_keys)
        if off := [head for head in range(gathered_BATD.shape[1]) if (self.layer, head) in probe.heads_off]:
            gathered_BATD = gathered_BATD.index_fill(1, torch.tensor(off, device=gathered_BATD.device), 0)
        self.layer += 1
        return gathered_BATD

    def rollout(self, first_only: bool = False) -> Tensor:
        """[B, T] how much of each token reaches the mean of the top layer (Abnar and Zuidema, 2020).

        A layer passes half of a state straight on, by its residual, and mixes the other half by its attention.
        With `first_only`, it is what reaches the first position, [CLS].
        """
        shares_BT = self.mask_BT / self.mask_BT.sum(1, keepdim=True)
        if first_only:
            shares_BT = torch.zeros_like(shares_BT)
            shares_BT[:, 0] = 1
        for weights_BTT in reversed(self.means):
            shares_BT = (shares_BT + (shares_BT.unsqueeze(1) @ weights_BTT.float()).squeeze(1)) / 2
        return shares_BT
