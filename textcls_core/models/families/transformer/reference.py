"""A small transformer encoder, after Vaswani et al. (2017).

The idea: there is no convolution and no recurrence. In each block, every token looks at all the tokens and gathers what
it needs from them, which is called self-attention. A small network then works on each position alone. Attention cannot
see the order of the tokens, so each position adds a vector of its own at the start.

This is the network that the `paper` preset trains, for one text and without dropout. Run this file to train it on a
toy task. Shapes are in brackets: T counts the tokens, D is `width`, and d is D / heads.
A comment that starts with "Ours" marks a difference from the paper.
"""

import math

import torch
from torch import Tensor, nn


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        # Ours: each half of the block normalises its input, and not its result.
        self.attention_norm = nn.LayerNorm(width)
        self.feed_forward_norm = nn.LayerNorm(width)
        # Each token gets a query (what it looks for), a key (what it offers) and a value (what it hands over).
        self.query_key_value = nn.Linear(width, 3 * width)
        # This mixes what the heads have gathered.
        self.merge = nn.Linear(width, width)
        # The feed-forward network, which is the same at every position.
        self.widen = nn.Linear(width, 2 * width)
        self.narrow = nn.Linear(2 * width, width)

    def forward(self, H: Tensor) -> Tensor:
        """[T, D] states → [T, D] states."""
        # Stage: self_attention
        queries, keys, values = self.query_key_value(self.attention_norm(H)).chunk(3, dim=1)  # [T, D] each
        heads = []
        for head in range(self.heads):
            Q = queries.chunk(self.heads, dim=1)[head]  # [T, d]
            K = keys.chunk(self.heads, dim=1)[head]
            V = values.chunk(self.heads, dim=1)[head]
            A = (Q @ K.T / math.sqrt(K.shape[1])).softmax(dim=1)  # [T, T]  softmax(Q Kᵀ / √d); row t is where t looks
            heads.append(A @ V)  # [T, d]
        H = H + self.merge(torch.cat(heads, dim=1))  # [T, D]  H + MultiHead(norm(H))
        return H + self.narrow(self.widen(self.feed_forward_norm(H)).relu())  # [T, D]  H + W₂ relu(W₁ norm(H))


class Transformer(nn.Module):
    def __init__(
        self, words: int, classes: int, width: int = 64, layers: int = 2, heads: int = 4, max_length: int = 256
    ) -> None:
        super().__init__()
        # One vector for each token. An unknown token has the id 0, and its vector stays zero.
        self.embedding = nn.Embedding(words, width, padding_idx=0)
        # One learned vector for each position.
        self.positions = nn.Embedding(max_length, width)
        self.blocks = nn.Sequential(*[Block(width, heads) for _ in range(layers)])
        # Each block adds to the states, so they are normalised once more at the end.
        self.norm = nn.LayerNorm(width)
        # One score for each class.
        self.output = nn.Linear(width, classes)

    def forward(self, ids: Tensor) -> Tensor:
        """[T] ids of the tokens → [classes] logits."""
        # Stage: embedding
        x = self.embedding(ids)  # [T, D]  x_t = E[token_t]

        # Stage: positions
        H = x + self.positions(torch.arange(len(ids)))  # [T, D]  h_t = x_t + P[t]

        H = self.blocks(H)  # [T, D]

        # Stage: mean
        p = self.norm(H).mean(dim=0)  # [D]  p = mean over t of H_t

        # Stage: output
        return self.output(p)  # [classes]  y = softmax(W p + b)


def toy_text() -> tuple[Tensor, int]:
    """Four tokens and a label. The token 1 stands in the first half or in the second, and that is the label."""
    ids = torch.randint(2, 6, [4])
    place = int(torch.randint(4, []))
    ids[place] = 1
    return ids, place // 2


def main() -> None:
    torch.manual_seed(0)
    training = [toy_text() for _ in range(600)]
    test = [toy_text() for _ in range(100)]
    network = Transformer(words=6, classes=2, width=16, layers=1, heads=2)
    optimizer = torch.optim.Adam(network.parameters(), lr=0.003)
    for ids, label in training:
        loss = nn.functional.cross_entropy(network(ids), torch.tensor(label))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    right = sum(int(network(ids).argmax()) == label for ids, label in test)
    print(f"It classifies {right} of {len(test)} new texts correctly.")


if __name__ == "__main__":
    main()
