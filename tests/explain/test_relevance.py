"""Contributions by relevance propagation, on networks whose right answer is known."""

import functools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from samples import as_long, planted, trained
from torch import nn
from torch.nn import functional

from textcls_core import Embedding, TextClassifier, load_corpus, register_model
from textcls_core.explain.picture import Picture
from textcls_core.explain.stages import Trace
from textcls_core.models.base.probe import CannotFollow
from textcls_core.models.families.classic.stages import term_table
from textcls_core.models.relevance.rules import RelevanceRules

WIDTH = 6
OPINIONS = ("good", "great", "lovely", "fine", "bad", "awful", "dull", "poor")


def states(layer, x):
    return layer(x)[0]


def last_state(layer, x):
    return layer(x)[1][0]


def packed(layer, x):
    sequences = nn.utils.rnn.pack_padded_sequence(x, [3, 5], batch_first=True, enforce_sorted=False)
    states, last = layer(sequences)
    padded = nn.utils.rnn.pad_packed_sequence(states, batch_first=True)[0]
    return torch.cat([padded.flatten(), *(one.flatten() for one in (last if isinstance(last, tuple) else [last]))])


def stepped(cell, x):
    state = None
    for step in x.unbind(1):
        state = cell(step, state)
    return state[0] if isinstance(state, tuple) else state


def written_out(x):
    centred = x - x.mean(-1, keepdim=True)
    normalised = centred / (centred.pow(2).mean(-1, keepdim=True) + 1e-5).sqrt()
    raised = (normalised @ normalised.mT).exp()
    return raised / raised.sum(-1, keepdim=True) @ normalised


def rnn(kind, **settings):
    return kind(WIDTH, 4, bias=False, **settings)


# None of these has a bias, so its inputs' terms must add up to the whole of its result.
NETWORKS = {
    "tanh": lambda: nn.Sequential(nn.Linear(WIDTH, 4, bias=False), nn.Tanh()),
    "gelu": lambda: nn.GELU(),
    "silu in place": lambda: nn.Sequential(nn.Linear(WIDTH, 4, bias=False), nn.SiLU(inplace=True)),
    "tanh in place": lambda: lambda x: (2 * x).tanh_(),
    "glu": lambda: nn.GLU(),
    "gtru": lambda: lambda x: x[..., :3].relu() * x[..., 3:].tanh(),
    "swiglu": lambda: lambda x: x[..., :3] * functional.silu(x[..., 3:]),
    "square": lambda: lambda x: x * x,
    "layer norm": lambda: nn.LayerNorm(WIDTH, bias=False),
    "rms norm": lambda: nn.RMSNorm(WIDTH),
    "unit length": lambda: lambda x: functional.normalize(x, dim=-1),
    "max pooling": lambda: nn.Sequential(nn.Conv1d(5, 3, 2, bias=False), nn.ReLU(), nn.AdaptiveMaxPool1d(1)),
    "attention written out": lambda: written_out,
    "fused attention": lambda: lambda x: functional.scaled_dot_product_attention(x, x, x),
    "transformer": lambda: nn.TransformerEncoderLayer(WIDTH, 2, 8, activation="gelu", bias=False).eval(),
    "gru": lambda: functools.partial(states, rnn(nn.GRU, num_layers=2, bidirectional=True)),
    "last state": lambda: functools.partial(last_state, rnn(nn.LSTM, batch_first=True, bidirectional=True)),
    "packed gru": lambda: functools.partial(packed, rnn(nn.GRU, bidirectional=True)),
    "packed lstm": lambda: functools.partial(packed, rnn(nn.LSTM, num_layers=2, bidirectional=True)),
    "packed rnn": lambda: functools.partial(packed, rnn(nn.RNN, bidirectional=True)),
    "gru cell": lambda: functools.partial(stepped, rnn(nn.GRUCell)),
    "lstm cell": lambda: functools.partial(stepped, rnn(nn.LSTMCell)),
}


def followed(network, x):
    """The network's result, and each input's term of a fixed sum of it."""
    x = x.clone().requires_grad_()
    with RelevanceRules():
        result = network(x)
    total = (result * torch.linspace(-1, 2, result.numel()).view(result.shape)).sum()
    return result.detach(), total.item(), torch.autograd.grad(total, x)[0] * x.detach()


@pytest.mark.parametrize("name", NETWORKS)
def test_the_rules_change_no_value_and_lose_no_evidence(name):
    torch.manual_seed(0)
    network, x = NETWORKS[name](), 2 * torch.randn(2, 5, WIDTH)
    result, total, terms = followed(network, x)
    torch.testing.assert_close(result, network(x).detach(), atol=1e-5, rtol=1e-5)
    assert terms.sum().item() == pytest.approx(total, abs=1e-3)


def test_a_gate_gets_no_evidence():
    torch.manual_seed(0)
    x = torch.randn(2, 5, WIDTH)
    for name in ("glu", "gtru"):
        terms = followed(NETWORKS[name](), x)[2]
        assert terms[..., :3].any() and not terms[..., 3:].any()


@pytest.mark.parametrize(("layer", "cell"), [(nn.GRU, nn.GRUCell), (nn.LSTM, nn.LSTMCell), (nn.RNN, nn.RNNCell)])
def test_a_fused_layer_with_biases_gives_the_terms_of_its_steps(layer, cell):
    torch.manual_seed(0)
    layer, cell, x = layer(WIDTH, 4, batch_first=True), cell(WIDTH, 4), torch.randn(2, 5, WIDTH)
    cell.load_state_dict({name.removesuffix("_l0"): one for name, one in layer.state_dict().items()})
    fused, by_steps = followed(lambda x: layer(x)[0][:, -1], x), followed(functools.partial(stepped, cell), x)
    for ours, theirs in zip(fused, by_steps, strict=True):
        torch.testing.assert_close(ours, theirs, atol=1e-5, rtol=1e-4)


class Doubled(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: 2 * x)
    backward = staticmethod(lambda ctx, gradient: 2 * gradient)


@pytest.mark.parametrize("operation", [torch.sin, lambda x: x.softmax(-1), lambda x: Doubled.apply(x) + 0])
def test_an_operation_without_a_rule_is_refused_only_where_evidence_reaches_it(operation):
    x = torch.randn(2, 5, WIDTH)
    with pytest.raises(CannotFollow):
        followed(operation, x)
    _, total, terms = followed(lambda x: operation(x).softmax(1) * x, x)
    assert terms.sum().item() == pytest.approx(total, abs=1e-4)


@pytest.mark.parametrize("name", ["cgga", as_long("ccnn"), as_long("bigru")])
def test_in_a_toy_task_the_opinion_and_its_not_get_the_evidence(name):
    corpus = load_corpus("toy-negation-2")
    model = TextClassifier(name, "tiny", {} if name == "bigru" else {"kernel_size": 3}).fit(
        corpus.train.text, corpus.train.label
    )
    assert model.score(corpus.test.text, corpus.test.label) > 0.9
    of_opinions, of_nots, of_others = [], [], []
    for text in corpus.test.text[:100]:
        tokens = model.explain(text, "contribution").tokens
        words = [token.text.lower() for token in tokens]
        opinion = next(place for place, word in enumerate(words) if word in OPINIONS)
        if opinion >= 2 and words[opinion - 2] == "not":
            sizes = [abs(token.score) for token in tokens]
            of_opinions.append(sizes.pop(opinion))
            of_nots.append(sizes.pop(opinion - 2))
            of_others += sizes
    assert min(np.mean(of_opinions), np.mean(of_nots)) > 2 * np.mean(of_others)


def test_the_front_pages_model_knows_which_word_opposes(shipped):
    found = shipped("en-reviews/cahan-taught").explain("The plot is thin, but the cast is wonderful.", "contribution")
    scores = {token.text: token.score for token in found.tokens}
    assert found.label == "positive" and scores["thin"] < 0 and max(scores, key=scores.get) == "wonderful"


def test_a_linear_model_keeps_its_exact_terms():
    model, text = trained("svm"), "lovely room lovely"
    table, weights_KC = term_table(Trace(model.trained_, text))
    terms = dict(zip(table["term"], table["value"] * (weights_KC[:, 1] - weights_KC[:, 0]), strict=True))
    pairs = terms.get("lovely room", 0), terms.get("room lovely", 0)
    expected = [(terms["lovely"] + pairs[0]) / 2, terms["room"] + sum(pairs) / 2, (terms["lovely"] + pairs[1]) / 2]
    found = model.explain(text, "contribution", "good")
    assert any(pairs)
    assert [model.trained_.temperature * token.score for token in found.tokens] == pytest.approx(expected, abs=1e-5)
    assert model.trained_.temperature * found.bias == pytest.approx(terms["bias"], abs=1e-5)


def test_visitors_can_explain_and_classify_at_once():
    model, texts = trained("cgga"), planted(12, seed=3)[0]

    def work(text):
        return model.explain(text, "contribution"), model.explain(text, "integrated-gradients"), model.classify([text])

    with ThreadPoolExecutor(4) as visitors:
        assert list(visitors.map(work, texts)) == [work(text) for text in texts]
    assert all(weight.grad is None for weight in model.trained_.network.parameters())


class Own(nn.Module):
    def __init__(self, vocabulary_size, classes, way="plain"):
        super().__init__()
        self.way = way
        self.embedding = (nn.Embedding if way == "stock" else Embedding)(vocabulary_size, 8)
        self.votes = nn.Parameter(torch.zeros(vocabulary_size, classes))
        self.lstm = nn.LSTM(8, 8, batch_first=True)
        self.output = nn.Linear(8, classes)

    def forward(self, ids, mask):
        states = self.lstm(self.embedding(ids))[0]
        logits = self.output(((states.sin() if self.way == "sine" else states) * mask.unsqueeze(2)).sum(1))
        return logits + (self.votes[ids] * mask.unsqueeze(2)).sum(1) if self.way == "by id" else logits


@pytest.mark.parametrize(
    ("way", "said"), [("plain", ""), ("stock", ""), ("sine", "network's “sin”"), ("by id", "back to the words")]
)
def test_a_users_network_is_followed_or_says_that_it_shows_occlusion(way, said, no_own_models):
    register_model("own", Own)
    model = TextClassifier("own", "quick", {"way": way, "epochs": 8}).fit(*planted())
    text = "Our bags stayed near the lovely station"
    found, picture = model.explain(text, "contribution", "good"), Picture(model.trained_, text).as_json()
    assert max(found.tokens, key=lambda token: token.score).text == "lovely"
    if said:
        assert (found.method, found.bias, picture["view"]) == ("occlusion", None, "vectors")
        assert found.tokens == model.explain(text, "occlusion", "good").tokens
        assert said in found.remark and "those of occlusion" in found.remark and found.remark in picture["warnings"]
    else:
        assert (found.method, found.remark) == ("contribution", "")
        assert {link["to"][0] for link in picture["links"]} == {"layer-2", "output"}
