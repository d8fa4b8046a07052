"""CGGA (Ma et al.) and its ablations: a convolution, then a gate and a BiGRU side by side, then attention."""

from textcls_core.models.base.featuriser import BigramFeaturiser
from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.families.cgga.network import GatedNetwork
from textcls_core.models.families.cgga.options import FULL, PAPER, QUICK, GatedOptions
from textcls_core.models.families.cgga.reference import Cgga
from textcls_core.models.families.cgga.stages import columns
from textcls_core.system.messages import Message

FAMILY = Family(
    Message("CGGA: gated character networks"),
    GatedOptions,
    GatedNetwork,
    BigramFeaturiser,
    full=FULL,
    quick=QUICK,
    as_published=PAPER,
    decisions=Message(
        "In the paper, attention follows the pooling. Here the pooled vector is the query. The states are scaled to "
        "one length, and the keys come from the gate."
    ),
    capabilities=("uniform attention", "gradients", "contributions", "document vector"),
    stages=columns,
    reference=Cgga,
)
_CONVOLUTION_ALONE = {"shared_convolution": False, "gru_branch": False}
_OF_ATTENTION = ("heads", "add_mean", "equal_lengths", "local_keys")

MODELS = [
    ModelSpec(
        "cgga",
        FAMILY,
        Message("A convolution feeds a GTRU gate and a BiGRU side by side; multi-head attention sums them up."),
        evidence="attention",
        fixed={"activation": "gtru"},
    ),
    ModelSpec(
        "cgg",
        FAMILY,
        Message("CGGA without its attention."),
        evidence=None,
        fixed={"activation": "gtru", "attention": False},
        unused=_OF_ATTENTION,
    ),
    ModelSpec(
        "ccnn",
        FAMILY,
        Message("A character convolution with ReLU or a gate, then the mean over the text."),
        evidence=None,
        fixed=_CONVOLUTION_ALONE | {"attention": False},
        unused=_OF_ATTENTION,
        defaults={"activation": "relu"},
    ),
    ModelSpec(
        "ccnn-a",
        FAMILY,
        Message("The character convolution with CGGA's attention."),
        evidence="attention",
        fixed=_CONVOLUTION_ALONE,
        unused=("local_keys",),
        defaults={"activation": "relu"},
    ),
    ModelSpec(
        "bigru",
        FAMILY,
        Message("A BiGRU over the characters, then the mean over the text."),
        evidence=None,
        fixed={"shared_convolution": False, "gate_branch": False, "attention": False},
        unused=(*_OF_ATTENTION, "kernel_size", "activation"),
    ),
    ModelSpec(
        "ccnn-bigru",
        FAMILY,
        Message("The character convolution and a BiGRU side by side, each reading the embeddings."),
        evidence=None,
        fixed={"shared_convolution": False, "attention": False},
        unused=_OF_ATTENTION,
        defaults={"activation": "relu"},
    ),
]
