"""WCA-DCNN as the `paper` preset trains it. It reads one text of T words, and leaves out dropout.

A text is the ids of its words, and the part of speech of each: "noun", "verb" and so on, or None for punctuation.
A comment that starts with "Ours" marks something that the paper does not say, and that we had to decide.
"""

import math
from collections import Counter

import torch
from torch import Tensor, nn

Z = 1.12  # the paper's measure of the size of its corpus


class WcaDcnn(nn.Module):
    def __init__(
        self, words: int, pairs: int, classes: int, embedding_size: int = 100, filters: int = 100, regions: int = 3
    ) -> None:
        super().__init__()
        self.words, self.regions = words, regions
        self.pair_rows: dict[tuple[int, int], int] = {}
        self.word_embedding = nn.Embedding(words, embedding_size, padding_idx=0)
        self.pair_embedding = nn.Embedding(words + pairs, embedding_size, padding_idx=0)  # bare words, then pairs
        self.convolutions = nn.ModuleList(nn.Conv1d(2 * embedding_size, filters, h, padding="same") for h in (3, 4, 5))
        self.dense = nn.Linear(3 * regions * filters, filters)
        self.output = nn.Linear(filters, classes)

    # Stage: pair_channel
    def pairs(self, ids: Tensor, parts_of_speech: list[str | None]) -> list[tuple[int, int]]:
        """The paper's idea: each word with α, the share of the text's words that have its part of speech."""
        counts = Counter(part for part in parts_of_speech if part)  # Ours: punctuation is no word, so its α is 0.
        alphas = [counts[part] / counts.total() if part else 0 for part in parts_of_speech]
        percentages = [math.floor(100 * alpha + 0.5) for alpha in alphas]  # Ours: α is rounded, so that pairs recur.
        return list(zip(ids.tolist(), percentages, strict=True))

    def learn_pairs(self, texts: list[tuple[Tensor, list[str | None]]], min_count: int = 10) -> None:
        """Before training: give a vector to each of the most frequent pairs of the training texts."""
        counts = Counter(pair for text in texts for pair in self.pairs(*text) if pair[0] != 0)
        room = self.pair_embedding.num_embeddings - self.words
        frequent = sorted(pair for pair, count in counts.most_common(room) if count >= min_count)
        self.pair_rows = {pair: self.words + number for number, pair in enumerate(frequent)}

    def forward(self, ids: Tensor, parts_of_speech: list[str | None]) -> Tensor:
        """[T] ids of the words, and their parts of speech → [classes] logits."""
        # Stage: word_channel
        # Ours: our copy of the paper lacks the formula for β. These two weights have the ratio Z, and add up to 1.
        beta_1, beta_2 = 1 / (1 + Z), Z / (1 + Z)
        L1 = beta_1 * self.word_embedding(ids)  # L1 = β1 · CBOW(word)

        # Stage: pair_channel
        # Ours: a rare pair falls back to its word, because most pairs are too rare to learn.
        rows = [self.pair_rows.get((word, alpha), word) for word, alpha in self.pairs(ids, parts_of_speech)]
        L2 = beta_2 * self.pair_embedding(torch.tensor(rows))  # L2 = β2 · SkipGram(word, α)

        # Stage: filters
        L = torch.cat([L1, L2], dim=1).T  # [W1 W2] · [L1 ; L2] = W1 · L1 + W2 · L2
        responses = [W(L).relu() for W in self.convolutions]  # c_i = relu(W1 · L1[i:i+h] + W2 · L2[i:i+h] + b)

        # Stage: max
        # Ours: the regions are equal parts of the text. The paper pools by region, and gives no size.
        region = torch.arange(len(ids)) * self.regions // len(ids)
        parts = [c * (region == r) for c in responses for r in range(self.regions)]
        strongest = torch.cat(parts).amax(dim=1)  # ĉ = max over i of c_i, for each filter and region

        # Stage: dense
        v = self.dense(strongest).relu()  # v = relu(W ĉ + b)

        # Stage: output
        return self.output(v)  # y = softmax(W v + b)
