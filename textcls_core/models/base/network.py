"""The one interface that every model has."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.changes import Changes
from textcls_core.models.base.probe import Probe
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.word2vec import Algorithm

NO_DOCUMENT_VECTOR = Message("This model does not turn a text into one vector, so it has no map of the texts.")


@dataclass(frozen=True)
class Sizes:
    """What the training texts decide about a network's shape. Both counts include the unknown id."""

    words: int
    pairs: int
    classes: int
    multi_label: bool = False  # each class is a yes or no of its own

    @property
    def is_binary(self) -> bool:
        """Whether one line parts the classes."""
        return self.classes == 2 and not self.multi_label

    @property
    def terms(self) -> int:
        """The words and then the pairs, numbered in one range."""
        return self.words + self.pairs - 1


@dataclass
class Output:
    """A network's answer. All but the logits are filled in only when it is asked to explain."""

    logits_BC: Tensor
    tokens_N: Tensor | None = None  # each token's share of its text's attention, or of the max pooling
    heads_NA: Tensor | None = None
    in_sentence_N: Tensor | None = None  # each word's share of its sentence's attention
    gates_N: Tensor | None = None
    sentences_S: Tensor | None = None

    def on_cpu(self) -> "Output":
        return Output(**{name: values.detach().cpu() for name, values in vars(self).items() if values is not None})


class WordVectors(Protocol):
    """Learns a table of the given shape from the training texts, spelled as `ids`."""

    def __call__(self, ids: np.ndarray, shape: tuple[int, int], algorithm: Algorithm) -> np.ndarray: ...


@dataclass(frozen=True)
class TrainingSet:
    """What a network may learn from before gradient descent."""

    texts: Batch
    labels: np.ndarray  # [B] indices, or [B, C] of 0 and 1 if a text can have several
    seed: int
    word_vectors: WordVectors
    class_weights: np.ndarray  # [C]
    unlabelled: Batch | None = None  # for the transductive graph alone
    on_progress: ProgressCallback = silent

    def yes_or_no(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each class: whether each text has it, and how much each text counts."""
        for number, weight in enumerate(self.class_weights):
            if self.labels.ndim == 2:
                yield self.labels[:, number] > 0, np.where(self.labels[:, number], weight, 1.0)
            else:
                yield self.labels == number, self.class_weights[self.labels]


class Network(nn.Module):
    pads = True  # whether batches of texts of like length save work
    tokens_per_batch = 12_000  # when it classifies
    most_occlusions: int | None = None  # if a pass is costly: in how many groups a long text's words are deleted
    texts_to_time = 1000  # on which `prepare` is timed, to estimate a training without gradients
    bfloat16_on_cpu = False  # whether its layers are wide enough to gain by it
    ideas: tuple[str, ...] = ()  # the methods that hold a paper's ideas, for a user's subclass to override
    changes = Changes()  # only a user's variation of a paper's model has any

    def __init__(self, options: Any, sizes: Sizes) -> None:
        super().__init__()
        self.options = options
        self.sizes = sizes

    def prepare(self, training: TrainingSet) -> None:
        """Learn what takes no gradient: word vectors, a graph, or the whole of a classic model."""

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        raise NotImplementedError

    def document_vectors(self, batch: Batch) -> np.ndarray | sparse.csr_matrix:
        """[B, D] each text as one vector: what `forward` records as "document"."""
        activations: dict[str, list[Tensor]] = {}
        self(replace(batch, probe=Probe(activations=activations)))
        return activations["document"][-1].numpy()

    @property
    def attention_heads(self) -> tuple[int, int]:
        """Its layers of self-attention, and the heads in each, that a probe can switch off."""
        return 0, 0

    def attention_remark(self, total: float) -> str:
        """What a reader should know of the attention, given the total weight of the text's tokens."""
        return ""

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        """The parameters, in groups, each with its multiple of the learning rate."""
        rate = getattr(self.options, "embedding_rate", 1)
        freeze = getattr(self.options, "freeze_embedding", False)
        rates = {}
        for layer in self.modules():
            if isinstance(layer, nn.Embedding):
                rates[id(layer.weight)] = 0 if freeze and getattr(layer, "is_pretrained", False) else rate
        groups: dict[float, list[nn.Parameter]] = {1.0: []}
        for parameter in self.parameters():
            groups.setdefault(rates.get(id(parameter), 1.0), []).append(parameter)
        return [(parameters, share) for share, parameters in groups.items()]

    def count_parameters(self) -> int:
        return sum(parameter.numel() for parameter in self.parameters())

    @torch.no_grad()
    def finish(self) -> None:
        """End training. Weights are rounded to half precision, so a checkpoint of half the size loses nothing."""
        self.eval()
        for parameter in self.parameters():
            parameter.copy_(parameter.half())
            parameter.grad = None
