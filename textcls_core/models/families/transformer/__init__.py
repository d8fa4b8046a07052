"""A small transformer encoder (Vaswani et al., 2017), trained from scratch."""

from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.families.transformer.network import FULL, QUICK, TransformerNetwork, TransformerOptions
from textcls_core.models.families.transformer.reference import Transformer
from textcls_core.models.families.transformer.stages import columns
from textcls_core.system.messages import Message

FAMILY = Family(
    Message("Transformers"),
    TransformerOptions,
    TransformerNetwork,
    full=FULL,
    quick=QUICK,
    capabilities=("uniform attention", "gradients", "contributions", "document vector"),
    stages=columns,
    reference=Transformer,
)

MODELS = [
    ModelSpec(
        "transformer",
        FAMILY,
        Message("A small transformer trained from scratch: every token attends to every other. It needs no download."),
        evidence="attention",
    ),
]
