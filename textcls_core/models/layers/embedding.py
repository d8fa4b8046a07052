"""The table of token vectors."""

import numpy as np
import torch
from torch import nn

from textcls_core.models.base.network import TrainingSet
from textcls_core.models.base.options import Start
from textcls_core.models.layers.bags import Bags
from textcls_core.text.vocabulary import UNKNOWN
from textcls_core.text.word2vec import DEVIATION


class Embedding(nn.Embedding):
    """A table of token vectors. Use it in a model of your own in place of `torch.nn.Embedding`.

    The model then gets what the built-in ones get: vectors that start from word2vec or from a file, and integrated
    gradients. The id 0, which stands for padding and for an unknown token, has the zero vector.

    Args:
        rows: The number of tokens, which is the `vocabulary_size` that your class is given.
        width: The numbers in each vector.
        deviation: The standard deviation of a random start.

    >>> vectors = Embedding(100, 8)(torch.tensor([[5, 7, 0]]))
    >>> vectors.shape
    torch.Size([1, 3, 8])
    """

    def __init__(self, rows: int, width: int, deviation: float = DEVIATION) -> None:
        super().__init__(rows, width, padding_idx=UNKNOWN)
        self.weight.data.mul_(deviation)
        self.is_pretrained = False

    def start_from(self, training: TrainingSet, ids_N: np.ndarray, start: Start, label_start: float = 0) -> None:
        """With `label_start`, each token also starts in the directions of the labels that it is found with."""
        shape = (self.num_embeddings, self.embedding_dim)
        if start != "random":
            self.weight.data.copy_(torch.from_numpy(training.word_vectors(ids_N, shape, start)))
            self.is_pretrained = True
        if label_start:
            texts = training.texts
            classes = len(training.class_weights)
            ratios_VC = Bags.of(texts.text, ids_N, (len(texts), shape[0])).label_ratios(training.labels, classes)
            directions_CE = nn.init.orthogonal_(torch.empty(classes, shape[1], device="cpu"))
            self.weight.data += label_start * (torch.from_numpy(ratios_VC).float() @ directions_CE).to(
                self.weight.device
            )
