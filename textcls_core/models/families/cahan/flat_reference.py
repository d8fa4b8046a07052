"""The BiLSTM with attention, a baseline of the CAHAN paper. reference.py, beside this file, cites that paper.

The idea: an LSTM reads all the words in order, and knows nothing of sentences. Attention then gives each word a weight,
so that the few words which decide the label are not lost in a mean.

This is the network that the `paper` preset trains, for one text and without dropout. Run this file to train it on a
toy task. Shapes are in brackets: T counts the words, E is `embedding_size`, and D is twice `hidden_size`.
"""

import torch
from torch import Tensor, nn


class AttentionBiLstm(nn.Module):
    def __init__(self, words: int, classes: int, embedding_size: int = 100, hidden_size: int = 50) -> None:
        super().__init__()
        D = 2 * hidden_size
        # One vector for each word. An unknown word has the id 0, and its vector stays zero.
        self.embedding = nn.Embedding(words, embedding_size, padding_idx=0)
        # One LSTM reads forwards and one backwards.
        self.lstm = nn.LSTM(embedding_size, hidden_size, bidirectional=True)
        # W makes each word's key. The more a key agrees with the learned vector u, the higher the word's score.
        self.W = nn.Linear(D, D)
        self.u = nn.Linear(D, 1, bias=False)
        # One score for each class.
        self.output = nn.Linear(D, classes)

    def forward(self, ids: Tensor) -> Tensor:
        """[T] ids of the words → [classes] logits."""
        # Stage: embedding
        x = self.embedding(ids)  # [T, E]  x_t = E[word_t]

        # Stage: lstm
        h, _ = self.lstm(x)  # [T, D]  h_t = LSTM(x_t, h_(t−1))

        # Stage: attention
        e = self.u(self.W(h).tanh())  # [T, 1]  e_t = u · tanh(W h_t + b)
        v = (e.softmax(dim=0) * h).sum(dim=0)  # [D]  v = Σ_t softmax_t(e_t) h_t

        # Stage: output
        return self.output(v)  # [classes]  y = softmax(W v + b)


def toy_text() -> tuple[Tensor, int]:
    """Ten words and a label. One of the words is 1 or 2, and that decides the label."""
    ids = torch.randint(3, 20, [10])
    label = int(torch.randint(2, []))
    ids[torch.randint(10, [])] = 1 + label
    return ids, label


def main() -> None:
    torch.manual_seed(0)
    training = [toy_text() for _ in range(150)]
    test = [toy_text() for _ in range(100)]
    network = AttentionBiLstm(words=20, classes=2, embedding_size=16, hidden_size=8)
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    for ids, label in training:
        loss = nn.functional.cross_entropy(network(ids), torch.tensor(label))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    right = sum(int(network(ids).argmax()) == label for ids, label in test)
    print(f"It classifies {right} of {len(test)} new texts correctly.")


if __name__ == "__main__":
    main()
