"""A GCN with attention (Shen et al., after TextGCN) over one graph of words and training documents."""

from textcls_core.models.base.featuriser import BigramFeaturiser
from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.families.gcn.network import GraphNetwork
from textcls_core.models.families.gcn.options import FULL, PAPER, QUICK, GraphOptions
from textcls_core.models.families.gcn.reference import Gcn
from textcls_core.models.families.gcn.stages import columns
from textcls_core.system.messages import Message

FAMILY = Family(
    Message("GCN with attention: graph convolution"),
    GraphOptions,
    GraphNetwork,
    BigramFeaturiser,
    full=FULL,
    quick=QUICK,
    as_published=PAPER,
    decisions=Message(
        "The paper's graph holds the test texts. Ours holds only training texts, and a new text joins it as one more "
        "node. Rare pairs of words get no edge."
    ),
    capabilities=("uniform attention", "gradients", "contributions", "document vector"),
    stages=columns,
    reference=Gcn,
)
_WORDS = {"unit": "word"}

MODELS = [
    ModelSpec(
        "gcn-attention",
        FAMILY,
        Message("A text joins a graph of words and documents, then attends to its own words."),
        evidence="attention",
        fixed=_WORDS,
        unused=("batch_size",),
    ),
    ModelSpec(
        "gcn",
        FAMILY,
        Message("The graph network without its attention."),
        evidence=None,
        fixed=_WORDS | {"attention": False},
        unused=("batch_size",),
    ),
]
