"""The transformer's stages."""

from textcls_core.models.base.stages import EMBEDDING, MEAN, SELF_ATTENTION, Columns, ForwardPass, Stage
from textcls_core.models.families.transformer.network import TransformerNetwork
from textcls_core.system.messages import Message

POSITIONS = Stage(
    "positions",
    Message("Positions"),
    r"h_t = x_t + P[t]",
    Message("Attention alone cannot tell one order of the words from another, so each place adds a vector of its own."),
)


def columns(trace: ForwardPass) -> Columns:
    network: TransformerNetwork = trace.network
    stages = [EMBEDDING.showing([network.embedding], trace.words, trace.last("embedding"))]
    if network.positions:
        stages.append(POSITIONS.showing([network.positions], trace.words, trace.last("positions")))
    stages += [
        SELF_ATTENTION.showing(
            [network.blocks, network.norm], trace.words, trace.last("states"), trace.self_attention()
        ),
        MEAN.showing([], ["p"], trace.last("document")),
        trace.prediction(network.output),
    ]
    return [[stage] for stage in stages]
