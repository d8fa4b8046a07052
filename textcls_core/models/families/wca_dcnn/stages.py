"""WCA-DCNN's stages, and the closer looks at its pairs and its filters."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from textcls_core.models.base import wiring
from textcls_core.models.base.stages import Columns, ForwardPass, Idea, Stage
from textcls_core.models.families.wca_dcnn.featuriser import WordClassFeaturiser
from textcls_core.models.families.wca_dcnn.network import PooledConvolution, WordCnn
from textcls_core.system.messages import Message
from textcls_core.text.vocabulary import UNKNOWN
from textcls_core.text.word_classes import PartOfSpeech

if TYPE_CHECKING:
    import pandas as pd

WORD_CHANNEL = Stage(
    "word_channel",
    Message("Word channel"),
    r"L_1 = \beta_1 \cdot \mathrm{vector}(\text{word}), \quad \beta_1 = \tfrac{1}{1+Z}",
    Message(
        "Each word is looked up in a table that started as word2vec vectors. The weight β can be absorbed by the "
        "filters, so it changes how training goes, not what the network can express."
    ),
    detail="word_channel",
    methods=("channel_weights",),
)
PAIR_CHANNEL = Stage(
    "pair_channel",
    Message("Part-of-speech channel"),
    r"L_2 = \beta_2 \cdot \mathrm{vector}(\text{word}, \alpha), \quad \beta_2 = \tfrac{Z}{1+Z}",
    Message(
        "Each word is paired with α, the share of the text's words that have its part of speech. A pair that was "
        "rare in training falls back to its word."
    ),
    detail="pair_channel",
    methods=("channel_weights",),
)
FILTERS = Stage(
    "filters",
    Message("Convolution"),
    r"c_i = \mathrm{relu}(W_1 \cdot L_1[i{:}i{+}h] + W_2 \cdot L_2[i{:}i{+}h] + b)",
    Message("Filters of three widths slide along the words. Each one fires on the kind of phrase that it has learned."),
    methods=("combine",),
)
MAX = Stage(
    "max",
    Message("Max pooling"),
    r"\hat c = \max_i c_i",
    Message("Each filter keeps only its strongest response. The model learns that a phrase occurred, but not where."),
    detail="max",
)
MAX_BY_REGION = replace(
    MAX,
    equation=r"\hat c_r = \max_{i \in \text{region } r} c_i",
    purpose=Message("The text is cut into equal regions, and each filter keeps its strongest response in each."),
)
DENSE = Stage(
    "dense",
    Message("Dense layer"),
    r"v = \mathrm{relu}(W \hat c + b)",
    Message("The filters' findings are combined. The result is the text's vector."),
)
TAG_NAMES = {
    PartOfSpeech.NOUN: Message("noun"),
    PartOfSpeech.VERB: Message("verb"),
    PartOfSpeech.ADJECTIVE: Message("adjective"),
    PartOfSpeech.ADVERB: Message("adverb"),
    PartOfSpeech.OTHER: Message("other"),
}


def columns(trace: ForwardPass) -> Columns:
    network: WordCnn = trace.network
    vectors = trace.recorded["channels"]
    channels = []
    if network.word_embedding is not None:
        channels.append(WORD_CHANNEL.showing([network.word_embedding], trace.words, vectors[0]))
    if network.pair_embedding is not None:
        channels.append(
            replace(PAIR_CHANNEL, idea=_word_classes(trace)).showing([network.pair_embedding], trace.words, vectors[-1])
        )
    pooling = MAX if network.options.regions == 1 else MAX_BY_REGION
    widest = wiring.window(len(trace.words), trace.network.widths[-1].before, trace.network.widths[-1].after)
    return [
        channels,
        [FILTERS.showing([network.widths], trace.words, trace.recorded["convolution"], widest)],
        [pooling.showing([], ["ĉ"], trace.state("max"), wiring.Wiring(weights=wiring.pooling(_filters_won(trace))))],
        [DENSE.showing([network.dense], ["v"], trace.state("document"))],
        [trace.prediction(network.output)],
    ]


def _word_classes(trace: ForwardPass) -> Idea:
    assert isinstance(trace.featuriser, WordClassFeaturiser)
    alphas_N = trace.featuriser.alphas(trace.tokens)
    tags = [TAG_NAMES[tag] for tag in trace.featuriser.tags(trace.tokens)]
    is_pair_N = trace.batch.pairs != UNKNOWN

    def about(token: int) -> str:
        fields = {"word": trace.words[token], "tag": tags[token], "alpha": alphas_N[token]}
        if is_pair_N[token]:
            return Message(
                "“{word}” has the class “{tag}”, so α = {alpha:.2f}. The second channel has a vector for this pair.",
                **fields,
            )
        return Message(
            "“{word}” has the class “{tag}”, so α = {alpha:.2f}. The second channel has no vector for this pair, and "
            "looks up the word alone.",
            **fields,
        )

    sentence = Message(
        "α is the share of the text's words that have a word's class. The second channel knows {count} of these "
        "{total} pairs of a word and its α.",
        count=int(is_pair_N.sum()),
        total=len(is_pair_N),
    )
    return Idea(Message("Word class and α"), sentence, about, alphas_N, names_N=[[tag] for tag in tags])


@torch.no_grad()
def betas(trace: ForwardPass) -> list[float]:
    """The two channels' weights, which a user's subclass may have learned."""
    return [float(beta) for beta in trace.network.channel_weights()]


def _winners(trace: ForwardPass) -> Iterator[tuple[PooledConvolution, Tensor, Tensor]]:
    """For the filters of each width: their strongest responses, and where those were."""
    for layer, responses in zip(trace.network.widths, trace.activations["convolution"], strict=True):
        strengths, places = layer.pool(responses, replace(trace.batch, device=responses.device))
        yield layer, strengths[0], places[0]


def _filters_won(trace: ForwardPass) -> np.ndarray:
    """[T] the share of the filters whose strongest response is at each position."""
    places = torch.cat([places[strengths > 0] for _, strengths, places in _winners(trace)])
    return np.bincount(places.numpy(), minlength=len(trace.words)) / max(1, len(places))


def word_pairs(trace: ForwardPass) -> "pd.DataFrame":
    """Each word with its tag, α, and the symbol that the second channel looks up."""
    import pandas as pd

    tokens = trace.tokens
    batch = trace.batch
    decimals = trace.network.options.alpha_decimals
    assert isinstance(trace.featuriser, WordClassFeaturiser)
    shares = trace.featuriser.alphas(tokens)
    words = [tokens.words[form] for form in tokens.form]
    rounded = np.floor(shares * 10**decimals + 0.5) / 10**decimals
    pairs = [
        f"({word}, {share:.{decimals}f})" if pair != UNKNOWN else word if known != UNKNOWN else ""
        for word, share, pair, known in zip(words, rounded, batch.pairs, batch.words, strict=True)
    ]
    tags = pd.Series([TAG_NAMES[tag] for tag in trace.featuriser.tags(tokens)], dtype=object)
    return pd.DataFrame({"word": trace.words, "tag": tags, "alpha": shares, "pair": pairs})


def filter_phrases(trace: ForwardPass) -> "pd.DataFrame":
    """For each filter that fired: its width, the phrase that won its max pooling in each region, and how strongly."""
    import pandas as pd

    rows: list[tuple[int, int, str, float]] = []
    filters = trace.network.options.filters
    for order, (layer, strengths, places) in enumerate(_winners(trace)):
        for index, (strength, place) in enumerate(zip(strengths.tolist(), places.tolist(), strict=True)):
            first = max(0, place - layer.before)
            last = min(len(trace.words) - 1, place + layer.after)
            phrase = trace.text[trace.tokens.start[first] : trace.tokens.end[last]]
            rows.append((order * filters + index % filters + 1, layer.first.kernel_size[0], phrase, strength))
    table = pd.DataFrame(rows, columns=["filter", "width", "phrase", "response"])
    return table[table["response"] > 0].sort_values("response", ascending=False)
