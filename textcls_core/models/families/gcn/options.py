"""The GCN's options and presets."""

import math

from pydantic import Field

from textcls_core.models.base.options import SAMPLE, GradientOptions
from textcls_core.system.messages import Message

FULL = {"max_length": 1000, "learning_rate": 0.01, "epochs": 10, "dropout": 0.5, "embedding_dropout": 0.5}
QUICK = SAMPLE | {"train_tokens": 700_000, "hidden_size": 32, "epochs": 6, "bigrams": 10_000, "learning_rate": 0.02}
PAPER = {
    "layers": 3,
    "kernel_size": 10,
    "sum_depths": False,
    "bigrams": 0,
    "scale_by_labels": False,
    # Ours. From a random start, hardly any signal reaches the last hop.
    "hop_start": 4,
    "learning_rate": 0.02,
    "token_dropout": 0.4,
    "dropout": 0.3,
}


class GraphOptions(GradientOptions):
    kernel_size: int = Field(
        10, ge=2, le=30, description=Message("The sliding window H in which words count as neighbours.")
    )
    layers: int = Field(2, ge=0, le=6, description=Message("Hops K through the graph. 0: the graph is not used."))
    sum_depths: bool = Field(
        True,
        description=Message(
            "Sum a text's states at all depths. It scores better, but lets the answer go round the graph."
        ),
    )
    bigrams: int = Field(
        30_000,
        description=Message("Frequent word pairs that get a node too. Not in the paper; 0: none."),
        ge=0,
        le=500_000,
    )
    scale_by_labels: bool = Field(
        True, description=Message("Words that are spread unevenly over the labels learn faster. Not in the paper.")
    )
    hop_start: float = Field(
        0,
        ge=0,
        le=100,
        description=Message(
            "Each hop starts by passing on what it hears, times this, and learns slowly. 0: at random."
        ),
    )
    hidden_size: int = Field(64, ge=2, le=512, description=Message("Width of each node's state."))
    min_windows: int = Field(
        30, ge=1, le=10_000, description=Message("Two words that share fewer windows get no edge.")
    )
    steps_per_epoch: int = Field(
        8, ge=1, le=1000, description=Message("Batches in an epoch. Each runs the whole graph.")
    )
    transductive: bool = Field(
        False,
        description=Message("The published setting: validation and test texts join the graph, without their labels."),
    )
    # What tells the models of this family apart:
    attention: bool = True

    def texts_per_step(self, texts: int) -> int:
        return math.ceil(texts / self.steps_per_epoch)
