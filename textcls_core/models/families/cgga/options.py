"""CGGA's options and presets."""

from typing import Literal, Self

from pydantic import Field, model_validator

from textcls_core.models.base.options import PLAIN, REGULARISED, SHORT_RUN, UNIT_HELP, SequenceOptions
from textcls_core.system.messages import Message
from textcls_core.text.tokens import Unit

Activation = Literal["relu", "glu", "gtu", "gtru"]
BIGRAM_WIDTH = 32
BIGRAM_DROPOUT = 0.3
NORM_EPSILON = 1e-4

FULL = REGULARISED | {"hidden_size": 96}
QUICK = {
    **PLAIN,
    **SHORT_RUN,
    "hidden_size": 32,
    "bigrams": 30_000,
    "train_tokens": 1_200_000,
    "passage_length": 48,
    "embedding": "cbow",
}
PAPER = PLAIN | {
    "learning_rate": 0.004,
    "unit": "char",
    "vocabulary_size": 5000,
    "max_length": 700,
    "kernel_size": 6,
    "bigrams": 0,
}


class GatedOptions(SequenceOptions):
    unit: Unit = Field("auto", description=UNIT_HELP)
    kernel_size: int = Field(3, ge=1, le=15, description=Message("Tokens that each convolution sees at once."))
    layers: int = Field(
        1, ge=1, le=6, description=Message("Convolutions stacked, with residuals; in bigru, BiGRU layers.")
    )
    hidden_size: int = Field(
        128, ge=4, le=1024, description=Message("Filters of each convolution, and width of the BiGRU.")
    )
    heads: int = Field(4, ge=1, le=32, description=Message("Attention heads. They must divide the hidden size."))
    activation: Activation = Field(
        "gtru", description=Message("What follows the convolution: ReLU, or one of three gates.")
    )
    bigrams: int = Field(
        20_000,
        ge=0,
        le=500_000,
        description=Message("Frequent token pairs that get a vector too. Not in the paper; 0: none."),
    )
    add_mean: bool = Field(
        False, description=Message("Add the mean to what the heads gather. The answer can then ignore the attention.")
    )
    equal_lengths: bool = Field(
        True,
        description=Message("Give the heads states of equal length, so that only attention makes a token count more."),
    )
    local_keys: bool = Field(
        True,
        description=Message(
            "The heads choose by the gate's states alone. The BiGRU's carry a word to other positions."
        ),
    )
    # What tells the models of this family apart:
    shared_convolution: bool = True
    gate_branch: bool = True
    gru_branch: bool = True
    attention: bool = True

    @model_validator(mode="after")
    def _heads_divide(self) -> Self:
        if self.attention and self.hidden_size % self.heads:
            raise ValueError(
                Message(
                    "hidden_size {size} must be a multiple of heads {heads}", size=self.hidden_size, heads=self.heads
                )
            )
        return self

    def depths(self) -> tuple[int, int, int]:
        """How many convolutions, gates and BiGRUs there are. `layers` goes to the first kind that the model has."""
        convolutions = self.layers if self.shared_convolution else 0
        gates = (1 if convolutions else self.layers) if self.gate_branch else 0
        grus = (1 if gates else self.layers) if self.gru_branch else 0
        return convolutions, gates, grus
