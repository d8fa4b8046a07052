"""HAN (Yang et al.), CAHAN (Ren et al., after Remy et al.), and the flat LSTMs that the paper compares them with."""

from dataclasses import replace

from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.families.cahan.flat import FlatLstm
from textcls_core.models.families.cahan.flat_reference import AttentionBiLstm
from textcls_core.models.families.cahan.network import HierarchicalNetwork
from textcls_core.models.families.cahan.options import (
    PAPER,
    QUICK,
    FlatLstmOptions,
    HierarchicalOptions,
    StopWordFeaturiser,
)
from textcls_core.models.families.cahan.reference import Cahan
from textcls_core.models.families.cahan.stages import columns, flat_columns
from textcls_core.system.messages import Message

HIERARCHICAL = Family(
    Message("CAHAN: hierarchical attention"),
    HierarchicalOptions,
    HierarchicalNetwork,
    StopWordFeaturiser,
    quick=QUICK,
    as_published=PAPER,
    decisions=Message("Our word2vec reads only the training texts, and a sentence is broken after 60 tokens."),
    capabilities=("uniform attention", "sentences", "gradients", "contributions", "document vector"),
    stages=columns,
    reference=Cahan,
)
FLAT = replace(
    HIERARCHICAL,
    options=FlatLstmOptions,
    network=FlatLstm,
    quick=QUICK | {"learning_rate": 0.012, "embedding_rate": 0.2},  # or it learns rare words by heart
    capabilities=("uniform attention", "gradients", "contributions", "document vector"),
    stages=flat_columns,
    reference=AttentionBiLstm,
)
_WORDS = {"unit": "word"}

MODELS = [
    ModelSpec(
        "cahan-sum",
        HIERARCHICAL,
        Message("HAN whose word attention also sees the sum of the sentences read so far."),
        evidence="attention",
        fixed=_WORDS,
    ),
    ModelSpec(
        "cahan-rnn",
        HIERARCHICAL,
        Message("HAN whose word attention also sees the sentence GRU's memory of what came before."),
        evidence="attention",
        fixed=_WORDS | {"context": "rnn"},
        unused=("centroid",),
    ),
    ModelSpec(
        "han",
        HIERARCHICAL,
        Message("Attention picks the words of each sentence, and then the sentences of the text."),
        evidence="attention",
        fixed=_WORDS | {"context": "none", "gate": False},
        unused=("centroid",),
    ),
    ModelSpec(
        "lstm", FLAT, Message("An LSTM over the words, then the mean of its states."), evidence=None, fixed=_WORDS
    ),
    ModelSpec(
        "att-lstm",
        FLAT,
        Message("An LSTM over the words, with attention over its states."),
        evidence="attention",
        fixed=_WORDS | {"attention": True},
    ),
    ModelSpec(
        "att-bilstm",
        FLAT,
        Message("An LSTM in both directions, with attention over its states."),
        evidence="attention",
        fixed=_WORDS | {"attention": True, "both_ways": True},
    ),
]
