"""The stages of the models on a backbone. Their parameters are those that were learned here, not the backbone's."""

from collections import Counter
from dataclasses import replace

import numpy as np

from textcls_core.models.backbones.encoder import Encoder, layer_of
from textcls_core.models.backbones.word_pieces import Pieces
from textcls_core.models.base import wiring
from textcls_core.models.base.stages import MEAN, Columns, ForwardPass, Stage, stage_code
from textcls_core.models.families.classic.stages import TF_IDF, term_names, term_wiring
from textcls_core.models.families.pretrained.frozen import FrozenEncoder
from textcls_core.models.families.pretrained.network import TunedEncoder
from textcls_core.models.layers.bags import ngram_bags
from textcls_core.system.messages import Message

PIECES = Stage(
    "pieces",
    Message("Word pieces"),
    r"x_t = E[\text{piece}_t]",
    Message(
        "The backbone has its own vocabulary, and cuts a rare word into pieces that it knows. It adds marks of its "
        "own, such as [CLS] and [SEP]. A frozen E5 backbone also gets the prefix “query:”, as it did in pretraining. "
        "Only what was learned here is counted as parameters."
    ),
)
CENTRED = Stage(
    "centred",
    Message("Centring"),
    r"v = \frac{p - \mu}{\lVert p - \mu \rVert}",
    Message(
        "A pretrained encoder's vectors all point much the same way. Taking away the mean μ of the training texts "
        "leaves what is particular to this one."
    ),
)


def _piece_wiring(pieces: Pieces, tokens: int) -> wiring.Wiring:
    """A token's pieces share its height. [CLS] and any prefix stand above the text, and [SEP] below it."""
    owners = pieces.owners.tolil().rows  # each piece's tokens
    spans = np.array([(own[0], own[-1]) if own else (0, -1) for own in owners])
    places = np.tile([tokens, tokens + 1.0], (len(owners), 1))
    above = next((piece for piece, own in enumerate(owners) if own), 1)
    places[:above] = np.arange(-above, 0)[:, None] + [0, 1]
    for first in {own[0] for own in owners if own}:
        siblings = np.flatnonzero((spans[:, 0] == first) & (spans[:, 1] >= first))
        edges = np.linspace(first, spans[siblings, 1].max() + 1, len(siblings) + 1)
        places[siblings] = np.column_stack([edges[:-1], edges[1:]])
    return wiring.Wiring(places, spans=spans)


def piece_stages(trace: ForwardPass) -> list[Stage]:
    """The word pieces, and the states that each layer makes of them."""
    pieces = trace.network.pieces(trace.batch)
    names = pieces.names(0)
    of_pieces = _piece_wiring(pieces, len(trace.words))
    return [
        PIECES.showing([], names, trace.state("pieces"), of_pieces),
        *trace.attention_layers(names, of_pieces.places),
    ]


def _encoder_stages(trace: ForwardPass) -> list[Stage]:
    stages = [*piece_stages(trace), MEAN.showing([], ["p"], trace.state("mean"))]
    return [replace(stage, code=stage_code(Encoder, stage.kind)) for stage in stages]


def tuned_columns(trace: ForwardPass) -> Columns:
    network: TunedEncoder = trace.network
    learned: Counter[int | None] = Counter()  # by layer. What is in no numbered layer is counted with the pieces
    for name, weight in network.encoder.learned().items():
        learned[layer_of(name)] += weight.numel()
    *stages, mean = _encoder_stages(trace)
    counted = [replace(stage, parameters=learned[stage.layer]) for stage in stages]
    return [[stage] for stage in (*counted, mean, trace.prediction(network.output))]


def frozen_columns(trace: ForwardPass) -> Columns:
    network: FrozenEncoder = trace.network
    features = [CENTRED.showing([], ["v"], trace.state("document"))]
    bags = ngram_bags(trace.batch, network.sizes)
    if len(bags.term):
        values_M1 = bags.tf_idf(trace.batch, network.idf)[:, None]
        terms = replace(TF_IDF, detail="").showing([], term_names(trace, bags), values_M1, term_wiring(trace, bags))
        features.append(terms.holding(trace.state("tf_idf")))
    return [*([stage] for stage in _encoder_stages(trace)), features, [trace.prediction(network)]]
