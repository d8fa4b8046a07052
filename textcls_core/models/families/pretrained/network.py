"""What the networks on a backbone have in common, and the one that is tuned by LoRA (Hu et al., 2021) or whole."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import nn

from textcls_core.models.backbones.encoder import Encoder
from textcls_core.models.backbones.loading import word_pieces
from textcls_core.models.backbones.word_pieces import Pieces
from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes
from textcls_core.models.base.stages import ROLLOUT
from textcls_core.models.families.pretrained.featuriser import SpelledBatch
from textcls_core.models.families.pretrained.options import BackboneOptions, TunedOptions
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


_PRETRAINED_RATE = 0.05  # of the learning rate; more would undo the pretraining


class TunedEncoder(BackboneNetwork):
    options: TunedOptions
    bfloat16_on_cpu = True

    def __init__(self, options: TunedOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        self.max_pieces = options.max_length
        if options.lora_rank:
            self.encoder.add_lora(options.lora_rank, options.tuned_layers)
        else:
            self.encoder.unfreeze(options.tuned_layers)
        # Only these are trained and stored.
        self.learned = nn.ParameterDict({name.replace(".", "/"): one for name, one in self.encoder.learned().items()})
        self.dropout = nn.Dropout(options.dropout)
        self.output = nn.Linear(self.encoder.width, sizes.classes)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        encoded = self.encoder(batch, self.pieces(batch), explain)
        batch.probe.record("document", encoded.vectors_BD)

        # Stage: output
        logits_BC = self.output(self.dropout(encoded.vectors_BD))  # y = softmax(W p + b)

        return Output(logits_BC, encoded.tokens_N)

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        rate = 1.0 if self.options.lora_rank else _PRETRAINED_RATE
        return [(list(self.learned.values()), rate), (list(self.output.parameters()), 1.0)]
