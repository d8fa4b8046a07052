"""WCA-DCNN's options and presets."""

from pydantic import Field

from textcls_core.models.base.options import PLAIN, REGULARISED, SHORT_RUN, SequenceOptions
from textcls_core.system.messages import Message

FULL = REGULARISED | {"embedding": "cbow", "filters": 64, "embedding_dropout": 0.1, "epochs": 6}
QUICK = {
    **PLAIN,
    **SHORT_RUN,
    "filters": 24,
    "dropout": 0.1,
    "embedding_dropout": 0,
    "pair_min_count": 100,
    "split_unknown": True,
}
PAPER = PLAIN | {
    "learning_rate": 0.006,
    "embedding_size": 100,
    "word2vec_window": 10,
    "word2vec_passes": 5,
    "word2vec_tokens": 0,
    "chinese_only": True,
    "kernel_size": 4,
    "filters": 100,
    "dropout": 0.5,
    "weight_decay": 0,
    "epochs": 30,
    "alpha_decimals": 2,
    "regions": 3,
}


class WordCnnOptions(SequenceOptions):
    kernel_size: int = Field(
        3, ge=1, le=15, description=Message("k gives three widths of convolution: k − 1, k and k + 1.")
    )
    layers: int = Field(1, ge=1, le=6, description=Message("Convolutions stacked at each width, with residuals."))
    filters: int = Field(100, ge=1, le=1024, description=Message("Filters of each width."))
    regions: int = Field(
        1,
        description=Message("Equal parts of the text that are max-pooled apart. 1: the whole text at once."),
        ge=1,
        le=16,
    )
    alpha_counts_punctuation: bool = Field(False, description=Message("Count punctuation among the words, for α."))
    adverb_list: bool = Field(
        True,
        description=Message("Tag common adverbs such as 很 from a list, where jieba's dictionary has another tag."),
    )
    alpha_decimals: int = Field(
        1, ge=0, le=3, description=Message("Decimals of α in a pair. More decimals make rarer pairs.")
    )
    pair_min_count: int = Field(
        10, ge=1, le=1000, description=Message("A pair seen fewer times falls back to its word.")
    )
    pair_vocabulary_size: int = Field(
        20_000, ge=1, le=500_000, description=Message("The most frequent pairs that are kept.")
    )
    z: float = Field(
        1.12, gt=0, le=100, description=Message("The paper's corpus size Z: the pair channel's weight over the word's.")
    )
    chinese_only: bool = Field(
        False, description=Message("On a Chinese corpus, remove punctuation, digits and Latin letters.")
    )
    # What tells the models of this family apart:
    word_channel: bool = True
    pair_channel: bool = True
    weighted: bool = True
