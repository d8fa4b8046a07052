"""CGGA, on batches. reference.py is the paper's model as plain code.

    F = conv(embed(text))
    H = [ GTRU(F) ; BiGRU(F) ]
    p = mean over t of H_t
    v = MultiHead(query=p, keys=H, values=H)
    y = softmax(W v + b)

With `equal_lengths` each H_t is scaled to the same length first, and with `local_keys` the keys are its GTRU half.
The shapes' letters are explained in base/batch.py; K is the width of a head.
"""

import torch
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes, TrainingSet
from textcls_core.models.families.cgga.options import (
    BIGRAM_DROPOUT,
    BIGRAM_WIDTH,
    NORM_EPSILON,
    Activation,
    GatedOptions,
)
from textcls_core.models.fast_ops.dropout import Dropout
from textcls_core.models.fast_ops.one_query import scaled_dot_products, weighted_values
from textcls_core.models.fast_ops.sequences import Sequences
from textcls_core.models.layers.convolution import Convolution
from textcls_core.models.layers.embedding import Embedding
from textcls_core.models.layers.pooling import masked_softmax, mean_over_tokens
from textcls_core.models.layers.recurrent import BiGRU


def apply_gate(signal: Tensor, gate: Tensor, activation: Activation) -> Tensor:
    match activation:
        case "glu":
            return signal * gate.sigmoid()  # (X*W + b) ⊙ σ(X*V + c)
        case "gtu":
            return signal.tanh() * gate.sigmoid()  # tanh(X*W + b) ⊙ σ(X*V + c)
        case _:
            return signal.relu() * gate.tanh()  # relu(X*W + b) ⊙ tanh(X*V + c)


class GatedConvolution(nn.Module):
    """The convolution that feeds an activation. A gate's X*W + b and X*V + c are its two halves."""

    def __init__(self, inputs: int, outputs: int, width: int, activation: Activation) -> None:
        super().__init__()
        self.convolution = Convolution(inputs, outputs if activation == "relu" else 2 * outputs, width)

    def forward(self, inputs_BTD: Tensor, batch: Batch) -> Tensor:
        both_BTD = self.convolution(inputs_BTD, batch.mask_BT)
        batch.probe.record("gate_input", both_BTD)
        return both_BTD


class PooledQueryAttention(nn.Module):
    """Multi-head attention whose one query is the pooled vector."""

    def __init__(self, width: int, key_width: int, inner: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, inner)
        self.key = nn.Linear(key_width, inner, bias=False)
        self.value = nn.Linear(width, inner, bias=False)
        self.merge = nn.Linear(inner, width)

    def forward(self, pooled_BD: Tensor, states_BTD: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        query_BAK = self.query(pooled_BD).unflatten(1, (self.heads, -1))
        keyed_BTD = states_BTD[..., : self.key.in_features]  # the gate's come first
        scores_BAT = scaled_dot_products(query_BAK, self.key.weight, keyed_BTD)  # q · k / √K
        scores_BAT = batch.probe.attention_scores(scores_BAT)
        weights_BAT = masked_softmax(scores_BAT, batch.mask_BT.unsqueeze(1))  # α
        heads_BAK = weighted_values(weights_BAT, self.value.weight, states_BTD)  # Σ α v
        return self.merge(heads_BAK.flatten(1)), weights_BAT


class GatedNetwork(Network):
    options: GatedOptions
    ideas = ("gate", "combine", "pool")

    def __init__(self, options: GatedOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        hidden = options.hidden_size
        kernel = options.kernel_size
        self.embedding = Embedding(sizes.words, options.embedding_size)
        self.bigram_embedding = Embedding(sizes.pairs, BIGRAM_WIDTH, deviation=0.05) if options.bigrams else None
        self.embedding_dropout = Dropout(options.embedding_dropout)
        width = options.embedding_size + (BIGRAM_WIDTH if options.bigrams else 0)

        shared, gates, grus = options.depths()
        self.shared = nn.ModuleList(Convolution(hidden if i else width, hidden, kernel) for i in range(shared))
        width = hidden if shared else width
        self.gates = nn.ModuleList(
            GatedConvolution(hidden if i else width, hidden, kernel, options.activation) for i in range(gates)
        )
        self.grus = nn.ModuleList(BiGRU(hidden // 2 * 2 if i else width, hidden // 2) for i in range(grus))

        width = (hidden if gates else 0) + (hidden // 2 * 2 if grus else 0)
        key_width = hidden if options.local_keys else width
        self.attention = PooledQueryAttention(width, key_width, hidden, options.heads) if options.attention else None
        self.dropout = Dropout(options.dropout)
        self.output = nn.Linear(width, sizes.classes)

    def gate(self, signal: Tensor, gate: Tensor) -> Tensor:
        """Decide how much of the signal passes. The paper's GTRU is `signal.relu() * gate.tanh()`.

        Args:
            signal: The convolution F*W + b, `[texts, tokens, hidden_size]`.
            gate: The convolution F*V + c, of the same shape. The result has that shape too.
        """
        return apply_gate(signal, gate, self.options.activation)

    def combine(self, gated: Tensor, recurrent: Tensor) -> Tensor:
        """Join the two branches into the states H, `[texts, tokens, 2 * hidden_size]`. The paper concatenates them.

        The attention makes its keys from the first `hidden_size` numbers of each state.

        Args:
            gated: What the gate gives, `[texts, tokens, hidden_size]`.
            recurrent: What the BiGRU gives, of the same shape.
        """
        return torch.cat([gated, recurrent], dim=2)

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        """Sum a text up as the attention's query p, `[texts, 2 * hidden_size]`. The paper takes the mean.

        Args:
            states: The states H, `[texts, tokens, 2 * hidden_size]`. They are zero at padding.
            mask: `[texts, tokens]`. It is True at a text's own tokens, and False at padding.
        """
        return mean_over_tokens(states, mask)

    def prepare(self, training: TrainingSet) -> None:
        self.embedding.start_from(training, training.texts.words, self.options.embedding, self.options.label_strength)
        if self.bigram_embedding is not None:
            self.bigram_embedding.start_from(training, training.texts.pairs, "random", self.options.label_strength)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        features_BTD = self.convolve(self.embed(batch), batch)  # F = conv(embed(text))
        branches = []
        if self.gates:
            branches.append(self.gated(features_BTD, batch))
        if self.grus:
            branches.append(self.recurrent(features_BTD, batch))
        states_BTD = self.combine(*branches) if len(branches) == 2 else branches[0]  # H = [ GTRU(F) ; BiGRU(F) ]
        if self.changes:  # a subclass's gate need not leave the padding zero
            states_BTD = states_BTD * batch.mask_BT.unsqueeze(2)

        text_BD = self.pool(states_BTD, batch.mask_BT)  # p
        batch.probe.record("mean", text_BD)
        weights_BAT = None
        if self.attention is not None:
            if self.options.equal_lengths:  # or a long state outweighs a short one, wherever the heads look
                states_BTD = torch.rms_norm(states_BTD, states_BTD.shape[2:], eps=NORM_EPSILON)
            attended_BD, weights_BAT = self.attention(text_BD, states_BTD, batch)
            text_BD = text_BD + attended_BD if self.options.add_mean else attended_BD  # v = MultiHead(p, H, H)
        batch.probe.record("document", text_BD)

        output = Output(self.output(self.dropout(text_BD)))  # W v + b
        if explain and weights_BAT is not None:
            output.heads_NA = batch.unpadded(weights_BAT.mT)
            output.tokens_N = output.heads_NA.mean(1)
        return output

    def embed(self, batch: Batch) -> Tensor:
        vectors_BTE = self.embedding(batch.padded(batch.words))
        vectors_BTE = batch.scaled_by_presence(vectors_BTE)
        if self.bigram_embedding is not None:
            bigrams_BT = batch.padded(batch.pairs)
            if self.training:
                bigrams_BT = bigrams_BT * (torch.rand(bigrams_BT.shape, device=batch.device) >= BIGRAM_DROPOUT)
            bigrams_BTE = self.bigram_embedding(bigrams_BT)
            bigrams_BTE = batch.scaled_by_presence(bigrams_BTE, bigrams=True)
            vectors_BTE = torch.cat([vectors_BTE, bigrams_BTE], dim=2)
        batch.probe.record("embedding", vectors_BTE)
        return self.embedding_dropout(vectors_BTE)

    def convolve(self, states_BTD: Tensor, batch: Batch) -> Tensor:
        for depth, convolution in enumerate(self.shared):
            new_BTD = convolution(states_BTD, batch.mask_BT)
            states_BTD = states_BTD + new_BTD.relu() if depth else new_BTD  # residuals after the first
            batch.probe.record("convolution", states_BTD)
        return states_BTD

    def gated(self, states_BTD: Tensor, batch: Batch) -> Tensor:
        for depth, convolution in enumerate(self.gates):
            both_BTD = convolution(states_BTD, batch)
            if self.options.activation == "relu":
                new_BTD = both_BTD.relu()
            else:
                signal_BTD, gate_BTD = both_BTD.chunk(2, dim=2)
                new_BTD = self.gate(signal_BTD, gate_BTD)
            states_BTD = states_BTD + new_BTD if depth else new_BTD
        batch.probe.record("gate", states_BTD)
        return states_BTD

    def recurrent(self, states_BTD: Tensor, batch: Batch) -> Tensor:
        texts = Sequences.padded(batch)
        rows = states_BTD.flatten(0, 1)
        for gru in self.grus:
            rows = gru(rows, texts)
        batch.probe.record("bigru", rows)
        return rows.unflatten(0, states_BTD.shape[:2])
