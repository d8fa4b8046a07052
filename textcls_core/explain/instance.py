"""One text in front of one model, ready to have parts of it deleted, or their vectors scaled."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textcls_core.explain.contributions import FollowedPass
from textcls_core.models.answers import answers_for
from textcls_core.models.base.network import Output
from textcls_core.models.base.probe import NO_PROBE, Probe
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import running_on
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, repeating, silent
from textcls_core.text.tokens import tokenise

_BATCHES_AT_ONCE = 5


class Instance:
    """Its G units are its N tokens or, with `words`, those tokens grouped into jieba's words."""

    def __init__(self, trained: TrainedModel, text: str, words: bool = False, follow: Probe | None = None) -> None:
        """With `follow`, relevance is followed under that probe, and the answer comes from the same pass."""
        self.trained = trained
        self.text = text
        self.tokens = trained.read([text])
        self.batch = replace(trained.featuriser.encode(self.tokens), device=trained.device)
        self._follow = follow or NO_PROBE
        logits_BC = torch.zeros(1, len(trained.labels))
        if self.tokens.lengths[0]:
            logits_BC = (self.followed.output if follow else self.output).logits_BC.detach()
        probabilities = trained.calibrated(logits_BC)
        self.answer = answers_for(trained, [text], self.tokens, self.batch, probabilities)[0].checked()
        self.predicted = trained.labels.index(self.answer.label)

        self.unit = np.arange(len(self.tokens.start))  # [N] each token's unit
        if words and trained.options.unit != "word":
            read = text[: self.tokens.end[-1]]
            options = trained.options
            starts = tokenise([read], "word", len(read), silent, (), options.segmenter, options.whole_numbers).start
            self.unit = np.unique(np.searchsorted(starts, self.tokens.start, "right"), return_inverse=True)[1]
        self.first = np.flatnonzero(np.diff(self.unit, prepend=-1))  # [G] each unit's first token
        self.starts: list[int] = self.tokens.start[self.first].tolist()  # [G] offsets into the text
        self.ends: list[int] = np.maximum.reduceat(self.tokens.end, self.first).tolist()

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def output(self) -> Output:
        return self.run()

    @cached_property
    def followed(self) -> FollowedPass:
        return FollowedPass(self.trained, self.batch, self._follow)

    def class_of(self, label: Any) -> int:
        """The index of a label, which may be given as text. None is the predicted one."""
        names = [str(known) for known in self.trained.labels]
        if label is not None and str(label) not in names:
            raise TextClsError(
                Message("The model has no label {label!r}. It has: {names}.", label=label, names=", ".join(names))
            )
        return self.predicted if label is None else names.index(str(label))

    @torch.no_grad()
    def run(self, probe: Probe = NO_PROBE) -> Output:
        """The result is on the CPU, where any thread may read it."""
        with running_on(self.trained.device):
            return self.trained.network(replace(self.batch, probe=probe), explain=True).on_cpu()

    def by_unit(self, values_N: Any) -> np.ndarray:
        """[N, …] → [G, …], summed."""
        values = values_N.detach().cpu().double().numpy() if isinstance(values_N, Tensor) else values_N
        return np.add.reduceat(values, self.first)

    def logits(self, keep_KG: np.ndarray, on_progress: ProgressCallback = silent) -> Tensor:
        """[K, C] with only the marked units left in the text. With none left, all labels are equally likely."""
        size = max(1, _BATCHES_AT_ONCE * self.trained.network.tokens_per_batch // len(self.unit))
        parts = []
        for first in range(0, len(keep_KG), size):
            step = repeating(on_progress, Progress(Message("Deleting words"), first, len(keep_KG)))
            variants = self.tokens.variants(keep_KG[first : first + size][:, self.unit])
            parts.append(self.trained.logits(self.trained.featuriser.encode(variants), step))
        return torch.cat(parts)

    def probabilities(self, keep_KG: np.ndarray) -> np.ndarray:
        return self.trained.calibrated(self.logits(keep_KG))

    def without(self, units: Iterable[int]) -> dict[Any, float]:
        """Return each label's probability when these units are deleted."""
        keep_G = ~np.isin(np.arange(len(self)), list(units))
        return dict(zip(self.trained.labels, self.probabilities(keep_G[None])[0].tolist(), strict=True))

    def scaled_logits(self, presence_KN: Tensor) -> Tensor:
        """[K, C] with each token's vector scaled. Gradients flow back to the scales."""
        copies = self.batch.take(np.zeros(len(presence_KN), dtype=np.int64))
        with running_on(self.trained.device):
            return self.trained.network(replace(copies, probe=Probe(presence_KN.flatten()))).logits_BC

    def log_odds(self, logits_KC: Tensor, target: int) -> Tensor:
        """[K] ln(p / (1 − p)). Unlike p, it keeps moving when the model is already sure."""
        scaled = logits_KC / self.trained.temperature
        if self.trained.thresholds:
            return scaled[:, target]
        return scaled[:, target] - torch.cat([scaled[:, :target], scaled[:, target + 1 :]], dim=1).logsumexp(1)
