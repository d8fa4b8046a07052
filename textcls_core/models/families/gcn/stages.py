"""The GCN's stages, and the closer look at a text's place in the graph."""

import copy
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import torch

from textcls_core.models.base import wiring
from textcls_core.models.base.stages import Columns, ForwardPass, Idea, Stage
from textcls_core.models.families.gcn.network import GraphNetwork
from textcls_core.system.devices import running_on
from textcls_core.system.messages import Message
from textcls_core.text.vocabulary import UNKNOWN

if TYPE_CHECKING:
    import pandas as pd

GRAPH_WORDS = 8
GRAPH_NEIGHBOURS = 3

WORDS = Stage(
    "words",
    Message("Word nodes"),
    r"H_0[w] = E[w]",
    Message("Each known word is a node of the graph, and starts with a learned vector. Their order is not used."),
)
NODE = Stage(
    "node",
    Message("The text's node"),
    r"h_0 = \sum_w a_w H_0[w], \quad a_w = \text{TF-IDF}",
    Message(
        "The text joins the graph as a node with an edge to each of its known words. Those words have edges to the "
        "words that they often appear beside."
    ),
    detail="node",
    methods=("word_edges", "document_edges"),
)
HOPS = Stage(
    "hops",
    Message("Graph convolution"),
    r"h_{l+1} = \mathrm{relu}\Big(\big(\textstyle\sum_w \frac{a_w}{\sqrt{\delta D_w}} H_l[w] + "
    r"\frac{h_l}{\delta}\big) W_l\Big)",
    Message(
        "In the first hop, the text's node gathers its words' own vectors. Nothing of their neighbours reaches it yet."
    ),
    detail="paths",
    methods=("hop",),
)
LATER_HOP = replace(
    HOPS,
    purpose=Message(
        "The text's node gathers its words' states again. By now each word has gathered from its own neighbours."
    ),
)
NODE_ATTENTION = Stage(
    "node_attention",
    Message("Attention"),
    r"v = h + W_v \sum_n \mathrm{softmax}_n\!\left(q \cdot k_n / \sqrt{d}\right) H[n]",
    Message("The node weighs its own words and itself. The weighted average is added to its state."),
    detail="attention",
)


def columns(trace: ForwardPass) -> Columns:
    network: GraphNetwork = trace.network
    batch = trace.batch
    node, *hops = trace.recorded["node"]
    bags = network.bags(batch)
    ids_N = batch.tensor(batch.words)
    known_N1 = batch.tensor(batch.known)[:, None]
    weights_N = bags.per_token(batch, network.text_edges(bags, batch, network.idf)).cpu().numpy()
    edges = wiring.pooling(weights_N / (weights_N.sum() or 1))
    words = WORDS.showing([network.embedding], trace.words, network.embedding.weight.detach()[ids_N] * known_N1)
    found = [
        [replace(words, idea=_neighbours(trace)).holding(*trace.recorded.get("presence", []))],
        [NODE.showing([], ["h0"], node, wiring.Wiring(weights=edges))],
    ]
    for depth, (state, W) in enumerate(zip(hops, network.W, strict=True), start=1):
        stage = HOPS if depth == 1 else LATER_HOP
        title = Message("Hop {number}", number=depth) if len(hops) > 1 else stage.title
        found.append([stage.numbered(depth, title).showing([W], [f"h{depth}"], state)])
    if trace.output.tokens_N is not None:
        layers = [network.query, network.key, network.value]
        attention = wiring.attending(trace.output.tokens_N.numpy()[:, None], (WORDS.name,))
        found.append([NODE_ATTENTION.showing(layers, ["v"], trace.state("document"), attention)])
    return [*found, [replace(trace.prediction(network.output), detail="paths")]]


@torch.no_grad()
def without_neighbours(network: GraphNetwork) -> GraphNetwork:
    """A copy in which each word has heard only itself at every hop. The network itself is not changed."""
    states = [network.word_inputs()]
    for W in network.W:
        states.append(network.hop(states[-1] / network.degree.unsqueeze(1), W))
    alone = copy.copy(network)
    alone._buffers = {**network._buffers, "word_states": torch.stack(states)[1:]}
    return alone


@torch.no_grad()
def _neighbours(trace: ForwardPass) -> Idea:
    """Each word's strongest neighbours, and what they do to the answer, which is found by cutting their edges."""
    network = trace.network
    vocabulary = trace.featuriser.vocabulary.words
    nearest = network.neighbours[trace.batch.tensor(trace.batch.words), :GRAPH_NEIGHBOURS].tolist()
    names_N = [[vocabulary[word - 1] for word in words if 0 < word <= len(vocabulary)] for words in nearest]

    def about(token: int) -> str:
        if not names_N[token]:
            return Message("“{word}” has no edge to another word.", word=trace.words[token])
        return Message(
            "In the training texts, “{word}” stands unusually often near: {names}.",
            word=trace.words[token],
            names=", ".join(names_N[token]),
        )

    cut = trace.log_odds(without_neighbours(network)(trace.batch).logits_BC)
    sentence = Message(
        "A word's neighbours are other words and training texts. Cutting the edges to them would change the answer's "
        "log-odds by {change:+.2f}.",
        change=cut - trace.log_odds(trace.output.logits_BC),
    )
    return Idea(Message("Strongest neighbours"), sentence, about, names_N=names_N)


def paths(trace: ForwardPass, label: int, rival: int) -> dict[str, float]:
    """What each path adds to the label's logit over the rival's. The last layer is linear, so the parts add up."""
    network: GraphNetwork = trace.network
    states = torch.cat(trace.activations["node"])
    nothing = torch.zeros(network.options.hidden_size)
    if network.options.sum_depths or not network.W:
        direct = states[0]
        hops = states[1:].sum(0)
    else:
        direct = nothing
        hops = states[-1]
    vectors = {Message("round the graph"): direct, Message("through the graph"): hops}
    if network.options.attention:
        vectors[Message("through attention")] = trace.last("attended")[0]
    weight = network.output.weight.detach().cpu()
    bias = network.output.bias.detach().cpu()
    parts: dict[str, float] = {name: float((weight[label] - weight[rival]) @ one) for name, one in vectors.items()}
    return parts | {Message("bias"): float(bias[label] - bias[rival])}


def neighbourhood(trace: ForwardPass) -> "tuple[pd.DataFrame, pd.DataFrame]":
    """Nodes and edges: from left to right the text, its heaviest words, and their neighbours, one on each line."""
    import pandas as pd

    network = trace.network
    batch = trace.batch
    vocabulary = trace.featuriser.vocabulary.words
    to_text = "document_edges" if "document_edges" in network.changes.ideas else "TF-IDF"
    between_words = "word_edges" if "word_edges" in network.changes.ideas else "PMI"
    bags = network.bags(batch)
    with running_on(batch.device):
        weights = pd.Series(network.text_edges(bags, batch, network.idf).cpu().numpy(), bags.term)
        heaviest = weights[bags.term <= len(vocabulary)].nlargest(GRAPH_WORDS)  # a pair has no neighbours to draw
        neighbours = network.neighbours.cpu()
        neighbour_pmi = network.neighbour_pmi.cpu()
    nodes = {UNKNOWN: ("", "text", 0.0, -(len(heaviest) * GRAPH_NEIGHBOURS - 1) / 2)}
    for place, word in enumerate(heaviest.index):
        nodes[int(word)] = (vocabulary[word - 1], "word", 1.0, -(place + 0.5) * GRAPH_NEIGHBOURS + 0.5)
    edges = [(UNKNOWN, int(word), to_text, float(weight)) for word, weight in heaviest.items()]
    for place, word in enumerate(heaviest.index):
        others = zip(neighbours[word].tolist(), neighbour_pmi[word].tolist(), strict=True)
        for rank, (other, pmi) in enumerate(islice(others, GRAPH_NEIGHBOURS)):
            if 0 < other <= len(vocabulary):
                nodes.setdefault(other, (vocabulary[other - 1], "neighbour", 2.0, -place * GRAPH_NEIGHBOURS - rank))
                edges.append((int(word), other, between_words, pmi))
    placed = [(start, end, kind, weight, *nodes[start][2:], *nodes[end][2:]) for start, end, kind, weight in edges]
    return (
        pd.DataFrame([(key, *node) for key, node in nodes.items()], columns=["node", "word", "kind", "x", "y"]),
        pd.DataFrame(placed, columns=["node", "other", "kind", "weight", "x", "y", "x2", "y2"]),
    )
