"""HAN and CAHAN, on batches: attention over words, then over sentences. reference.py is CAHAN as plain code.

    h_it = word BiGRU over sentence i
    λ_it = σ(A h_it + B c_i + b_λ)
    e_it = u · tanh((1 − λ_it) ⊙ W h_it + λ_it ⊙ W_c c_i + b)         HAN:  u · tanh(W h_it + b)
    s_i  = Σ_t softmax_t(e_it) h_it
    c_i  = s_1 + … + s_(i−1),  or the forward sentence GRU's state after s_(i−1)
    sentence BiGRU  →  additive attention  →  softmax

Words lie end to end, so nothing is padded. The shapes' letters are explained in base/batch.py.
"""

import numpy as np
import torch
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes, TrainingSet
from textcls_core.models.families.cahan.options import HierarchicalOptions
from textcls_core.models.fast_ops.dropout import Dropout
from textcls_core.models.fast_ops.sequences import SentenceSteps, Sequences
from textcls_core.models.layers.embedding import Embedding
from textcls_core.models.layers.pooling import AdditiveAttention
from textcls_core.models.layers.recurrent import BiGRU


class HierarchicalNetwork(Network):
    options: HierarchicalOptions
    ideas = ("context", "gate")

    def __init__(self, options: HierarchicalOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        hidden = options.hidden_size
        width = 2 * hidden
        self.embedding = Embedding(sizes.words, options.embedding_size)
        self.embedding_dropout = Dropout(options.embedding_dropout)
        self.word_grus = nn.ModuleList(
            BiGRU(width if depth else options.embedding_size, hidden) for depth in range(options.layers)
        )
        self.word_attention = AdditiveAttention(width)
        self.sentence_gru = BiGRU(width, hidden)
        self.sentence_attention = AdditiveAttention(width)
        self.dropout = Dropout(options.dropout)
        self.output = nn.Linear(width, sizes.classes)
        if options.context != "none":
            context = width if options.context == "sum" else hidden
            self.W_c = nn.Linear(context, width, bias=False)
            if options.gate:
                self.A = nn.Linear(width, width, bias=False)
                self.B = nn.Linear(context, width)

    def context(self, previous: Tensor, sentence: Tensor) -> Tensor:
        """Give the context that a sentence hands to the next one. The paper's sum is `previous + sentence`.

        Args:
            previous: The context c_i that this sentence was read in, `[texts, 2 * hidden_size]`. It starts at zero.
            sentence: This sentence's vector s_i, of the same shape. The result has that shape too.
        """
        if self.options.context == "rnn":
            return self.sentence_gru.step_forward(sentence, previous)
        return previous + sentence

    def gate(self, word: Tensor, context: Tensor) -> Tensor:
        """Give λ, from 0 (only the word counts) to 1 (only the context). It is `(word + context).sigmoid()`.

        Args:
            word: A h for each word, `[words, 2 * hidden_size]`. The rows are words of many texts, so keep them apart.
            context: B c + b_λ for each word, of the same shape. The result has that shape too.
        """
        return (word + context).sigmoid()

    def prepare(self, training: TrainingSet) -> None:
        self.embedding.start_from(training, training.texts.words, self.options.embedding, self.options.label_strength)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        probe = batch.probe
        sentences = len(batch.sentence_starts)
        sentence_N = batch.tensor(np.repeat(np.arange(sentences), batch.sentence_lengths))
        text_S = batch.tensor(batch.sentence_text)

        states_ND = self.read_words(batch)  # h_it
        gates_N = None
        if self.options.context == "none":
            sentences_SD, words_N = self.word_attention(states_ND, sentence_N, sentences, probe)  # s_i
        else:
            sentences_SD, words_N, gates_N = self.attend_in_context(states_ND, batch, explain)
        probe.record("sentences", sentences_SD)

        texts = Sequences.end_to_end(batch, np.bincount(batch.sentence_text))
        states_SD = self.sentence_gru(sentences_SD, texts)
        probe.record("sentence_gru", states_SD)
        texts_BD, weights_S = self.sentence_attention(states_SD, text_S, len(batch), probe)
        probe.record("document", texts_BD)

        logits_BC = self.output(self.dropout(texts_BD))
        if not explain:
            return Output(logits_BC)
        return Output(
            logits_BC,
            tokens_N=words_N * weights_S[sentence_N],
            in_sentence_N=words_N,
            gates_N=gates_N,
            sentences_S=weights_S,
        )

    def read_words(self, batch: Batch) -> Tensor:
        """h_it does not depend on the context, so all sentences are read at once."""
        vectors_NE = self.embedding(batch.tensor(batch.words))
        vectors_NE = batch.scaled_by_presence(vectors_NE)
        batch.probe.record("embedding", vectors_NE)
        states_ND = self.embedding_dropout(vectors_NE)
        sentences = Sequences.end_to_end(batch, batch.sentence_lengths)
        for gru in self.word_grus:
            states_ND = gru(states_ND, sentences)
        batch.probe.record("word_gru", states_ND)
        return states_ND

    def attend_in_context(self, states_ND: Tensor, batch: Batch, explain: bool) -> tuple[Tensor, Tensor, Tensor | None]:
        """The sentence vectors, the word weights and the mean gates, one sentence of each text at a time."""
        steps = SentenceSteps(batch)
        memory_BD = states_ND.new_zeros(len(batch), self.W_c.in_features)  # c_1 = 0
        vectors = []
        weights = []
        gates = []
        for earlier, (h, text) in enumerate(steps.split(states_ND)):
            context_BD = memory_BD / max(1, earlier) if self.options.centroid else memory_BD  # c_i
            batch.probe.record("context", context_BD)
            keys, gate = self.keys_in_context(h, context_BD, text)
            sentence_BD, word_weights = self.word_attention.pool(h, keys, text, len(batch), batch.probe)  # s_i
            memory_BD = self.context(memory_BD, sentence_BD)
            vectors.append(sentence_BD)
            weights.append(word_weights)
            if explain and gate is not None:
                gates.append(gate.mean(1))
        return steps.by_sentence(vectors), steps.by_word(weights), steps.by_word(gates) if gates else None

    def keys_in_context(self, h: Tensor, context_BD: Tensor, text: Tensor) -> tuple[Tensor, Tensor | None]:
        """What tanh is given, and the gate λ. `text` gives each word its row of the contexts."""
        b = self.word_attention.W.bias
        from_word = self.word_attention.W(h)  # W h + b
        if not self.options.gate:
            return from_word + self.W_c(context_BD).index_select(0, text), None  # W h + W_c c + b
        from_context = (self.W_c(context_BD) + b).index_select(0, text)  # b is in both terms, so it passes whole
        gate = self.gate(self.A(h), self.B(context_BD).index_select(0, text))  # λ = σ(A h + B c + b_λ)
        keys = torch.lerp(from_word, from_context.to(gate.dtype), gate)  # (1 − λ) ⊙ W h + λ ⊙ W_c c + b
        return keys, gate
