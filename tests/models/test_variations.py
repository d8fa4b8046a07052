"""A user's subclass of a paper's network: it is the paper's model but for what it overrides."""

import json
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from samples import as_long, planted, planted_csv, tiny, tiny_options
from torch import nn

from textcls_core import TextClassifier, TextClsError, load, load_corpus, papers, register_model
from textcls_core.experiments.comparing import compare
from textcls_core.explain.diagram.families import diagram_of
from textcls_core.explain.picture import Picture
from textcls_core.explain.stages import Trace
from textcls_core.models.base.network import Output
from textcls_core.models.base.spec import PRESETS
from textcls_core.models.plugins import use_plugins
from textcls_core.models.registry import MODELS
from textcls_core.papers import CAHAN, CGGA, GCN, WCADCNN

pytestmark = pytest.mark.usefixtures("no_own_models")
ROOT = Path(__file__).parents[2]
ORIGINALS = {CGGA: "cgga", WCADCNN: "wca-dcnn", CAHAN: "cahan-sum", GCN: "gcn-attention"}
EXAMPLES = {
    "swiglu": ("cgga_swiglu.py", "cgga", "gate", ["gate"]),
    "learned-weights": ("wca_dcnn_learned_weights.py", "wca-dcnn", "channel_weights", ["word_channel", "pair_channel"]),
    "fading": ("cahan_fading_context.py", "cahan-sum", "context", ["word_attention"]),
    "strong-edges": ("gcn_strong_edges.py", "gcn-attention", "word_edges", ["node"]),
}
TEXT = "The room was lovely. We stayed near the station. The staff brought breakfast."


def example(name):
    return (ROOT / "examples" / EXAMPLES[name][0]).read_text(encoding="utf-8")


def register(paper, **methods):
    register_model("mine", type("Mine", (paper,), methods))


def fitted(name="mine", **changes):
    texts, labels = planted(40)
    return tiny(name, epochs=1, **changes).fit([f"{text} We left." for text in texts], labels)  # three sentences


def weights(model):
    return model.trained_.network.state_dict()


def same_weights(first, second):
    return all(torch.equal(tensor, weights(second)[name]) for name, tensor in weights(first).items())


@pytest.mark.parametrize("preset", ["quick", as_long("full"), as_long("paper")])
@pytest.mark.parametrize("paper", ORIGINALS)
def test_an_unchanged_subclass_trains_to_the_same_weights(paper, preset):
    register(paper)
    names = ("mine", ORIGINALS[paper])
    options = tiny_options("mine", epochs=2)
    mine, original = (TextClassifier(name, preset, options, 3, "cpu").fit(*planted(60, "zh")) for name in names)
    assert list(weights(mine)) == list(weights(original)) and same_weights(mine, original)
    assert mine.methods == original.methods
    for one in PRESETS:
        assert MODELS["mine"].resolve(one).model_dump() == MODELS[names[1]].resolve(one).model_dump()
    pictures = [Picture(model.trained_, "房间很舒适。早餐糟糕！").as_json() for model in (mine, original)]
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize("paper", ORIGINALS)
def test_overriding_every_method_with_the_papers_own_changes_no_weight(paper):
    register(
        paper, **{name: lambda self, *given, name=name: getattr(paper, name)(self, *given) for name in paper.ideas}
    )
    assert list(MODELS["mine"].changes.ideas) == list(paper.ideas)
    assert same_weights(fitted(), fitted(ORIGINALS[paper]))


def test_each_class_documents_the_methods_that_it_offers():
    manual = (ROOT / "docs" / "own-model.md").read_text(encoding="utf-8")
    for name in papers.__all__:
        paper = getattr(papers, name)
        assert re.findall(r"`(\w+)`", paper.__doc__.partition("override")[2]) == list(paper.ideas)
        assert all(getattr(paper, method).__doc__ and f"`{method}(" in manual for method in paper.ideas)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_learns_saves_and_shows_its_own_code(name, tmp_path):
    file, original, method, changed = EXAMPLES[name]
    use_plugins([ROOT / "examples" / file])
    model = tiny(name).fit(*planted())
    assert model.score(*planted(40, seed=1)) >= 0.9
    assert not same_weights(fitted(original), fitted(name))
    model.save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba([TEXT]), model.predict_proba([TEXT]))
    assert loaded.header_.original == original

    stages = Trace(model.trained_, TEXT).stages
    assert [stage.name for stage in stages.values() if stage.is_changed] == changed
    for stage in (stages[one] for one in changed):
        assert stage.code.startswith(f"def {method}(") and method in stage.purpose and not stage.equation
    picture = Picture(model.trained_, TEXT).as_json()
    assert picture["view"] == "evidence" and picture["idea"]


def test_the_thesis_example_writes_its_table_and_figure(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["thesis.py", str(planted_csv(tmp_path / "data.csv", 60))])
    monkeypatch.syspath_prepend(ROOT / "examples")
    runpy.run_path(str(ROOT / "examples" / "thesis.py"), run_name="__main__")
    del sys.modules["cgga_swiglu"]
    table = (tmp_path / "table.tex").read_text(encoding="utf-8")
    assert "tabular" in table and "CGGA with SwiGLU" in table
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_contributions_follow_silu_and_add_up_to_the_answer():
    use_plugins([ROOT / "examples" / "cgga_swiglu.py"])
    model = fitted("swiglu")
    explanation = model.explain(TEXT, "contribution")
    assert explanation.method == "contribution" and not explanation.remark
    with torch.no_grad():  # with no bias left, the tokens must hold the whole answer
        for name, parameter in model.trained_.network.named_parameters():
            parameter *= "bias" not in name
    explanation = model.explain(TEXT, "contribution")
    assert abs(explanation.bias) < 0.01 * sum(abs(token.score) for token in explanation.tokens)


def test_contributions_fall_back_and_say_so_where_there_is_no_rule():
    register(CGGA, gate=lambda self, signal, gate: signal * gate.sin())
    model = fitted()
    explanation = model.explain(TEXT, "contribution")
    assert "contribution" not in model.methods and explanation.method == "occlusion" and "sin" in explanation.remark
    assert any("sin" in warning for warning in Picture(model.trained_, TEXT).as_json()["warnings"])


def shown(model):
    """Everything that Inside and the diagram say of a model, but for the code of its own methods."""
    trained = model.trained_
    stages = Trace(trained, TEXT).stages.values()
    said = [[stage.title, stage.purpose, stage.equation, stage.code] for stage in stages]
    for source in trained.spec.changes.ideas.values():
        said = [[part.replace(source, "") for part in parts] for parts in said]
    blocks = [
        [block.title, *block.notes] for column in diagram_of(trained.spec, trained.options).columns for block in column
    ]
    return json.dumps([said, blocks], ensure_ascii=False)


@pytest.mark.parametrize(
    ("paper", "method", "function", "untrue"),
    [
        (CGGA, "gate", lambda self, signal, gate: signal * gate, "GTRU|tanh"),
        (CGGA, "pool", lambda self, states, mask: states.sum(1), "[Mm]ean"),
        (CGGA, "combine", lambda self, gated, recurrent: torch.cat([recurrent, gated], 2), r"cat\(\[G, R"),
        (WCADCNN, "channel_weights", lambda self: (1.0, 0.25), r"1 ?\+ ?Z|β = "),
        (WCADCNN, "combine", lambda self, words, pairs: torch.cat([words + pairs, words * pairs], 2), "W_?1"),
        (CAHAN, "gate", lambda self, word, context: (word + context).tanh(), "sigm|σ"),
        (CAHAN, "context", lambda self, previous, sentence: sentence, r"c \+ s"),
        (GCN, "document_edges", lambda self, tf, idf: tf, "TF-IDF|tf_idf"),
        (GCN, "hop", lambda self, heard, W: heard + W(heard).tanh(), "relu"),
    ],
)
def test_nothing_shown_describes_the_code_that_was_replaced(paper, method, function, untrue):
    register(paper)
    assert re.search(untrue, shown(fitted()))
    register(paper, **{method: function})
    assert not re.search(untrue, shown(fitted()))


def test_a_replaced_layer_puts_every_stage_in_doubt():
    class Mine(CGGA):
        def __init__(self, options, sizes):
            super().__init__(options, sizes)
            self.output = nn.Sequential(nn.Tanh(), self.output)

    register_model("mine", Mine)
    for stage in Trace(fitted().trained_, TEXT).stages.values():
        assert "may differ" in stage.purpose and "nn.Tanh()" in stage.code and not (stage.equation or stage.idea)


def test_a_new_forward_keeps_only_the_explanations_that_need_nothing_of_it():
    def forward(self, batch, explain=False):
        return Output(self.embedding(batch.padded(batch.words)).sum(1)[:, : self.sizes.classes])

    register(CGGA, forward=forward)
    assert fitted().methods == ["occlusion", "shapley"] and not MODELS["mine"].can("stages")


def with_layer(name, width=lambda options: options.hidden_size):
    def __init__(self, options, sizes):
        CGGA.__init__(self, options, sizes)
        setattr(self, name, nn.Linear(width(options), width(options)))

    return __init__


@pytest.mark.parametrize(
    ("paper", "methods", "problem"),
    [
        (CGGA, {"gating": lambda self, signal, gate: signal}, "gating, which nothing calls.*gate, combine, pool"),
        (CGGA, {"gate": lambda self, signal, gate: None}, r"gate must return the shape \[5, 12, 96\].*NoneType"),
        (CGGA, {"gate": lambda self, signal: signal}, "takes 2 positional arguments"),
        (CGGA, {"gate": lambda self, signal, gate: signal.no_such()}, r"Line \d+: AttributeError"),
        (CGGA, {"gate": lambda self, signal, gate: signal / gate}, "not numbers"),
        (CGGA, {"gate": lambda self, signal, gate: signal * torch.rand_like(gate)}, "two different answers"),
        (CGGA, {"pool": lambda self, states, mask: 50 * states.mean(1)}, "another answer alone"),
        (CGGA, {"__init__": with_layer("gate")}, "both a layer and a method named gate"),
        (CGGA, {"__init__": lambda self: None}, r"needs __init__\(self, options, sizes\)"),
        (CGGA, {"__init__": lambda self, options, sizes, activation="glu": None}, "option named 'activation'"),
        (CAHAN, {"gate": lambda self, word, context: word.softmax(0)}, "another answer alone"),
        (GCN, {"word_edges": lambda self, pmi: -pmi}, "weights of 0 or more"),
    ],
)
def test_a_mistake_is_named_when_the_class_is_registered(paper, methods, problem):
    with pytest.raises(TextClsError, match=problem):
        register(paper, **methods)


def test_a_width_that_fits_only_one_preset_is_named_before_training():
    register(CGGA, __init__=with_layer("mix", lambda options: 96), gate=lambda self, signal, gate: self.mix(signal))
    with pytest.raises(TextClsError, match=r"Line \d+: RuntimeError"):
        fitted()


def test_an_argument_with_a_default_is_an_option():
    use_plugins([ROOT / "examples" / "cahan_fading_context.py"])
    assert "keep" in MODELS["fading"].main_options
    assert same_weights(fitted("fading", keep=1), fitted("cahan-sum"))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("swiglu", "silu(", "gelu("),
        ("fading", "previous + sentence", "previous - sentence"),
        ("strong-edges", "> 1", "> 2"),
    ],
)
def test_a_checkpoint_opens_after_a_new_comment_but_not_under_other_code(name, before, after, tmp_path):
    plugin = tmp_path / "plugin.py"
    plugin.write_text(example(name), encoding="utf-8")
    use_plugins([plugin])
    fitted(name).save(tmp_path / "model")
    plugin.write_text(example(name) + "# a comment\n", encoding="utf-8")
    load(tmp_path / "model")
    plugin.write_text(example(name).replace(before, after), encoding="utf-8")
    with pytest.raises(TextClsError, match=f"does not fit the code of {name} as it is now"):
        load(tmp_path / "model")


def test_trials_are_kept_apart_from_the_originals_and_from_an_edited_versions(home, tmp_path, fits):
    corpus = load_corpus(planted_csv(tmp_path / "data.csv", 60))
    plugin = tmp_path / "plugin.py"
    for code in (example("swiglu"), example("swiglu"), example("swiglu").replace("silu(", "gelu(")):
        plugin.write_text(code, encoding="utf-8")
        use_plugins([plugin])
        compare([tiny("cgga", epochs=1), tiny("swiglu", epochs=1)], corpus)
    assert [job.model for job in fits] == ["cgga", "swiglu", "swiglu"]


@pytest.mark.long
def test_a_class_from_a_notebook_trains_in_other_processes(home, tmp_path):
    exec(compile(example("fading"), "<cell>", "exec"), {"__name__": "__main__"})
    corpus = load_corpus(planted_csv(tmp_path / "data.csv"))
    assert compare([tiny("fading"), tiny("fading", keep=0.9)], corpus, workers=2).accuracy.min() >= 0.9
