"""CAHAN with the sum context, as the `paper` preset trains it. It reads one text, and leaves out dropout.

HAN is this network without the context c and the gate λ.
"""

import torch
from torch import Tensor, nn


class Cahan(nn.Module):
    def __init__(self, words: int, classes: int, embedding_size: int = 100, hidden_size: int = 50) -> None:
        super().__init__()
        D = 2 * hidden_size
        self.embedding = nn.Embedding(words, embedding_size, padding_idx=0)
        self.word_gru = nn.GRU(embedding_size, hidden_size, batch_first=True, bidirectional=True)
        self.A, self.B = nn.Linear(D, D, bias=False), nn.Linear(D, D)
        self.W, self.W_c = nn.Linear(D, D, bias=False), nn.Linear(D, D, bias=False)
        self.b, self.u = nn.Parameter(torch.zeros(D)), nn.Linear(D, 1, bias=False)
        self.sentence_gru = nn.GRU(D, hidden_size, batch_first=True, bidirectional=True)
        self.W_s, self.u_s = nn.Linear(D, D), nn.Linear(D, 1, bias=False)
        self.output = nn.Linear(D, classes)

    def forward(self, sentences: list[Tensor]) -> Tensor:
        """The ids of each sentence's words → [classes] logits."""
        s: list[Tensor] = []
        c = torch.zeros_like(self.b)  # c_1 = 0: the first sentence has no context
        for ids in sentences:
            # Stage: embedding
            x = self.embedding(ids)  # x_it = E[word_it]

            # Stage: bigru
            h, _ = self.word_gru(x)  # h_it = [ forward GRU ; backward GRU ], over sentence i alone

            # Stage: word_attention
            # The gate follows Remy et al. (2019), because our copy of the paper lacks its formula.
            gate = (self.A(h) + self.B(c)).sigmoid()  # λ_it = σ(A h_it + B c_i + b_λ)
            keys = (1 - gate) * self.W(h) + gate * self.W_c(c)  # (1 − λ_it) ⊙ W h_it + λ_it ⊙ W_c c_i
            e = self.u((keys + self.b).tanh())  # e_it = u · tanh(… + b)
            s.append((e.softmax(dim=0) * h).sum(dim=0))  # s_i = Σ_t softmax_t(e_it) h_it
            c = c + s[-1]  # the paper's idea: c_(i+1) = s_1 + … + s_i

        # Stage: sentence_gru
        g, _ = self.sentence_gru(torch.stack(s))  # g_i = BiGRU(s_1, …, s_n)_i

        # Stage: sentence_attention
        e = self.u_s(self.W_s(g).tanh())  # e_i = u · tanh(W g_i + b)
        v = (e.softmax(dim=0) * g).sum(dim=0)  # v = Σ_i softmax_i(e_i) g_i

        # Stage: output
        return self.output(v)  # y = softmax(W v + b)
