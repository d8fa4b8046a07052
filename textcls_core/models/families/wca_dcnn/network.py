"""WCA-DCNN, on batches. reference.py is the paper's model as plain code.

    L1  = β1 · E1[word],   L2 = β2 · E2[(word, α)],      β1 = 1 / (1 + Z),   β2 = Z / (1 + Z)
    c_i = relu(W1 · L1[i:i+h] + W2 · L2[i:i+h] + b)  →  max pooling  →  dense ReLU  →  softmax

`prepare` starts the table E1 from CBOW vectors, and E2 from skip-gram vectors, unless `embedding` is random.
The kernels can absorb β, so it changes how training goes, not what the network can express.
The shapes' letters are explained in base/batch.py; F counts filters, and R the regions that are pooled apart.
"""

import numpy as np
import torch
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes, TrainingSet
from textcls_core.models.base.options import Start
from textcls_core.models.families.wca_dcnn.options import WordCnnOptions
from textcls_core.models.fast_ops.dropout import Dropout
from textcls_core.models.layers.convolution import Convolution
from textcls_core.models.layers.embedding import Embedding
from textcls_core.text.vocabulary import UNKNOWN


class PooledConvolution(nn.Module):
    """The filters of one width, each giving its strongest response in each region, and where that was."""

    def __init__(self, inputs: int, filters: int, width: int, layers: int, regions: int) -> None:
        super().__init__()
        self.regions = regions
        self.first = Convolution(inputs, filters, width)
        self.rest = nn.ModuleList(Convolution(filters, filters, width) for _ in range(layers - 1))
        self.before = layers * self.first.before  # the tokens that a filter sees on each side
        self.after = layers * self.first.after

    def forward(self, inputs_BTE: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        states_BTF = self.first(inputs_BTE, batch.mask_BT).relu_()  # c_i
        for convolution in self.rest:
            states_BTF = states_BTF + convolution(states_BTF, batch.mask_BT).relu_()
        batch.probe.record("convolution", states_BTF)
        return self.pool(states_BTF, batch)

    def pool(self, states_BTF: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """[B, R·F] each. Padding is 0, and no real response is lower."""
        if self.regions == 1:
            return states_BTF.max(dim=1)
        region_BT = batch.tensor(np.arange(states_BTF.shape[1]) * self.regions // batch.lengths[:, None])
        found = [(states_BTF * (region_BT == region).unsqueeze(2)).max(dim=1) for region in range(self.regions)]
        return torch.cat([one.values for one in found], dim=1), torch.cat([one.indices for one in found], dim=1)

    def winners(self, strongest_BF: Tensor, place_BF: Tensor, mask_BT: Tensor) -> Tensor:
        """[B, T, F] each filter that fired shares 1 among the tokens of the window that won."""
        offset_BTF = torch.arange(mask_BT.shape[1], device=mask_BT.device)[:, None] - place_BF.unsqueeze(1)
        inside_BTF = (offset_BTF >= -self.before) & (offset_BTF <= self.after) & mask_BT.unsqueeze(2)
        shares_BTF = inside_BTF / inside_BTF.sum(1, keepdim=True).clamp(min=1)
        return shares_BTF * (strongest_BF > 0).unsqueeze(1)


class WordCnn(Network):
    options: WordCnnOptions
    ideas = ("channel_weights", "combine")

    def __init__(self, options: WordCnnOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        size = options.embedding_size
        k = options.kernel_size
        self.word_embedding = Embedding(sizes.words, size) if options.word_channel else None
        self.pair_embedding = Embedding(sizes.terms, size) if options.pair_channel else None
        self.embedding_dropout = Dropout(options.embedding_dropout)
        inputs = size * (options.word_channel + options.pair_channel)
        self.widths = nn.ModuleList(
            PooledConvolution(inputs, options.filters, max(1, width), options.layers, options.regions)
            for width in (k - 1, k, k + 1)
        )
        self.dropout = Dropout(options.dropout)
        self.dense = nn.Linear(3 * options.regions * options.filters, options.filters)
        self.output = nn.Linear(options.filters, sizes.classes)

    def channel_weights(self) -> tuple[Tensor | float, Tensor | float]:
        """Give β1 for the word channel and β2 for the part-of-speech channel: 1 / (1 + Z) and Z / (1 + Z).

        Each is one number. To learn them, compute them from a parameter that you add in `__init__`.
        """
        z = self.options.z
        return (1 / (1 + z), z / (1 + z)) if self.options.weighted else (1.0, 1.0)

    def combine(self, words: Tensor, pairs: Tensor) -> Tensor:
        """Join the channels into what the filters read, `[texts, tokens, 2 * embedding_size]`, side by side.

        Args:
            words: The word channel L1, `[texts, tokens, embedding_size]`. It is already weighted by β1.
            pairs: The part-of-speech channel L2, of the same shape. It is already weighted by β2.
        """
        return torch.cat([words, pairs], dim=2)  # [W1 W2] · [L1 ; L2] = W1 · L1 + W2 · L2

    def pair_symbols(self, batch: Batch) -> np.ndarray:
        """[N] rows of the pair table, which lists the bare words first: a rare pair falls back to its word."""
        return np.where(batch.pairs == UNKNOWN, batch.words, batch.pairs + self.sizes.words - 1)

    def prepare(self, training: TrainingSet) -> None:
        start = self.options.embedding
        label_start = self.options.label_strength
        if self.word_embedding is not None:
            self.word_embedding.start_from(training, training.texts.words, start, label_start)
        if self.pair_embedding is not None:
            pairs_start: Start = "random" if start == "random" else "skipgram"
            self.pair_embedding.start_from(training, self.pair_symbols(training.texts), pairs_start, label_start)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        beta_1, beta_2 = self.channel_weights()
        channels = []
        if self.word_embedding is not None:
            channels.append(beta_1 * self.word_embedding(batch.padded(batch.words)))  # L1
        if self.pair_embedding is not None:
            channels.append(beta_2 * self.pair_embedding(batch.padded(self.pair_symbols(batch))))  # L2
        channels = [batch.scaled_by_presence(channel) for channel in channels]
        for channel in channels:
            batch.probe.record("channels", channel)
        inputs_BTE = self.combine(*channels) if len(channels) == 2 else channels[0]
        if "combine" in self.changes.ideas:  # a subclass's layers need not leave the padding zero
            inputs_BTE = inputs_BTE * batch.mask_BT.unsqueeze(2)
        inputs_BTE = self.embedding_dropout(inputs_BTE)

        pooled = [width(inputs_BTE, batch) for width in self.widths]
        features_BF = torch.cat([strongest_BF for strongest_BF, _ in pooled], dim=1)  # ĉ = max over i of c_i
        batch.probe.record("max", features_BF)
        text_BD = self.dense(self.dropout(features_BF)).relu()  # v = relu(W ĉ + b)
        batch.probe.record("document", text_BD)

        output = Output(self.output(text_BD))
        if explain:
            winners = [width.winners(*won, batch.mask_BT) for width, won in zip(self.widths, pooled, strict=True)]  # type: ignore[operator]
            winners_BTF = torch.cat(winners, dim=2)
            votes_BT = winners_BTF.sum(2)
            output.tokens_N = batch.unpadded(votes_BT / votes_BT.sum(1, keepdim=True).clamp(min=1))
        return output
