"""The BiLSTM with attention, as the `paper` preset trains it. It reads one text of T words, and leaves out dropout."""

from torch import Tensor, nn


class AttentionBiLstm(nn.Module):
    def __init__(self, words: int, classes: int, embedding_size: int = 100, hidden_size: int = 50) -> None:
        super().__init__()
        D = 2 * hidden_size
        self.embedding = nn.Embedding(words, embedding_size, padding_idx=0)
        self.lstm = nn.LSTM(embedding_size, hidden_size, bidirectional=True)
        self.W, self.u = nn.Linear(D, D), nn.Linear(D, 1, bias=False)
        self.output = nn.Linear(D, classes)

    def forward(self, ids: Tensor) -> Tensor:
        """[T] ids of the words → [classes] logits."""
        # Stage: embedding
        x = self.embedding(ids)  # x_t = E[word_t]

        # Stage: lstm
        h, _ = self.lstm(x)  # h_t = LSTM(x_t, h_(t−1))

        # Stage: attention
        e = self.u(self.W(h).tanh())  # e_t = u · tanh(W h_t + b)
        v = (e.softmax(dim=0) * h).sum(dim=0)  # v = Σ_t softmax_t(e_t) h_t

        # Stage: output
        return self.output(v)  # y = softmax(W v + b)
