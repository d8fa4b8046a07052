"""The transformer, for a batch, with its options and presets. The shapes' letters are explained in base/batch.py."""

from typing import Self

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes, TrainingSet
from textcls_core.models.base.options import SMALL_NETWORK, UNIT_HELP, SequenceOptions
from textcls_core.models.base.stages import ROLLOUT
from textcls_core.models.fast_ops.dropout import Dropout
from textcls_core.models.layers.embedding import Embedding
from textcls_core.models.layers.pooling import mean_over_tokens
from textcls_core.models.layers.self_attention import SelfAttentionPass
from textcls_core.system.messages import Message
from textcls_core.text.tokens import Unit

FULL = {"max_length": 256, "learning_rate": 0.003, "embedding_dropout": 0.1}
QUICK = SMALL_NETWORK | {"layers": 1, "max_length": 128, "dropout": 0.1, "token_dropout": 0.1}
WIDENING = 2  # of the feed-forward layers
_POSITION_DEVIATION = 0.1


class TransformerOptions(SequenceOptions):
    unit: Unit = Field("auto", description=UNIT_HELP)
    max_length: int = Field(  # attention costs the square of it
        256, ge=1, le=1024, description=Message("Tokens read from each text. The rest is cut off.")
    )
    layers: int = Field(2, ge=1, le=12, description=Message("Blocks of self-attention, one above another."))
    heads: int = Field(4, ge=1, le=16, description=Message("Attention heads in each block."))
    positions: bool = Field(
        True, description=Message("Tell the network where each token stands. Without this it sees a bag of words.")
    )

    @model_validator(mode="after")
    def _heads_share_the_width(self) -> Self:
        if self.embedding_size % self.heads:
            raise ValueError(
                Message(
                    "embedding_size ({embedding_size}) must be a multiple of heads ({heads})",
                    embedding_size=self.embedding_size,
                    heads=self.heads,
                )
            )
        return self


class Block(nn.Module):
    """Each half normalises its input first, and adds its result to that input."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.attention_norm = nn.LayerNorm(width)
        self.feed_forward_norm = nn.LayerNorm(width)
        self.query_key_value = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.widen = nn.Linear(width, WIDENING * width)
        self.narrow = nn.Linear(WIDENING * width, width)

    def forward(self, states_BTD: Tensor, attention: SelfAttentionPass) -> Tensor:
        projected = self.query_key_value(self.attention_norm(states_BTD))
        query, key, value = projected.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)  # each [B, A, T, D/A]
        gathered_BTD = attention.attend(query, key, value).transpose(1, 2).flatten(2)
        states_BTD = states_BTD + self.merge(gathered_BTD)
        return states_BTD + self.narrow(self.widen(self.feed_forward_norm(states_BTD)).relu())


class TransformerNetwork(Network):
    options: TransformerOptions

    def __init__(self, options: TransformerOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        width = options.embedding_size
        self.embedding = Embedding(sizes.words, width)
        self.positions = nn.Embedding(options.max_length, width) if options.positions else None
        if self.positions:
            nn.init.normal_(self.positions.weight, std=_POSITION_DEVIATION)
        self.blocks = nn.ModuleList(Block(width, options.heads) for _ in range(options.layers))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, sizes.classes)
        self.embedding_dropout = Dropout(options.embedding_dropout)
        self.dropout = Dropout(options.dropout)

    def prepare(self, training: TrainingSet) -> None:
        self.embedding.start_from(training, training.texts.words, self.options.embedding, self.options.label_strength)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        states_BTD = batch.scaled_by_presence(self.embedding(batch.padded(batch.words)))
        batch.probe.record("embedding", states_BTD)
        states_BTD = self.embedding_dropout(states_BTD)
        if self.positions:
            states_BTD = states_BTD + self.positions(torch.arange(states_BTD.shape[1], device=batch.device))
            batch.probe.record("positions", states_BTD)

        attention = SelfAttentionPass(batch.mask_BT, batch.probe, explain)
        for block in self.blocks:
            states_BTD = block(states_BTD, attention)
            batch.probe.record("layers", states_BTD)
        states_BTD = self.norm(states_BTD) * batch.mask_BT.unsqueeze(2)

        text_BD = mean_over_tokens(states_BTD, batch.mask_BT)
        batch.probe.record("document", text_BD)
        output = Output(self.output(self.dropout(text_BD)))
        if explain:
            output.tokens_N = batch.unpadded(attention.rollout())
        return output

    @property
    def attention_heads(self) -> tuple[int, int]:
        return self.options.layers, self.options.heads

    def attention_remark(self, total: float) -> str:
        return ROLLOUT
