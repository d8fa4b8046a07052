"""WCA-DCNN (Zhang et al.) and its ablations: a CNN over words, and over words paired with their class's share α."""

from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.families.wca_dcnn.featuriser import WordClassFeaturiser
from textcls_core.models.families.wca_dcnn.network import WordCnn
from textcls_core.models.families.wca_dcnn.options import FULL, PAPER, QUICK, WordCnnOptions
from textcls_core.models.families.wca_dcnn.reference import WcaDcnn
from textcls_core.models.families.wca_dcnn.stages import columns
from textcls_core.system.messages import Message

FAMILY = Family(
    Message("WCA-DCNN: word CNNs with part-of-speech weights"),
    WordCnnOptions,
    WordCnn,
    WordClassFeaturiser,
    full=FULL,
    quick=QUICK,
    as_published=PAPER,
    decisions=Message(
        "We chose the formula for β and the pooling regions. A word's part of speech comes from a dictionary, and a "
        "rare pair falls back to its word."
    ),
    capabilities=("gradients", "contributions", "document vector"),
    stages=columns,
    reference=WcaDcnn,
)
_WORDS = {"unit": "word"}
_PAIR_OPTIONS = ("alpha_decimals", "alpha_counts_punctuation", "adverb_list", "pair_min_count", "pair_vocabulary_size")

MODELS = [
    ModelSpec(
        "wca-dcnn",
        FAMILY,
        Message("A CNN over two weighted channels: words, and words with their part of speech's share."),
        evidence="max-pooling",
        fixed=_WORDS | {"embedding": "cbow"},
    ),
    ModelSpec(
        "wc-dcnn",
        FAMILY,
        Message("WCA-DCNN without the channel weights β."),
        evidence="max-pooling",
        fixed=_WORDS | {"embedding": "cbow", "weighted": False},
        unused=("z",),
    ),
    ModelSpec(
        "wc-cnn",
        FAMILY,
        Message("The part-of-speech channel of WCA-DCNN alone."),
        evidence="max-pooling",
        fixed=_WORDS | {"embedding": "skipgram", "weighted": False, "word_channel": False},
        unused=("z", "word2vec_file"),
    ),
    ModelSpec(
        "textcnn",
        FAMILY,
        Message("The classic CNN: one channel of words or characters, three widths, max pooling."),
        evidence="max-pooling",
        fixed={"weighted": False, "pair_channel": False},
        unused=("z", *_PAIR_OPTIONS),
        defaults={"embedding": "skipgram"},
    ),
]
