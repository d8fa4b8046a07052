"""What the networks on a backbone have in common."""

from collections.abc import Sequence
from typing import Any, Self

import torch

from textcls_core.models.backbones.encoder import Encoder
from textcls_core.models.backbones.loading import word_pieces
from textcls_core.models.backbones.word_pieces import Pieces
from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Sizes
from textcls_core.models.base.stages import ROLLOUT
from textcls_core.models.families.pretrained.featuriser import SpelledBatch
from textcls_core.models.families.pretrained.options import BackboneOptions
from textcls_core.system.messages import Message, joined


class BackboneNetwork(Network):
    tokens_per_batch = 1000  # the states of a larger batch no longer fit in a processor's cache
    max_pieces: int
    prefix = ""

    def __init__(self, options: BackboneOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        self.encoder = Encoder(options.pinned_backbone)

    def to(self, device: Any) -> Self:  # type: ignore[override]
        self.encoder.move_to(torch.device(device))
        return super().to(device)

    def pieces(self, batch: Batch) -> Pieces:
        assert isinstance(batch, SpelledBatch)
        return self.pieces_of(batch.by_text)

    def pieces_of(self, spellings: Sequence[Sequence[str]]) -> Pieces:
        return word_pieces(self.encoder.backbone).pieces(spellings, self.max_pieces, self.prefix)

    @property
    def attention_heads(self) -> tuple[int, int]:
        return self.encoder.model.config.num_hidden_layers, self.encoder.model.config.num_attention_heads

    def attention_remark(self, total: float) -> str:
        return joined([ROLLOUT, Message("A word has the sum of its pieces, and [CLS] and [SEP] are left out.")])
