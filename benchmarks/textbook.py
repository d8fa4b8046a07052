"""CGGA, HAN and CAHAN as they are usually trained: the reference networks' stock layers, on padded blocks."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from benchmarks.references import load_weights
from textcls_core.models.base.batch import Batch, row_ranges
from textcls_core.models.base.network import Network
from textcls_core.models.families.cahan.reference import Cahan
from textcls_core.models.families.cgga.options import NORM_EPSILON
from textcls_core.models.families.cgga.reference import Cgga


class TextbookCgga(nn.Module):
    """Pads to `length`, or to the batch's longest text. Unless `packed`, the backward GRU reads the padding first."""

    def __init__(self, ours: Network, length: int | None = None, packed: bool = False) -> None:
        super().__init__()
        options = ours.options
        self.length = length
        self.packed = packed
        sizes = options.embedding_size, options.hidden_size, options.kernel_size, options.heads
        self.layers = load_weights(Cgga(ours.sizes.words, ours.sizes.classes, *sizes), ours)
        self.embedding_dropout = nn.Dropout(options.embedding_dropout)
        self.dropout = nn.Dropout(options.dropout)

    def forward(self, batch: Batch) -> Tensor:
        layers = self.layers
        ids = batch.padded(batch.words)
        ids = functional.pad(ids, (0, (self.length or ids.shape[1]) - ids.shape[1]))
        mask = torch.arange(ids.shape[1], device=ids.device) < batch.tensor(batch.lengths)[:, None]
        features = layers.convolution(self.embedding_dropout(layers.embedding(ids)).transpose(1, 2)) * mask[:, None]
        signal = layers.W(features)
        gate = layers.V(features)
        inputs = features.transpose(1, 2)
        if self.packed:
            packed = pack_padded_sequence(inputs, torch.from_numpy(batch.lengths), True, enforce_sorted=False)
            recurrent = pad_packed_sequence(layers.gru(packed)[0], True, total_length=ids.shape[1])[0]
        else:
            recurrent = layers.gru(inputs)[0]
        states = torch.cat([(signal.relu() * gate.tanh()).transpose(1, 2), recurrent], dim=2) * mask[..., None]
        pooled = states.sum(1) / mask.sum(1, keepdim=True)
        states = functional.rms_norm(states, states.shape[2:], eps=NORM_EPSILON)
        keys = layers.key(states[..., : layers.key.in_features])
        parts = (layers.query(pooled)[:, None], keys, layers.value(states))
        query, key, value = (part.unflatten(2, (layers.heads, -1)).transpose(1, 2) for part in parts)
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        return layers.output(self.dropout(layers.merge(attended.flatten(1))))


class TextbookHan(nn.Module):
    """On a texts × sentences × words block, no larger than the batch needs. For CAHAN, the sum context."""

    def __init__(self, ours: Network) -> None:
        super().__init__()
        options = ours.options
        self.context = ours.options.context == "sum"
        reference = Cahan(ours.sizes.words, ours.sizes.classes, options.embedding_size, options.hidden_size)
        self.layers = load_weights(reference, ours, strict=self.context)  # HAN leaves the context's layers unused
        self.embedding_dropout = nn.Dropout(options.embedding_dropout)
        self.dropout = nn.Dropout(options.dropout)

    @staticmethod
    def pool(states: Tensor, scores: Tensor, mask: Tensor) -> Tensor:
        return (scores.masked_fill(~mask[..., None], -1e9).softmax(-2) * states).sum(-2)

    def forward(self, batch: Batch) -> Tensor:
        layers = self.layers
        lengths = batch.sentence_lengths
        counts = np.bincount(batch.sentence_text)
        block = np.full((len(batch), counts.max(), lengths.max()), -1)
        sentence = np.repeat(row_ranges(np.zeros_like(counts), counts), lengths)
        block[batch.text, sentence, row_ranges(np.zeros_like(lengths), lengths)] = batch.words
        ids = batch.tensor(block.clip(0))
        mask = batch.tensor(block >= 0)
        inputs = self.embedding_dropout(layers.embedding(ids))
        states = layers.word_gru(inputs.flatten(0, 1))[0].unflatten(0, ids.shape[:2])
        if self.context:
            vectors = []
            context = states.new_zeros(len(batch), 1, states.shape[3])
            for h, real in zip(states.unbind(1), mask.unbind(1), strict=True):
                gate = (layers.A(h) + layers.B(context)).sigmoid()
                inner = (1 - gate) * layers.W(h) + gate * layers.W_c(context) + layers.b
                vectors.append(self.pool(h, layers.u(inner.tanh()), real))
                context = context + vectors[-1][:, None]
            sentences = torch.stack(vectors, dim=1)
        else:
            sentences = self.pool(states, layers.u((layers.W(states) + layers.b).tanh()), mask)
        states = layers.sentence_gru(sentences)[0]
        return layers.output(self.dropout(self.pool(states, layers.u_s(layers.W_s(states).tanh()), mask[:, :, 0])))


@torch.no_grad()
def check_same_function(ours: nn.Module, textbook: nn.Module, texts: Batch) -> None:
    """On input with no padding: one text, cut into equal sentences."""
    words = texts.words[: getattr(textbook, "length", None) or 60]
    zeros = np.zeros_like(words)
    text = Batch(
        words, zeros, np.arange(len(words)) // 10, texts.marks[: len(words)], np.array([len(words)]), texts.device
    )
    torch.testing.assert_close(textbook.eval()(text), ours.eval()(text).logits_BC, atol=1e-3, rtol=1e-3)
