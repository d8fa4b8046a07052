"""WCA-DCNN: a CNN for short texts, with a second channel that knows the parts of speech.

Zhang Xiaochuan, Sang Ruiting, Zhou Zehong and Liu Lianxi (张小川, 桑瑞婷, 周泽红, 刘连喜), Chongqing University of
Technology. We do not know the paper's title.

The idea: a word vector is the same in every text, so it cannot say what kind of text the word stands in. The paper
gives each word a number α, the share of the text's words that have its part of speech, and learns a second vector for
the pair (word, α). The filters read both channels, each with a weight β.

This is the network that the `paper` preset trains, for one text and without dropout. Run this file to train it on a
toy task. Shapes are in brackets: T counts the words, E is `embedding_size`, and F is `filters`.
A text is the ids of its words, and the part of speech of each: "noun", "verb" and so on, or None for punctuation.
A comment that starts with "Ours" marks something that the paper does not say, and that we had to decide.
"""

import math
import warnings
from collections import Counter

import torch
from torch import Tensor, nn

Z = 1.12  # In the paper, Z is the corpus's size in GB: 0.656 or 1.12. Ours: it is the same for every corpus.


class WcaDcnn(nn.Module):
    def __init__(
        self, words: int, pairs: int, classes: int, embedding_size: int = 100, filters: int = 100, regions: int = 3
    ) -> None:
        super().__init__()
        self.words = words
        self.regions = regions
        self.pair_rows: dict[tuple[int, int], int] = {}
        # The two channels. Both tables start at random here. The paper, and the `paper` preset, start them from
        # word2vec: the first from CBOW vectors, and the second from skip-gram vectors.
        self.word_embedding = nn.Embedding(words, embedding_size, padding_idx=0)
        self.pair_embedding = nn.Embedding(words + pairs, embedding_size, padding_idx=0)  # bare words, then pairs
        # Filters that read 3, 4 and 5 neighbouring words, in both channels at once.
        self.convolutions = nn.ModuleList(nn.Conv1d(2 * embedding_size, filters, h, padding="same") for h in (3, 4, 5))
        # This combines the strongest responses of all the filters.
        self.dense = nn.Linear(3 * regions * filters, filters)
        # One score for each class.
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
        beta_1 = 1 / (1 + Z)
        beta_2 = Z / (1 + Z)
        L1 = beta_1 * self.word_embedding(ids)  # [T, E]  L1 = β1 · vector(word)

        # Stage: pair_channel
        # Ours: a rare pair falls back to its word, because most pairs are too rare to learn.
        rows = [self.pair_rows.get((word, alpha), word) for word, alpha in self.pairs(ids, parts_of_speech)]
        L2 = beta_2 * self.pair_embedding(torch.tensor(rows))  # [T, E]  L2 = β2 · vector(word, α)

        # Stage: filters
        L = torch.cat([L1, L2], dim=1).T  # [2E, T]  [W1 W2] · [L1 ; L2] = W1 · L1 + W2 · L2
        # c_i = relu(W1 · L1[i:i+h] + W2 · L2[i:i+h] + b)
        responses = [W(L).relu() for W in self.convolutions]  # [F, T] for each width h

        # Stage: max
        # Ours: the regions are equal parts of the text. The paper pools by region, and gives no size.
        region = torch.arange(len(ids)) * self.regions // len(ids)  # [T]
        parts = [c * (region == r) for c in responses for r in range(self.regions)]
        strongest = torch.cat(parts).amax(dim=1)  # [3 · regions · F]  ĉ = max over i of c_i

        # Stage: dense
        v = self.dense(strongest).relu()  # [F]  v = relu(W ĉ + b)

        # Stage: output
        return self.output(v)  # [classes]  y = softmax(W v + b)


def toy_text() -> tuple[Tensor, list[str | None], int]:
    """Five words, their parts of speech, and a label, which says whether most of the words are nouns.

    Any word may be a noun or a verb, so only the second channel can know the label.
    """
    label = int(torch.randint(2, []))
    nouns = 3 if label else 1
    parts: list[str | None] = ["noun" if place < nouns else "verb" for place in torch.randperm(5)]
    return torch.randint(1, 10, [5]), parts, label


def main() -> None:
    torch.manual_seed(0)
    training = [toy_text() for _ in range(400)]
    test = [toy_text() for _ in range(100)]
    network = WcaDcnn(words=10, pairs=50, classes=2, embedding_size=16, filters=16)
    network.learn_pairs([(ids, parts) for ids, parts, _ in training])
    warnings.filterwarnings("ignore", "Using padding='same' with even kernel")  # it only makes a copy
    optimizer = torch.optim.Adam(network.parameters(), lr=0.003)
    for ids, parts, label in training:
        loss = nn.functional.cross_entropy(network(ids, parts), torch.tensor(label))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    right = sum(int(network(ids, parts).argmax()) == label for ids, parts, label in test)
    print(f"It classifies {right} of {len(test)} new texts correctly.")


if __name__ == "__main__":
    main()
