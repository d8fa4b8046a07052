"""Each reference network is the model that the `paper` preset trains, and learns when it is trained by itself."""

import ast
import inspect
import re
import runpy

import pytest
import torch
from samples import as_long, planted, tiny, trained

from benchmarks.references import load_weights
from benchmarks.textbook import TextbookCgga, TextbookHan, check_same_function
from textcls_core import TextClassifier
from textcls_core.explain.stages import Trace
from textcls_core.models.registry import MODELS
from textcls_core.text.word_classes import part_of_speech

pytestmark = pytest.mark.filterwarnings("ignore:Using padding='same' with even kernel")
PAPER_MODELS = ["cgga", "wca-dcnn", "cahan-sum", "att-bilstm", "gcn-attention", "transformer"]
TEXTS = ["好", "鑫淼", "房间很舒适。我们今天入住酒店，朋友已经失望。早餐糟糕！", *planted(3, "zh", seed=1)[0]]
TRAINING, TEST = planted(120, "zh"), planted(40, "zh", seed=2)


def inputs(model, text):
    """The arguments of the reference's `forward`."""
    tokens = model.read([text])
    batch = model.featuriser.encode(tokens)
    ids = torch.from_numpy(batch.words)
    if model.spec.name == "cahan-sum":
        return [list(ids.split(batch.sentence_lengths.tolist()))]
    if model.spec.name == "wca-dcnn":
        return [ids, [str(tag) for tag in tokens.lookup(part_of_speech)]]
    return [ids]


def new_reference(model, training=TRAINING[0]):
    """With its default sizes, which must be those of the preset."""
    sizes, reference = model.network.sizes, model.spec.family.reference
    if model.spec.name == "wca-dcnn":
        network = reference(sizes.words, sizes.pairs - 1, sizes.classes)
        network.learn_pairs([inputs(model, text) for text in training])
        assert len(network.pair_rows) == sizes.pairs - 1 > 0
        return network
    network = reference(sizes.words, sizes.classes)
    if model.spec.name == "gcn-attention":
        network.build_graph([inputs(model, text)[0] for text in training])
        assert network.A_hat[: sizes.words, : sizes.words].triu(1).any()
    return network


@pytest.fixture(scope="module", params=PAPER_MODELS)
def model(request):
    return TextClassifier(request.param, "paper", {"epochs": 1}, device="cpu").fit(*TRAINING, validation=TEST).trained_


@torch.no_grad()
def assert_same_logits(model, tolerance):
    reference = load_weights(new_reference(model), model.network)
    fast = model.logits(model.featuriser.encode(model.read(TEXTS)))
    assert fast.std(dim=0).min() > 10 * tolerance  # else any two networks would agree
    plain = torch.stack([reference(*inputs(model, text)) for text in TEXTS])
    torch.testing.assert_close(fast.float(), plain, atol=tolerance, rtol=10 * tolerance)


def test_the_reference_is_the_paper_preset(model):
    if model.spec.name == "gcn-attention":  # its words' states are stored, in half precision
        return assert_same_logits(model, 1e-3)
    torch.manual_seed(0)
    for parameter in model.network.parameters():  # larger than trained weights, so that every term shows
        parameter.data = 0.25 * torch.randn_like(parameter) * (parameter != 0)  # an unknown token stays all zeros
    assert_same_logits(model, 1e-4)


@pytest.mark.parametrize("name", [name if name == "cgga" else as_long(name) for name in PAPER_MODELS])
def test_run_as_a_script_the_reference_learns_its_toy_task(name, capsys):
    runpy.run_path(inspect.getfile(MODELS[name].family.reference), run_name="__main__")
    assert int(re.fullmatch(r"It classifies (\d+) of 100 new texts correctly.\n", capsys.readouterr().out)[1]) >= 90


@pytest.mark.parametrize("name", PAPER_MODELS)
def test_a_reference_stands_alone_with_integer_arguments_and_no_branches(name):
    reference = MODELS[name].family.reference
    module = ast.parse(inspect.getsource(inspect.getmodule(reference)))
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    assert not any(isinstance(node, ast.If | ast.Match) for one in classes for node in ast.walk(one))
    assert {parameter.annotation for parameter in inspect.signature(reference).parameters.values()} == {int}
    assert not any(isinstance(node, ast.ImportFrom) and "textcls" in node.module for node in ast.walk(module))


@pytest.mark.parametrize(
    ("name", "stage", "line", "not_line"),
    [
        ("cgga", "gate", "signal.relu() * gate.tanh()", "self.gru"),
        ("ccnn", "gate", ".relu()", "tanh"),
        ("wca-dcnn", "pair_channel", "counts[part] / counts.total()", "self.dense"),
        ("cahan-sum", "word_attention", "c = c + s[-1]", "self.word_gru"),
        ("cahan-rnn", "word_attention", "self.sentence_gru", "c = c + s[-1]"),
        ("han", "word_attention", "self.W(h)", "gate"),
        ("att-lstm", "attention", "e.softmax(dim=0)", "h.mean"),
        ("lstm", "mean", "h.mean", "softmax"),
        ("gcn", "hops", "H_(l+1) = relu(Â H_l W_l)", "self.query"),
        ("transformer", "self_attention", "Q @ K.T", "self.positions"),
    ],
)
def test_a_stage_shows_the_lines_that_compute_it(name, stage, line, not_line):
    code = Trace(trained(name).trained_, "Lovely room").stages[stage].code
    assert line in code and not_line not in code and not code.startswith(" ")


@pytest.mark.parametrize(
    ("name", "changes", "textbook"),
    [("cgga", {"bigrams": 0}, TextbookCgga), ("han", {}, TextbookHan), ("cahan-sum", {}, TextbookHan)],
)
def test_the_benchmarks_baselines_are_the_same_functions(name, changes, textbook):
    model = tiny(name, epochs=1, **changes).fit(*planted(40)).trained_
    check_same_function(model.network, textbook(model.network), model.featuriser.encode(model.read(planted(20)[0])))
