"""A plugin. Try it with: textcls train mine zh-reviews --preset quick --out my-model --plugin examples/mine.py"""

import torch
from torch import Tensor, nn

from textcls_core import Embedding, register_model


class Mine(nn.Module):
    """A weighted mean of the word vectors."""

    def __init__(self, vocabulary_size: int, classes: int, width: int = 32) -> None:
        super().__init__()
        self.embedding = Embedding(vocabulary_size, width)
        self.score = nn.Linear(width, 1)
        self.output = nn.Linear(width, classes)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self.embedding(ids)  # [texts, tokens, width]
        scores = self.score(vectors).squeeze(2)  # [texts, tokens]
        weights = scores.masked_fill(~mask, -torch.inf).softmax(dim=1)  # padding gets no weight
        text = (weights.unsqueeze(2) * vectors).sum(dim=1)  # [texts, width]
        return self.output(text), weights


register_model("mine", Mine)
