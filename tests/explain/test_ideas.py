"""What Inside draws of each paper's idea is what the network computed."""

import re

import numpy as np
import pytest
import torch
from samples import planted, tiny, trained

from benchmarks.references import load_weights
from textcls_core import register_model
from textcls_core.explain.picture import Picture
from textcls_core.explain.stages import Trace
from textcls_core.models.families.gcn.reference import Gcn
from textcls_core.models.families.gcn.stages import neighbourhood, without_neighbours
from textcls_core.models.families.wca_dcnn.stages import betas
from textcls_core.papers import CAHAN, CGGA, GCN, WCADCNN

TEXT = "The room was lovely. We stayed near the station. The staff brought breakfast."
FIRST_SENTENCE = 5  # tokens
GRAPH = {"sum_depths": False, "bigrams": 0, "scale_by_labels": False, "hop_start": 4, "kernel_size": 3}


def idea_of(model, text=TEXT):
    return Picture(model.trained_, text).as_json()["idea"]


def column(idea, field="value"):
    return [line[field] for line in idea["lines"]]


def calls(model, method, monkeypatch, text=TEXT):
    """The arguments and the result of each call of one of the network's methods, while it classifies the text."""
    network = model.trained_.network
    real = getattr(network, method)
    seen = []

    def watched(*arguments):
        seen.append((*arguments, real(*arguments)))
        return seen[-1][-1]

    with monkeypatch.context() as patch:
        patch.setattr(network, method, watched)
        model.predict([text])
    return seen


def variation(paper, options=None, **methods):
    register_model("mine", type("Mine", (paper,), methods))
    return tiny("mine", **options or {}).fit(*planted(60))


def test_the_gates_openness_is_the_share_of_the_signal_that_passes(monkeypatch):
    model = trained("cgga")
    [(signal, _, passed)] = calls(model, "gate", monkeypatch)
    expected = (passed.abs().sum(2) / signal.relu().sum(2))[0]
    idea = idea_of(model)
    np.testing.assert_allclose(column(idea), expected, atol=1e-5)
    words = Trace(model.trained_, TEXT).words
    assert f"most open at “{words[expected.argmax()]}” ({expected.max():.0%})" in idea["sentence"]
    assert f"least open at “{words[expected.argmin()]}” ({expected.min():.0%})" in idea["sentence"]


def test_a_gate_that_amplifies_is_not_said_to_be_open(no_own_models):
    idea = idea_of(variation(CGGA, gate=lambda self, signal, gate: 3 * signal))
    np.testing.assert_allclose(column(idea), 3, atol=1e-5)
    assert max(column(idea, "bar")) <= 1 and "× 3.00" in idea["sentence"] and "open" not in str(idea)


def test_alpha_is_the_share_of_the_words_in_a_words_class():
    model = trained("wca-dcnn", "zh")
    text = "房间很舒适。早餐糟糕！"
    idea = idea_of(model, text)
    classes = [names[0] for names in column(idea, "names")]
    assert classes == ["noun", "adverb", "adjective", "other", "noun", "adjective", "other"]
    assert column(idea) == pytest.approx([0.4, 0.2, 0.4, 0, 0.4, 0.4, 0])


def test_the_pairs_that_are_said_to_be_known_are_those_with_a_vector_of_their_own():
    model = tiny("wca-dcnn", pair_min_count=20, epochs=1).fit(*planted(60))
    trace = Trace(model.trained_, TEXT)
    has_vector = (trace.network.pair_symbols(trace.batch) >= trace.network.sizes.words).tolist()
    idea = idea_of(model)
    assert ["has a vector" in sentence for sentence in column(idea, "sentence")] == has_vector
    assert 0 < sum(has_vector) < len(has_vector) and f"knows {sum(has_vector)} of these" in idea["sentence"]


def test_the_channels_weights_are_those_of_a_subclass(no_own_models):
    model = variation(WCADCNN, channel_weights=lambda self: torch.tensor([2.0, 0.25]))
    assert betas(Trace(model.trained_, TEXT)) == [2, 0.25]


@pytest.mark.parametrize("gate", [None, lambda self, word, context: (word + context).tanh() - 1])
def test_lambda_is_the_mean_of_the_gate_and_the_first_sentence_has_none(gate, monkeypatch, no_own_models):
    model = variation(CAHAN, gate=gate) if gate else trained("cahan-sum")
    _, *later = calls(model, "gate", monkeypatch)
    expected = torch.cat([result.mean(1) for _, _, result in later])
    idea = idea_of(model)
    assert column(idea)[:FIRST_SENTENCE] == [None] * FIRST_SENTENCE
    assert not any("λ" in sentence for sentence in column(idea, "sentence")[:FIRST_SENTENCE])
    np.testing.assert_allclose(column(idea)[FIRST_SENTENCE:], expected, atol=1e-5)
    assert f"{expected.min():.2f} to {expected.max():.2f}" in idea["sentence"]
    assert all(0 <= bar <= 1 for bar in column(idea, "bar")[FIRST_SENTENCE:])


def test_one_sentence_has_no_context_and_a_model_without_a_gate_no_lambda():
    alone = idea_of(trained("cahan-sum"), "The room was lovely.")
    assert set(column(alone)) == {None} and "one sentence" in alone["sentence"]
    ungated = idea_of(tiny("cahan-sum", gate=False, epochs=1).fit(*planted(40)))
    assert set(column(ungated)) == {None} and "no gate" in ungated["sentence"]


def stated_change(model):
    return float(re.search(r"by ([+-]\d+\.\d+)", idea_of(model)["sentence"])[1])


def lead(model, logits_C):
    """The log-odds of the model's answer to TEXT."""
    label = model.trained_.labels.index(model.predict([TEXT])[0])
    return (logits_C[label] - logits_C[1 - label]).item() / model.trained_.temperature


def ids_of(model, text):
    return torch.from_numpy(model.trained_.featuriser.encode(model.trained_.read([text])).words)


@pytest.mark.parametrize("hops", [1, 2])
def test_the_graphs_sentence_and_neighbours_agree_with_the_reference_network(hops):
    texts, labels = planted(60)
    model = tiny("gcn-attention", layers=hops, **GRAPH).fit(texts, labels, validation=planted(20, seed=1))
    network = model.trained_.network
    reference = load_weights(Gcn(network.sizes.words, 2, network.options.hidden_size, hops), network)
    reference.requires_grad_(False)
    reference.build_graph([ids_of(model, text) for text in texts], 3, network.options.min_windows)
    ids = ids_of(model, TEXT)

    vocabulary = model.trained_.featuriser.vocabulary.words
    pmi = reference.pmi([ids_of(model, text) for text in texts], 3, network.options.min_windows)
    for word, names in zip(ids, column(idea_of(model), "names"), strict=True):
        strongest = pmi[word].topk(3).values
        named = pmi[word, [vocabulary.index(name) + 1 for name in names]]
        torch.testing.assert_close(named, strongest[strongest > 0])

    whole = lead(model, reference(ids))
    reference.A_hat = reference.A_hat.diag().diag()  # every node keeps only its edge to itself
    change = lead(model, reference(ids)) - whole
    assert abs(change) > 0.1 and stated_change(model) == pytest.approx(change, rel=0.01, abs=0.02)
    batch = Trace(model.trained_, TEXT).batch
    assert lead(model, without_neighbours(network)(batch).logits_BC[0]) == pytest.approx(
        whole + change, rel=0.01, abs=0.02
    )


@pytest.mark.parametrize(("name", "hops"), [("gcn", 1), ("gcn-attention", 0)])
def test_neighbours_that_cannot_reach_the_answer_are_said_to_change_nothing(name, hops):
    assert stated_change(tiny(name, layers=hops, **GRAPH).fit(*planted(60))) == 0


def test_cutting_the_edges_uses_the_hop_of_a_subclass(no_own_models):
    model = variation(GCN, GRAPH, hop=lambda self, heard, W: 0 * W(heard) + 1)  # it ignores what it hears
    network = model.trained_.network
    assert torch.equal(without_neighbours(network).word_states, torch.ones_like(network.word_states))
    assert stated_change(model) == 0


def test_the_graph_that_is_drawn_has_the_edges_of_a_subclass(no_own_models):
    model = variation(
        GCN, word_edges=lambda self, pmi: 0 * pmi, document_edges=lambda self, tf, idf: torch.ones_like(tf)
    )
    assert not any(column(idea_of(model), "names"))
    _, edges = neighbourhood(Trace(model.trained_, TEXT))
    assert set(edges["kind"]) == {"document_edges"} and edges["weight"].nunique() == 1
