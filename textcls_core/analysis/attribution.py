"""Signed scores for any label, from changing the input and watching the label's log-odds."""

import threading

import numpy as np
import torch
from torch import Tensor

from textcls_core.analysis.subject import Subject
from textcls_core.progress import Progress, Report

GRADIENT_STEPS = 48
SHAPLEY_ORDERS = 16
SHAPLEY_PLAYERS = 64  # the cost grows with the square of a text's length, so neighbours in a long text play as one
_TOKENS_PER_PASS = 8000
_SEEDED = threading.Lock()  # Captum draws its orders from PyTorch's one generator


def occlusion(subject: Subject, target: int, report: Report) -> np.ndarray:
    without = subject.log_odds(subject.logits(~np.eye(len(subject), dtype=bool), report), target)
    return (subject.log_odds(subject.output.logits_BC.cpu(), target) - without).double().numpy()


def integrated_gradients(subject: Subject, target: int, report: Report) -> np.ndarray:
    """Along the line from zero vectors, which is how unknown tokens look, to the text's own."""
    from captum.attr import IntegratedGradients

    done = 0

    def log_odds(presence_KN: Tensor) -> Tensor:
        nonlocal done
        report(Progress("Following the gradients", done, GRADIENT_STEPS))
        done += len(presence_KN)
        return subject.log_odds(subject.faded_logits(presence_KN), target)

    present = torch.ones(1, len(subject.unit), device=subject.trained.device, requires_grad=True)
    at_once = max(1, _TOKENS_PER_PASS // len(subject.unit))
    scores = IntegratedGradients(log_odds).attribute(present, n_steps=GRADIENT_STEPS, internal_batch_size=at_once)
    return subject.by_unit(scores[0])


def shapley(subject: Subject, target: int, report: Report) -> np.ndarray:
    from captum.attr import ShapleyValueSampling

    players = min(len(subject), SHAPLEY_PLAYERS)
    player = np.arange(len(subject)) * players // len(subject)
    done = 0

    def log_odds(playing_KP: Tensor) -> Tensor:
        nonlocal done
        report(Progress("Adding words in random orders", done, SHAPLEY_ORDERS * players))
        done += len(playing_KP)
        return subject.log_odds(subject.logits(playing_KP.numpy()[:, player] > 0), target)

    with _SEEDED, torch.random.fork_rng([]):
        torch.default_generator.manual_seed(0)
        sampler = ShapleyValueSampling(log_odds)
        scores = sampler.attribute(torch.ones(1, players), n_samples=SHAPLEY_ORDERS, perturbations_per_eval=players)
    return (scores[0].double().numpy() / np.bincount(player))[player]


ATTRIBUTIONS = {"occlusion": occlusion, "integrated-gradients": integrated_gradients, "shapley": shapley}
