"""Attention that has one query for each text need not project its tokens. K is the width of a head."""

import math

import torch
from torch import Tensor


def scaled_dot_products(query_BAK: Tensor, key_weight: Tensor, states_BTD: Tensor) -> Tensor:
    """[B, A, T] q · (W_k h) / √K, computed as (W_kᵀ q) · h / √K."""
    heads, width = query_BAK.shape[1:]
    key_AKD = key_weight.unflatten(0, (heads, -1))
    projected_BAD = torch.einsum("bak,akd->bad", query_BAK, key_AKD) / math.sqrt(width)
    return (states_BTD @ projected_BAD.mT).mT


def weighted_values(weights_BAT: Tensor, value_weight: Tensor, states_BTD: Tensor) -> Tensor:
    """[B, A, K] Σ α (W_v h), computed as W_v (Σ α h)."""
    value_AKD = value_weight.unflatten(0, (weights_BAT.shape[1], -1))
    return torch.einsum("bad,akd->bak", weights_BAT @ states_BTD, value_AKD)
