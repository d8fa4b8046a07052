"""What a network reads.

Shapes in names, throughout `models/`:  B texts,  T tokens of the longest text,  N tokens of all texts,
S sentences of all texts,  E embedding width,  D state width,  A attention heads,  C classes,  V words.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from textcls_core.models.base.probe import NO_PROBE, Probe
from textcls_core.text.vocabulary import UNKNOWN

_TEXTS_PER_BATCH = 512


def first_rows(lengths: np.ndarray) -> np.ndarray:
    """Where each of several sequences begins when they are laid end to end."""
    return np.cumsum(lengths) - lengths


def row_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """starts[0], starts[0] + 1, … for lengths[0] rows; then the same for the next."""
    return np.repeat(starts - first_rows(lengths), lengths) + np.arange(lengths.sum())


def like_lengths(lengths: np.ndarray, tokens_per_batch: int) -> Iterator[np.ndarray]:
    """The rows of batches of bounded size, longest texts first."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        size = np.clip(tokens_per_batch // lengths[order[0]], 1, _TEXTS_PER_BATCH)
        yield order[:size]
        order = order[size:]


@dataclass(frozen=True)
class Batch:
    """Texts as ids, end to end.

    The arrays stay on the host, where shapes are worked out without waiting for a GPU.
    """

    PER_TOKEN: ClassVar[tuple[str, ...]] = ("words", "pairs", "sentence", "marks")  # a family may add its own

    words: np.ndarray  # [N] 0 is unknown
    pairs: np.ndarray  # [N] the bigram or Word-CPOS symbol at each token; 0 is unknown
    sentence: np.ndarray  # [N] changes wherever a sentence ends
    marks: np.ndarray  # [N, 3] whether the token is a negation, is punctuation, is in capitals
    lengths: np.ndarray  # [B]
    device: torch.device = field(default=torch.device("cpu"))
    probe: Probe = NO_PROBE
    cache: bool = False  # whether what is worked out from these texts may be kept on disk; never so for typed text

    def __len__(self) -> int:
        return len(self.lengths)

    def take(self, texts: np.ndarray, device: torch.device | None = None) -> Self:
        return self._stretches(self.starts[texts], self.lengths[texts], device=device or self.device, probe=NO_PROBE)

    def passages(self, longest: int, random: np.random.Generator) -> Self:
        """A random stretch of each text."""
        lengths = self.lengths.clip(max=longest)
        return self._stretches(self.starts + random.integers(self.lengths - lengths + 1), lengths)

    def _stretches(self, starts: np.ndarray, lengths: np.ndarray, **changes: Any) -> Self:
        rows = row_ranges(starts, lengths)
        arrays: dict[str, Any] = {name: getattr(self, name)[rows] for name in self.PER_TOKEN}
        return replace(self, **arrays, lengths=lengths, **changes)

    def joined(self, other: Self) -> Self:
        names = (*self.PER_TOKEN, "lengths")
        arrays: dict[str, Any] = {name: np.concatenate([getattr(self, name), getattr(other, name)]) for name in names}
        return replace(self, **arrays)

    def as_bytes(self) -> bytes:
        """What tells these texts from others."""
        return self.words.tobytes() + self.lengths.tobytes()

    @property
    def known(self) -> np.ndarray:
        """[N] whether the model has learned anything of the token."""
        return self.words != UNKNOWN

    def with_token_dropout(self, share: float, random: np.random.Generator) -> "Batch":
        """The same texts with a random share of the tokens made unknown."""
        kept = random.random(len(self.words)) >= share
        return replace(self, words=self.words * kept, pairs=self.pairs * kept)

    def tensor(self, array: np.ndarray) -> Tensor:
        """An array on the batch's device."""
        kind = torch.float32 if array.dtype.kind == "f" else None
        return torch.as_tensor(array, dtype=kind).to(self.device, non_blocking=self.device.type == "cuda")

    @cached_property
    def starts(self) -> np.ndarray:
        return first_rows(self.lengths)

    @cached_property
    def text(self) -> np.ndarray:
        """[N] the text that each token belongs to."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """[S] the first token of each sentence."""
        return np.flatnonzero(np.diff(self.sentence, prepend=-1) | np.diff(self.text, prepend=-1))

    @cached_property
    def sentence_lengths(self) -> np.ndarray:
        return np.diff(self.sentence_starts, append=len(self.words))

    @cached_property
    def sentence_text(self) -> np.ndarray:
        """[S] the text that each sentence belongs to."""
        return self.text[self.sentence_starts]

    @cached_property
    def _real_BT(self) -> np.ndarray:
        return np.arange(self.lengths.max()) < self.lengths[:, None]

    @cached_property
    def mask_BT(self) -> Tensor:
        """True at real tokens, False at padding."""
        return self.tensor(self._real_BT)

    def padded(self, ids_N: np.ndarray) -> Tensor:
        """[N] → [B, T], with zeros after the end of each text."""
        ids_BT = np.zeros(self._real_BT.shape, dtype=np.int64)
        ids_BT[self._real_BT] = ids_N
        return self.tensor(ids_BT)

    def scaled_by_presence(self, vectors: Tensor, bigrams: bool = False) -> Tensor:
        """[N, E] or [B, T, E] token vectors. They are scaled only under a probe, whose gradients then reach them."""
        presence = self.probe.presence_N
        if presence is None:
            return vectors
        if bigrams:
            presence = (presence + presence.roll(-1)) / 2
        if vectors.dim() == 3:
            presence = presence[self.padded(np.arange(len(self.words)))]
        return vectors * presence[..., None]

    def unpadded(self, values_BT: Tensor) -> Tensor:
        """[B, T, …] → [N, …]."""
        return values_BT.flatten(0, 1).index_select(0, self.tensor(np.flatnonzero(self._real_BT)))
