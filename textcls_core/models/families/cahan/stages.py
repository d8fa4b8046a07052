"""The stages of HAN, CAHAN and the flat LSTMs, and the closer look at one sentence."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import torch

from textcls_core.models.base import wiring
from textcls_core.models.base.stages import BIGRU, EMBEDDING, MEAN, Columns, ForwardPass, Idea, Stage, stage_code
from textcls_core.models.families.cahan.flat import FlatLstm
from textcls_core.models.families.cahan.network import HierarchicalNetwork
from textcls_core.models.families.cahan.options import HierarchicalOptions
from textcls_core.models.families.cahan.reference import Cahan
from textcls_core.system.messages import Message

if TYPE_CHECKING:
    import pandas as pd

WORD_ATTENTION = Stage(
    "word_attention",
    Message("Word attention"),
    "",
    Message(
        "Each word gets a weight, and the weighted sum is the sentence's vector. In CAHAN the weights also depend "
        "on the earlier sentences, through a gate λ."
    ),
    detail="word_attention",
)
_POOLED = r"\\ s_i = \sum_t \mathrm{softmax}_t(e_{it})\, h_{it} \end{gathered}"
HAN_EQUATION = r"\begin{gathered} e_{it} = u \cdot \tanh(W h_{it} + b)" + _POOLED
UNGATED_EQUATION = r"\begin{gathered} e_{it} = u \cdot \tanh(W h_{it} + W_c c_i + b)" + _POOLED
CAHAN_EQUATION = (
    r"\begin{gathered} \lambda_{it} = \sigma(A h_{it} + B c_i + b_\lambda) \\ "
    r"e_{it} = u \cdot \tanh\big((1 - \lambda_{it})"
    r" \odot W h_{it} + \lambda_{it} \odot W_c c_i + b\big)" + _POOLED
)
SENTENCE_GRU = Stage(
    "sentence_gru",
    Message("Sentence BiGRU"),
    r"g_i = \mathrm{BiGRU}(s_1, \dots, s_n)_i",
    Message("A second BiGRU reads the sentence vectors. Each sentence is now seen among its neighbours."),
)
SENTENCE_ATTENTION = Stage(
    "sentence_attention",
    Message("Sentence attention"),
    r"v = \sum_i \mathrm{softmax}_i\!\left(u \cdot \tanh(W g_i + b)\right) g_i",
    Message("Each sentence gets a weight, and the weights sum to 1. The weighted sum is the text's vector."),
    detail="attention",
)
LSTM = Stage(
    "lstm",
    Message("LSTM"),
    r"h_t = \mathrm{LSTM}(x_t, h_{t-1})",
    Message("An LSTM reads the words in order and keeps a memory. It knows nothing of sentences."),
)
ATTENTION = Stage(
    "attention",
    Message("Attention"),
    r"v = \sum_t \mathrm{softmax}_t\!\left(u \cdot \tanh(W h_t + b)\right) h_t",
    Message("Each word gets a weight, and the weights sum to 1. The weighted sum is the text's vector."),
    detail="attention",
)


def _word_attention_code(options: HierarchicalOptions) -> str:
    """The reference network's lines, changed to fit these options."""
    code = stage_code(Cahan, "word_attention")
    shared = code[code.index("e = self.u(") : code.index("c = c + ")].strip()
    if options.context == "none":
        return f"keys = self.W(h)\n{shared}"
    keys = code[: code.index(shared)].strip() if options.gate else "keys = self.W(h) + self.W_c(c)"
    if options.context == "rnn":
        context = "c = self.sentence_gru(torch.stack(s))[0][-1, :hidden_size]  # the forward GRU's state after s_i"
    else:
        context = "c = torch.stack(s).mean(dim=0)" if options.centroid else code[code.index("c = c + ") :]
    return f"{keys}\n{shared}\n{context}"


def overridable(options: HierarchicalOptions) -> tuple[str, ...]:
    """The methods that the word attention calls."""
    return ("context", "gate") if options.gate else ("context",)


def columns(trace: ForwardPass) -> Columns:
    network: HierarchicalNetwork = trace.network
    count = len(trace.last("sentences"))
    sentences = [Message("sentence {number}", number=number) for number in range(1, count + 1)]
    if network.options.context == "none":
        equation = HAN_EQUATION
        context_layers = []
    elif network.options.gate:
        equation = CAHAN_EQUATION
        context_layers = [network.W_c, network.A, network.B]
    else:
        equation = UNGATED_EQUATION
        context_layers = [network.W_c]
    code = _word_attention_code(network.options)
    word_attention = replace(WORD_ATTENTION, equation=equation, code=code, methods=overridable(network.options))
    if network.options.context != "none":
        word_attention = replace(word_attention, idea=_context(trace))
    in_sentence, of_words, of_sentences, to_text = _hierarchy(trace)
    word_layers = [network.word_attention, *context_layers]
    return [
        [EMBEDDING.showing([network.embedding], trace.words, trace.state("embedding"))],
        [BIGRU.showing([network.word_grus], trace.words, trace.state("word_gru"), in_sentence)],
        [word_attention.showing(word_layers, sentences, trace.state("sentences"), of_words)],
        [SENTENCE_GRU.showing([network.sentence_gru], sentences, trace.state("sentence_gru"), of_sentences)],
        [SENTENCE_ATTENTION.showing([network.sentence_attention], ["v"], trace.state("document"), to_text)],
        [trace.prediction(network.output)],
    ]


def _context(trace: ForwardPass) -> Idea:
    """The first sentence has no context, so its words have no λ to show."""
    first = trace.batch.sentence_lengths[0]
    gates_N = np.full(len(trace.words), np.nan)
    if trace.output.gates_N is not None:
        gates_N[first:] = trace.output.gates_N[first:].numpy()

    def about(token: int) -> str:
        if token < first:
            return Message("The first sentence has no earlier sentence, so it has no context.")
        if np.isnan(gates_N[token]):
            return Message("This model has no gate λ. It adds the context to every word's key.")
        return Message(
            "λ = {gate:.2f} at “{word}”. At 0 its attention would ignore the context, and at 1 the word itself.",
            gate=gates_N[token],
            word=trace.words[token],
        )

    if first == len(gates_N):
        sentence: str = Message("This text has one sentence, so there is no context. Add a second sentence to see it.")
    elif np.isnan(gates_N[first]):
        sentence = about(first)
    else:
        sentence = Message(
            "Each sentence hands a context to the next, which steers its attention. The gate λ is the context's weight "
            "against the word's own. Here it is {low:.2f} to {high:.2f}.",
            low=np.nanmin(gates_N),
            high=np.nanmax(gates_N),
        )
    return Idea(Message("Context gate λ"), sentence, about, gates_N, chain=Message("context"))


def _hierarchy(trace: ForwardPass) -> list[wiring.Wiring]:
    """The wirings of the word BiGRU, the word attention, the sentence BiGRU and the sentence attention."""
    starts = trace.batch.sentence_starts
    lengths = trace.batch.sentence_lengths
    output = trace.output
    assert output.in_sentence_N is not None and output.sentences_S is not None
    sentence_N = np.repeat(np.arange(len(starts)), lengths)
    weights_N = output.in_sentence_N.numpy()
    places = wiring.centred(starts + lengths / 2)
    return [
        wiring.Wiring(spans=np.column_stack([starts, starts + lengths - 1])[sentence_N]),
        wiring.Wiring(places, weights=wiring.pooling(weights_N, sentence_N), attention=weights_N[:, None]),
        replace(wiring.in_order(len(starts), both_ways=True), places=places),
        wiring.attending(output.sentences_S.numpy()[:, None]),
    ]


def flat_columns(trace: ForwardPass) -> Columns:
    network: FlatLstm = trace.network
    in_order = wiring.in_order(len(trace.words), network.options.both_ways)
    weights_N = trace.output.tokens_N
    if weights_N is None:
        pooled = replace(MEAN, code="v = h.mean(dim=0)").showing([], ["v"], trace.state("document"))
    else:
        attention = wiring.attending(weights_N.numpy()[:, None])
        pooled = ATTENTION.showing([network.attention], ["v"], trace.state("document"), attention)
    return [
        [EMBEDDING.showing([network.embedding], trace.words, trace.state("embedding"))],
        [LSTM.showing([network.lstms], trace.words, trace.state("lstm"), in_order)],
        [pooled],
        [trace.prediction(network.output)],
    ]


@dataclass(frozen=True)
class SentenceStep:
    words: "pd.DataFrame"  # word, weight in the sentence, and gate where there is one
    weight: float
    contexts: np.ndarray | None  # c_1 … c_i


def sentence_step(trace: ForwardPass, index: int) -> SentenceStep:
    import pandas as pd

    batch = trace.batch
    output = trace.output
    assert output.sentences_S is not None
    span = slice(batch.sentence_starts[index], batch.sentence_starts[index] + batch.sentence_lengths[index])
    values = {"weight": output.in_sentence_N, "gate": output.gates_N if index else None}
    columns = {name: part[span].cpu().numpy() for name, part in values.items() if part is not None}
    recorded = trace.activations.get("context")
    contexts = torch.cat(recorded[: index + 1]).numpy() if recorded else None
    return SentenceStep(pd.DataFrame({"word": trace.words[span]} | columns), float(output.sentences_S[index]), contexts)
