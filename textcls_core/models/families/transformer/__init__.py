"""A small transformer encoder (Vaswani et al., 2017), trained from scratch, and its stages."""

from dataclasses import replace

from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.base.stages import EMBEDDING, MEAN, Columns, ForwardPass, Stage, stage_code
from textcls_core.models.families.transformer.network import FULL, QUICK, TransformerNetwork, TransformerOptions
from textcls_core.models.families.transformer.reference import Block, Transformer
from textcls_core.system.messages import Message

POSITIONS = Stage(
    "positions",
    Message("Positions"),
    r"h_t = x_t + P[t]",
    Message("Attention alone cannot tell one order of the words from another, so each place adds a vector of its own."),
)


def columns(trace: ForwardPass) -> Columns:
    network: TransformerNetwork = trace.network
    stages = [EMBEDDING.showing([network.embedding], trace.words, trace.state("embedding"))]
    if network.positions:
        stages.append(POSITIONS.showing([network.positions], trace.words, trace.state("positions")))
    for stage, block in zip(trace.attention_layers(trace.words), network.blocks, strict=True):
        parameters = sum(weight.numel() for weight in block.parameters())
        stages.append(replace(stage, parameters=parameters, code=stage_code(Block, stage.kind)))
    stages += [MEAN.showing([network.norm], ["p"], trace.state("document")), trace.prediction(network.output)]
    return [[stage] for stage in stages]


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
