"""The options and presets of HAN, CAHAN and the flat LSTMs, with the paper's removal of stop words."""

from typing import Literal

from pydantic import Field

from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.base.options import SHORT_RUN, SequenceOptions
from textcls_core.system.messages import Message
from textcls_core.text.word_classes import is_stop_word

QUICK = SHORT_RUN | {"hidden_size": 24, "learning_rate": 0.009, "label_start": 6, "split_unknown": True}
PAPER = {
    "embedding_size": 100,
    "hidden_size": 50,
    "min_count": 5,
    "remove_stop_words": True,
    "batch_size": 64,
    "optimizer": "sgd",
    "dropout": 0.5,
    "learning_rate": 0.3,
    "weight_decay": 0,  # ours: the rates of full are meant for AdamW
}


class RecurrentOptions(SequenceOptions):
    layers: int = Field(1, ge=1, le=4, description=Message("Recurrent layers over the words."))
    hidden_size: int = Field(50, ge=2, le=512, description=Message("Width of the recurrent state, in each direction."))
    remove_stop_words: bool = Field(
        False, description=Message('Skip very common words, as the paper does. "Not" is one.')
    )


class HierarchicalOptions(RecurrentOptions):
    gate: bool = Field(True, description=Message("Let a gate λ weigh each word against the context."))
    centroid: bool = Field(
        False, description=Message("Use the mean of the earlier sentences as the context, not their sum.")
    )
    # What tells the models of this family apart:
    context: Literal["none", "sum", "rnn"] = "sum"


class FlatLstmOptions(RecurrentOptions):
    # What tells the models of this family apart:
    both_ways: bool = False
    attention: bool = False


class StopWordFeaturiser(Featuriser):
    def skips(self, word: str) -> bool:
        return self.options.remove_stop_words and is_stop_word(word)
