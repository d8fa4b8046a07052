"""Signed scores for any label, from changing the input and watching the label's log-odds."""

import threading
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from textcls_core.explain.instance import Instance
from textcls_core.system.devices import running_on
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, repeating

GRADIENT_STEPS = 64
_STEPS_OF_A_PART = 16
_MOST_PARTS = 10
_SMALL_GAP = 0.02  # of the rise in log-odds, or of 1 if the rise is less
SHAPLEY_ORDERS = 16
# Deleting each word in turn costs the square of a text's length. So in a long text, neighbours are deleted together.
SHAPLEY_PLAYERS = 64
LONG_TEXT = 1000  # words
OCCLUSION_GROUPS = 500
_SEEDED = threading.Lock()  # Captum draws its orders from PyTorch's one generator


def neighbour_groups(words: int, groups: int) -> np.ndarray:
    """Each word's group, when a text is cut into runs of nearly equal length."""
    return np.arange(words) * groups // words


def _shared(group_scores: Tensor, group: np.ndarray) -> np.ndarray:
    """Each word's equal share of its group's score."""
    return (group_scores.double().numpy() / np.bincount(group))[group]


def _occlusion_groups(instance: Instance) -> int:
    groups = OCCLUSION_GROUPS if len(instance) > LONG_TEXT else len(instance)
    return min(groups, instance.trained.network.most_occlusions or groups)


def occlusion(instance: Instance, target: int, on_progress: ProgressCallback) -> np.ndarray:
    groups = _occlusion_groups(instance)
    group = neighbour_groups(len(instance), groups)
    keep_KG = group != np.arange(groups)[:, None]
    whole = instance.log_odds(instance.output.logits_BC, target)
    without = instance.log_odds(instance.logits(keep_KG, on_progress), target)
    return _shared(whole - without, group)


class _Part(NamedTuple):
    start: float
    end: float
    scores: np.ndarray
    gap: float  # their sum, less the rise in log-odds from `start` to `end`


def integrated_gradients(instance: Instance, target: int, on_progress: ProgressCallback) -> np.ndarray:
    """Along the line from zero vectors, which is how unknown tokens look, to the text's own.

    The scores must add up to the rise in log-odds. If the steps have missed a sharp rise, they do not, and the part of
    the line with the largest gap is halved and followed again.
    """
    from captum.attr import IntegratedGradients

    done = 0

    def log_odds(presence_KN: Tensor) -> Tensor:
        nonlocal done
        on_progress(Progress(Message("Following the gradients"), done, GRADIENT_STEPS))
        done += len(presence_KN)
        return instance.log_odds(instance.scaled_logits(presence_KN), target)

    tokens_per_pass = instance.trained.network.tokens_per_batch * 2 // 3  # gradients take more memory
    device = instance.trained.device
    at_once = max(1, tokens_per_pass // len(instance.unit))

    def follow(start: float, end: float, steps: int) -> _Part:
        present = torch.full((1, len(instance.unit)), end, device=device, requires_grad=True)
        scores, gap = IntegratedGradients(log_odds).attribute(
            present, start, n_steps=steps, internal_batch_size=at_once, return_convergence_delta=True
        )
        return _Part(start, end, instance.by_unit(scores[0]), gap.item())

    with running_on(device):
        parts = [follow(0.0, 1.0, GRADIENT_STEPS)]
        allowed = max(_SMALL_GAP, _SMALL_GAP * abs(parts[0].scores.sum() - parts[0].gap))
        while sum(abs(part.gap) for part in parts) > allowed and len(parts) < _MOST_PARTS:
            parts.sort(key=lambda part: abs(part.gap))
            start, end, *_ = parts.pop()
            parts += [follow(*ends, _STEPS_OF_A_PART) for ends in pairwise([start, (start + end) / 2, end])]
    return np.sum([part.scores for part in parts], axis=0)


def shapley(instance: Instance, target: int, on_progress: ProgressCallback) -> np.ndarray:
    from captum.attr import ShapleyValueSampling

    players = min(len(instance), SHAPLEY_PLAYERS)
    player = neighbour_groups(len(instance), players)
    done = 0

    def log_odds(playing_KP: Tensor) -> Tensor:
        nonlocal done
        step = repeating(
            on_progress, Progress(Message("Adding words in random orders"), done, SHAPLEY_ORDERS * players)
        )
        done += len(playing_KP)
        return instance.log_odds(instance.logits(playing_KP.numpy()[:, player] > 0, step), target)

    with _SEEDED, torch.random.fork_rng([]):
        torch.default_generator.manual_seed(0)
        sampler = ShapleyValueSampling(log_odds)
        scores = sampler.attribute(torch.ones(1, players), n_samples=SHAPLEY_ORDERS, perturbations_per_eval=players)
    return _shared(scores[0], player)


def grouping_remark(method: str, instance: Instance) -> str:
    """What to tell the user when a method scored groups of words. Otherwise empty."""
    if method == "shapley" and len(instance) > SHAPLEY_PLAYERS:
        return Message(
            "In a text this long, neighbours are added together, in {shapley_players} groups, and share a score.",
            shapley_players=SHAPLEY_PLAYERS,
        )
    if method == "occlusion" and _occlusion_groups(instance) < len(instance):
        return Message(
            "In a text this long, neighbours are deleted together, in {groups} groups, and share a score.",
            groups=_occlusion_groups(instance),
        )
    return ""


ATTRIBUTIONS = {"occlusion": occlusion, "integrated-gradients": integrated_gradients, "shapley": shapley}
