"""The flat baselines, on batches: an LSTM over all the words, then the mean of its states or additive attention.

flat_reference.py is att-bilstm as plain code. The shapes' letters are explained in base/batch.py.
"""

from torch import nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes, TrainingSet
from textcls_core.models.families.cahan.options import FlatLstmOptions
from textcls_core.models.fast_ops.dropout import Dropout
from textcls_core.models.layers.embedding import Embedding
from textcls_core.models.layers.pooling import AdditiveAttention, group_sum
from textcls_core.models.layers.recurrent import LSTM


class FlatLstm(Network):
    options: FlatLstmOptions

    def __init__(self, options: FlatLstmOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        width = options.hidden_size * (2 if options.both_ways else 1)
        self.embedding = Embedding(sizes.words, options.embedding_size)
        self.embedding_dropout = Dropout(options.embedding_dropout)
        self.lstms = nn.ModuleList(
            LSTM(width if depth else options.embedding_size, options.hidden_size, options.both_ways)
            for depth in range(options.layers)
        )
        self.attention = AdditiveAttention(width) if options.attention else None
        self.dropout = Dropout(options.dropout)
        self.output = nn.Linear(width, sizes.classes)

    def prepare(self, training: TrainingSet) -> None:
        self.embedding.start_from(training, training.texts.words, self.options.embedding, self.options.label_strength)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        vectors_BTE = self.embedding(batch.padded(batch.words))
        vectors_BTE = batch.scaled_by_presence(vectors_BTE)
        batch.probe.record("embedding", vectors_BTE)
        states_BTD = self.embedding_dropout(vectors_BTE)
        for lstm in self.lstms:
            states_BTD = lstm(states_BTD, batch)
        batch.probe.record("lstm", states_BTD)

        states_ND = batch.unpadded(states_BTD)
        text_N = batch.tensor(batch.text)
        if self.attention is None:
            weights_N = None
            texts_BD = group_sum(states_ND, text_N, len(batch)) / batch.tensor(batch.lengths)[:, None]  # the mean
        else:
            texts_BD, weights_N = self.attention(states_ND, text_N, len(batch), batch.probe)
        batch.probe.record("document", texts_BD)

        return Output(self.output(self.dropout(texts_BD)), weights_N if explain else None)
