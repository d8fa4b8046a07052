"""The transformer as the `paper` preset trains it. It reads one text of T tokens, and leaves out dropout."""

import math

import torch
from torch import Tensor, nn


class Transformer(nn.Module):
    def __init__(
        self, words: int, classes: int, width: int = 64, layers: int = 2, heads: int = 4, max_length: int = 256
    ) -> None:
        super().__init__()
        self.layers, self.heads = layers, heads
        self.embedding = nn.Embedding(words, width, padding_idx=0)
        self.positions = nn.Embedding(max_length, width)
        self.attention_norm = nn.ModuleList(nn.LayerNorm(width) for _ in range(layers))
        self.query_key_value = nn.ModuleList(nn.Linear(width, 3 * width) for _ in range(layers))
        self.merge = nn.ModuleList(nn.Linear(width, width) for _ in range(layers))
        self.feed_forward_norm = nn.ModuleList(nn.LayerNorm(width) for _ in range(layers))
        self.widen = nn.ModuleList(nn.Linear(width, 2 * width) for _ in range(layers))
        self.narrow = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, classes)

    def forward(self, ids: Tensor) -> Tensor:
        """[T] ids of the tokens → [classes] logits."""
        # Stage: embedding
        x = self.embedding(ids)  # x_t = E[token_t]

        # Stage: positions
        H = x + self.positions(torch.arange(len(ids)))  # h_t = x_t + P[t]

        # Stage: self_attention
        for i in range(self.layers):
            queries, keys, values = self.query_key_value[i](self.attention_norm[i](H)).chunk(3, dim=1)
            heads = []
            for Q, K, V in zip(*(part.chunk(self.heads, dim=1) for part in (queries, keys, values)), strict=True):
                A = (Q @ K.T / math.sqrt(K.shape[1])).softmax(dim=1)  # A = softmax(Q Kᵀ / √d); row t is where t looks
                heads.append(A @ V)
            H = H + self.merge[i](torch.cat(heads, dim=1))  # H + MultiHead(norm(H))
            H = H + self.narrow[i](self.widen[i](self.feed_forward_norm[i](H)).relu())  # H + W₂ relu(W₁ norm(H))
        H = self.norm(H)

        # Stage: mean
        p = H.mean(dim=0)  # p = mean over t of H_t

        # Stage: output
        return self.output(p)  # y = softmax(W p + b)
