"""CGGA as the `paper` preset trains it. It reads one text of T characters, and leaves out dropout.

A comment that starts with "Ours" marks something that the paper does not say, and that we had to decide.
"""

import math

import torch
from torch import Tensor, nn


class Cgga(nn.Module):
    def __init__(
        self,
        characters: int,
        classes: int,
        embedding_size: int = 64,
        hidden_size: int = 96,
        kernel_size: int = 6,
        heads: int = 4,
    ) -> None:
        super().__init__()
        D = hidden_size
        self.heads = heads
        self.embedding = nn.Embedding(characters, embedding_size, padding_idx=0)
        self.convolution = nn.Conv1d(embedding_size, D, kernel_size, padding="same")
        self.W = nn.Conv1d(D, D, kernel_size, padding="same")
        self.V = nn.Conv1d(D, D, kernel_size, padding="same")
        self.gru = nn.GRU(D, D // 2, batch_first=True, bidirectional=True)
        self.query = nn.Linear(2 * D, D)
        self.key = nn.Linear(D, D, bias=False)
        self.value = nn.Linear(2 * D, D, bias=False)
        self.merge = nn.Linear(D, 2 * D)
        self.output = nn.Linear(2 * D, classes)

    def forward(self, ids: Tensor) -> Tensor:
        """[T] ids of the characters → [classes] logits."""
        # Stage: embedding
        x = self.embedding(ids)  # x_t = E[token_t]

        # Stage: convolution
        F = self.convolution(x.T).T  # F_t = W · [the kernel_size vectors around x_t] + b

        # Stage: gate
        signal, gate = self.W(F.T).T, self.V(F.T).T
        G = signal.relu() * gate.tanh()  # GTRU(F) = relu(F*W + b) ⊙ tanh(F*V + c)

        # Stage: bigru
        R, _ = self.gru(F)  # R_t = [ forward GRU ; backward GRU ]

        # Stage: mean
        H = torch.cat([G, R], dim=1)  # H = [ GTRU(F) ; BiGRU(F) ]
        p = H.mean(dim=0)  # p = mean over t of H_t

        # Stage: heads
        # Ours: every state gets the same length. Otherwise a long state counts more, wherever the heads look.
        H = nn.functional.rms_norm(H, [H.shape[1]], eps=1e-4)
        # Ours: p is the query. The paper attends after pooling, but attention over one vector has nothing to choose.
        queries = self.query(p).chunk(self.heads)
        # Ours: the keys come from the GTRU half, because the BiGRU carries a word to other positions.
        keys = self.key(H[:, : G.shape[1]]).chunk(self.heads, dim=1)
        values = self.value(H).chunk(self.heads, dim=1)
        heads = []
        for q, K, V in zip(queries, keys, values, strict=True):
            alpha = (K @ q / math.sqrt(len(q))).softmax(dim=0)  # α_t = softmax_t(q · k_t / √d)
            heads.append(alpha @ V)  # Σ_t α_t v_t
        v = self.merge(torch.cat(heads))  # v = MultiHead(p, H, H)

        # Stage: output
        return self.output(v)  # y = softmax(W v + b)
