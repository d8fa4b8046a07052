"""CGGA: a convolution, then a gate and a GRU side by side, then attention.

Ma Jianhong, Liu Yapei, Liu Yandong, Tao Yongcai, Shi Lei and Wei Lin. CGGA：一种CNN与并行门控机制混合的文本分类模型.

The idea: a convolution turns characters into short phrases, but not every phrase matters. So two gated layers read the
phrases in parallel. One, the GTRU, decides from the nearby characters how much of each feature passes. The other, a
BiGRU, carries information along the whole text. Attention then picks the positions that decide the label.

This is the network that the `paper` preset trains, for one text and without dropout. Run this file to train it on a
toy task. Shapes are in brackets: T counts the characters, E is `embedding_size`, and D is `hidden_size`.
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
        # One vector for each character. An unknown character has the id 0, and its vector stays zero.
        self.embedding = nn.Embedding(characters, embedding_size, padding_idx=0)
        # D filters, each of which reads `kernel_size` neighbouring characters.
        self.convolution = nn.Conv1d(embedding_size, D, kernel_size, padding="same")
        # The gate is two more convolutions. W proposes a signal, and V decides how much of it passes.
        self.W = nn.Conv1d(D, D, kernel_size, padding="same")
        self.V = nn.Conv1d(D, D, kernel_size, padding="same")
        # One GRU reads forwards and one backwards. Each gives half of the D numbers.
        self.gru = nn.GRU(D, D // 2, batch_first=True, bidirectional=True)
        # Attention compares a query (what it looks for) with a key at each position, and gathers the values.
        self.query = nn.Linear(2 * D, D)
        self.key = nn.Linear(D, D, bias=False)
        self.value = nn.Linear(2 * D, D, bias=False)
        # This mixes what the heads have gathered into one vector.
        self.merge = nn.Linear(D, 2 * D)
        # One score for each class.
        self.output = nn.Linear(2 * D, classes)

    def forward(self, ids: Tensor) -> Tensor:
        """[T] ids of the characters → [classes] logits."""
        # Stage: embedding
        x = self.embedding(ids)  # [T, E]  x_t = E[token_t]

        # Stage: convolution
        F = self.convolution(x.T).T  # [T, D]  F_t = W · [the kernel_size vectors around x_t] + b

        # Stage: gate
        signal = self.W(F.T).T  # [T, D]
        gate = self.V(F.T).T  # [T, D]
        G = signal.relu() * gate.tanh()  # GTRU(F) = relu(F*W + b) ⊙ tanh(F*V + c)

        # Stage: bigru
        R, _ = self.gru(F)  # [T, D]  R_t = [ forward GRU ; backward GRU ]

        # Stage: mean
        H = torch.cat([G, R], dim=1)  # [T, 2D]  the gate's and the BiGRU's states, side by side
        p = H.mean(dim=0)  # [2D]  p = mean over t of H_t

        # Stage: heads
        # Ours: every state gets the same length. Otherwise a long state counts more, wherever the heads look.
        H = nn.functional.rms_norm(H, [H.shape[1]], eps=1e-4)
        # Ours: p is the query. The paper attends after pooling, but attention over one vector has nothing to choose.
        queries = self.query(p).chunk(self.heads)  # [D / heads] for each head
        # Ours: the keys come from the first half of H, because the BiGRU carries a word to other positions.
        keys = self.key(H[:, : G.shape[1]]).chunk(self.heads, dim=1)  # [T, D / heads] for each head
        values = self.value(H).chunk(self.heads, dim=1)
        heads = []
        for q, K, V in zip(queries, keys, values, strict=True):
            alpha = (K @ q / math.sqrt(len(q))).softmax(dim=0)  # [T]  α_t = softmax_t(q · k_t / √d)
            heads.append(alpha @ V)  # Σ_t α_t v_t
        v = self.merge(torch.cat(heads))  # [2D]  v = MultiHead(p, H, H)

        # Stage: output
        return self.output(v)  # [classes]  y = softmax(W v + b)


def toy_text() -> tuple[Tensor, int]:
    """Ten characters and a label. Every text has the characters 1 and 2 side by side, and their order is the label."""
    ids = torch.randint(3, 20, [10])
    label = int(torch.randint(2, []))
    place = int(torch.randint(9, []))
    ids[place : place + 2] = torch.tensor([1, 2] if label else [2, 1])
    return ids, label


def main() -> None:
    torch.manual_seed(0)
    training = [toy_text() for _ in range(250)]
    test = [toy_text() for _ in range(100)]
    network = Cgga(characters=20, classes=2, embedding_size=16, hidden_size=16, kernel_size=3)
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
