"""The stages of a linear model: from n-grams to their weighted sum."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from textcls_core.models.base import wiring
from textcls_core.models.base.stages import Columns, ForwardPass, Stage
from textcls_core.models.families.classic.network import LinearModel
from textcls_core.models.layers.bags import Bags, ngram_bags
from textcls_core.system.messages import Message

if TYPE_CHECKING:
    import pandas as pd

NGRAMS = Stage(
    "ngrams",
    Message("N-grams"),
    r"n_k = \text{how often term } k \text{ occurs}",
    Message(
        "The text becomes a bag of terms: its tokens, and each pair of neighbours. Beyond those pairs its order is "
        "lost, and so is any term that training did not keep."
    ),
)
TF_IDF = Stage(
    "tf_idf",
    Message("TF-IDF"),
    r"x_k \propto (1 + \ln n_k) \cdot \mathrm{idf}_k, \quad \lVert x \rVert = 1",
    Message("A term counts for more if few training texts have it. The whole vector is then scaled to length 1."),
    detail="terms",
)
PRESENCE = replace(
    TF_IDF,
    title=Message("Presence"),
    equation=r"x_k = 1 \text{ if } n_k > 0",
    purpose=Message("NB-SVM asks only whether a term is there. Its naive Bayes ratio is part of its weight."),
)
WEIGHTS = Stage(
    "weights",
    Message("Weights"),
    r"w_{kc}",
    Message("Training gave each term a weight for each label. These weights are all that the model knows."),
)
SUM = Stage(
    "sum",
    Message("Sum"),
    r"z_c = \sum_k x_k \, w_{kc} + b_c",
    Message("Each term adds its value times its weight. With the bias, the sum is the label's score."),
    detail="terms",
)
_SURFACE = (Message("negations"), Message("punctuation"), Message("capitals"), Message("length"))


def _first_occurrences(trace: ForwardPass, bags: Bags) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last token of each entry of one text's bag, where it first occurs."""
    entries, places = np.unique(bags.entry, return_index=True)  # the 1-grams' places, and then the 2-grams'
    is_pair, first = np.divmod(places[entries < len(bags.term)], len(trace.words))
    return first, first + is_pair


def term_names(trace: ForwardPass, bags: Bags) -> list[str]:
    """Each entry of one text's bag, as it was first typed."""
    ends = zip(*_first_occurrences(trace, bags), strict=True)
    return [trace.text[trace.tokens.start[first] : trace.tokens.end[last]] for first, last in ends]


def term_wiring(trace: ForwardPass, bags: Bags) -> wiring.Wiring:
    """A term stands beside its token, and a pair between its two."""
    first, last = _first_occurrences(trace, bags)
    places = wiring.centred((first + last + 1) / 2, height=0.5)
    return wiring.Wiring(places, (wiring.TOKENS,), np.column_stack([first, last]))


def term_table(trace: ForwardPass) -> "tuple[pd.DataFrame, np.ndarray]":
    """Each term with its count and value; and [terms, classes] its weights. The bias comes last, as a term of 1."""
    import pandas as pd

    network: LinearModel = trace.network
    batch = trace.batch
    bags = ngram_bags(trace.batch, network.sizes)
    names = term_names(trace, bags)
    values = network.values(batch, bags).tolist()
    rows = bags.term.tolist()
    if network.options.surface:
        names = [*names, *_SURFACE]
        values = [*values, *network.surface_counts(batch)[0]]
        rows += range(network.terms, len(network.weight))
    weights = [network.logits(part).detach().cpu().numpy() for part in (network.weight[rows], network.bias[None])]
    table = pd.DataFrame({"term": pd.Series([*names, Message("bias")], dtype=object), "value": [*values, 1.0]})
    return table.assign(count=pd.Series(bags.count)), np.concatenate(weights)


def columns(trace: ForwardPass) -> Columns:
    network: LinearModel = trace.network
    table, weights_KC = term_table(trace)
    names = list(table["term"])
    values = table[["value"]].to_numpy(copy=True)
    terms = slice(table["count"].count())
    value_stage = PRESENCE if network.options.method == "nb-svm" else TF_IDF
    of_terms = term_wiring(trace, ngram_bags(trace.batch, network.sizes))
    assert of_terms.places is not None
    below_the_text = wiring.centred(len(trace.words) + 0.5 + np.arange(len(names) - terms.stop) / 2, height=0.5)
    places = np.concatenate([of_terms.places, below_the_text])
    counts = table[["count"]].to_numpy(copy=True)[terms]
    stages = [
        NGRAMS.showing([], names[terms], counts, replace(of_terms, named=True)),
        value_stage.showing([], names[terms], values[terms], wiring.Wiring(places[terms])).holding(
            *trace.recorded["tf_idf"]
        ),
        WEIGHTS.showing([network], names, weights_KC, wiring.Wiring(places, (NGRAMS.name,))),
        SUM.showing([], names, values * weights_KC, wiring.Wiring(places, (value_stage.name, WEIGHTS.name))),
        replace(trace.prediction(), equation=r"y = \mathrm{softmax}(z / \tau)"),
    ]
    return [[stage] for stage in stages]
