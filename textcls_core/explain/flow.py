"""Where the evidence for an answer is at each stage of a network, and how it moves from one stage to the next.

A row's evidence is its state times the gradient of the answer's log-odds, under the rules of relevance propagation. A
link is the part of that evidence which one row hands to one row of a later stage.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from textcls_core.explain.contributions import Contributions, FollowedPass, split
from textcls_core.models.base.stages import Stage
from textcls_core.system.devices import running_on

ANSWER = "output"  # the stage at which all links end
_NUMBERS_AT_ONCE = 4_000_000  # in the gradients of one stage, when several of its rows are followed together


@dataclass(frozen=True)
class Links:
    """The evidence that the S rows of one stage hand to the T rows of a later one."""

    source: str
    target: str
    evidence_TS: np.ndarray
    heads_ATS: np.ndarray | None = None  # in self-attention, what each head carries between two different rows


def _by_row(stage: Stage, gradients: Sequence[Tensor | None]) -> Tensor:
    """[rows] gradient times state."""
    evidence = stage.states[0].new_zeros(len(stage.rows))
    for state, gradient in zip(stage.states, gradients, strict=True):
        if gradient is not None:
            products = gradient * state.detach()
            evidence = evidence + products.movedim(stage.row_axis, 0).reshape(len(stage.rows), -1).sum(1)
    return evidence


def _members(group: np.ndarray) -> np.ndarray:
    """[groups, rows] 1 where a row is in a group."""
    return (np.arange(group.max() + 1)[:, None] == group).astype(np.float32)


def _without(place: int, gradients: tuple[Tensor | None, ...]) -> tuple[Tensor | None, ...]:
    return tuple(None if number == place else gradient for number, gradient in enumerate(gradients))


class Flow:
    """It takes one backward pass to find what each row holds. `links` takes more, and can be called only once."""

    def __init__(self, followed: FollowedPass, stages: Sequence[Stage], target: int, rival: int | None = None) -> None:
        self._device = followed.trained.device
        self._stages = [stage for stage in stages if stage.states and stage.rows]
        self._heads = followed.states.get("heads", [])  # each layer's weights, values and what it gathered
        rival = followed.rival_of(target) if rival is None else rival
        watched = [followed.presence_N, *self._heads[2::3], *(one for stage in self._stages for one in stage.states)]
        with running_on(self._device):
            self._log_odds = followed.log_odds(target, rival)
            found = torch.autograd.grad(self._log_odds, watched, retain_graph=True, materialize_grads=True)
            self._gradient = {id(tensor): gradient for tensor, gradient in zip(watched, found, strict=True)}
            self.contributions: Contributions = split(self._log_odds, found[0], rival)
            self.held = {stage.name: _by_row(stage, self._gradients(stage)).cpu().numpy() for stage in self._stages}

    def _gradients(self, stage: Stage) -> list[Tensor]:
        return [self._gradient[id(state)] for state in stage.states]

    def links(self, groups: Mapping[str, np.ndarray]) -> list[Links]:
        """`groups` gives each row of each stage the number of its group. The links join those groups."""
        answer = Stage(ANSWER, "", "", "", rows=[ANSWER], states=(self._log_odds.view(1),))
        self._gradient[id(answer.states[0])] = torch.ones_like(answer.states[0])
        members = {name: _members(group) for name, group in {**groups, ANSWER: np.zeros(1, int)}.items()}
        found: list[Links] = []
        with running_on(self._device):
            for number, stage in enumerate([*self._stages, answer]):
                earlier = self._stages[:number]
                if stage.layer is not None:
                    found.append(self._by_attention(earlier[-1], stage, members))
                elif earlier:
                    found += self._by_gradients(earlier, stage, members)
                for state in stage.states:  # from now on gradients stop here, so that no link skips this stage
                    if state.grad_fn is not None:
                        state.grad_fn.register_prehook(partial(_without, state.output_nr))
        return found

    def _by_attention(self, source: Stage, layer: Stage, members: Mapping[str, np.ndarray]) -> Links:
        """A weight times its gradient is what it carries. What a row hands to no other row stays in its own place."""
        assert layer.layer is not None
        weights, values, gathered = self._heads[3 * layer.layer :][:3]
        carried_APP = (weights.detach() * (self._gradient[id(gathered)] @ values.detach().mT))[0].cpu().numpy()
        groups = members[layer.name]
        heads_ATS = groups @ carried_APP @ groups.T * (1 - np.eye(len(groups)))
        moved_TS = heads_ATS.sum(0)
        stays_S = groups @ self.held[source.name] - moved_TS.sum(0)
        return Links(source.name, layer.name, moved_TS + np.diag(stays_S), heads_ATS)

    def _by_gradients(self, earlier: list[Stage], target: Stage, members: Mapping[str, np.ndarray]) -> list[Links]:
        """Each group of the target's rows sends its own gradient back, as far as the stages that it has read."""

        def sent_back(sources: list[Stage], chosen_T: Tensor) -> list[list[Tensor | None]]:
            gradients = []
            for gradient in self._gradients(target):
                rows = gradient.movedim(target.row_axis, 0)
                kept = rows.reshape(len(chosen_T), -1) * chosen_T.unsqueeze(1)
                gradients.append(kept.reshape(rows.shape).movedim(0, target.row_axis))
            states = [state for source in sources for state in source.states]
            arrived = iter(torch.autograd.grad(target.states, states, gradients, retain_graph=True, allow_unused=True))
            return [[next(arrived) for _ in source.states] for source in sources]

        chosen_GT = torch.from_numpy(members[target.name]).to(self._device)
        from_all = zip(earlier, sent_back(earlier, chosen_GT.sum(0)), strict=True)
        totals = [(source, _by_row(source, gradients)) for source, gradients in from_all]
        totals = [(source, total_S) for source, total_S in totals if total_S.any()]
        sources = [source for source, _ in totals]

        def handed(chosen_T: Tensor) -> list[Tensor]:
            return [_by_row(*pair) for pair in zip(sources, sent_back(sources, chosen_T), strict=True)]

        if len(chosen_GT) == 1 or not sources:
            parts = [total_S.unsqueeze(0) for _, total_S in totals]
        else:
            size = sum(state.numel() for stage in (*sources, target) for state in stage.states)
            parts = torch.vmap(handed, chunk_size=max(1, _NUMBERS_AT_ONCE // size))(chosen_GT)
        return [
            Links(source.name, target.name, part_GS.cpu().numpy() @ members[source.name].T)
            for source, part_GS in zip(sources, parts, strict=True)
        ]
