"""An answer as an exact sum over the tokens, from one backward pass under the rules of relevance propagation."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.probe import NO_PROBE, CannotFollow, Probe
from textcls_core.models.relevance.rules import RelevanceRules
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import running_on


@dataclass(frozen=True)
class Contributions:
    """The scores and the bias add up to the log-odds of a label against its rival, ln(p_label / p_rival)."""

    scores_N: np.ndarray
    bias: float
    rival: int | None  # None in multi-label, where a label stands against its own absence


class FollowedPass:
    """One text's forward pass, from which an answer can be followed back.

    Each token's vectors are multiplied by a presence of 1. The gradient of that presence is the token's contribution.
    """

    def __init__(self, trained: TrainedModel, batch: Batch, probe: Probe = NO_PROBE) -> None:
        self.trained = trained
        self.states: dict[str, list[Tensor]] = {}  # what the network records, with its gradients
        with running_on(trained.device), torch.enable_grad():
            self.presence_N = torch.ones(len(batch.words), device=trained.device, requires_grad=True)
            self.batch = replace(batch, probe=replace(probe, presence_N=self.presence_N, states=self.states))
            self.states["presence"] = [self.presence_N]
            with RelevanceRules():
                self.output = trained.network(self.batch, explain=probe.activations is not None)
        if not self.output.logits_BC.requires_grad:
            raise CannotFollow

    def rival_of(self, target: int) -> int | None:
        """The likeliest other class, unless a text can have several."""
        if self.trained.thresholds:
            return None
        logits_C = self.output.logits_BC[0].detach().cpu().numpy()
        return int(np.where(np.arange(len(logits_C)) == target, -np.inf, logits_C).argmax())

    @torch.enable_grad()
    def log_odds(self, target: int, rival: int | None) -> Tensor:
        logits_C = self.output.logits_BC[0] / self.trained.temperature
        return logits_C[target] if rival is None else logits_C[target] - logits_C[rival]

    def contributions(self, target: int, rival: int | None = None) -> Contributions:
        rival = self.rival_of(target) if rival is None else rival
        with running_on(self.trained.device):
            log_odds = self.log_odds(target, rival)
            (gradient_N,) = torch.autograd.grad(log_odds, self.presence_N, retain_graph=True, materialize_grads=True)
            return split(log_odds, gradient_N, rival)


def split(log_odds: Tensor, gradient_N: Tensor, rival: int | None) -> Contributions:
    """What no token adds is the bias."""
    scores_N = gradient_N.cpu().double().numpy()
    if not np.isfinite(scores_N).all():
        raise CannotFollow
    return Contributions(scores_N, log_odds.item() - float(scores_N.sum()), rival)
