"""Attributions, their tests, and their drawings."""

import functools
import itertools
import math
import re

import numpy as np
import pytest
import torch
from samples import PLANTED, as_long, planted, tiny, trained

from textcls_core import TextClsError
from textcls_core.explain import details
from textcls_core.explain.faithfulness import RANDOM, measure, over_texts
from textcls_core.explain.instance import Instance
from textcls_core.explain.repeats import phrase_shares
from textcls_core.explain.stages import Trace
from textcls_core.models.base.options import GradientOptions
from textcls_core.models.base.probe import Probe
from textcls_core.models.families.cahan.stages import sentence_step
from textcls_core.models.families.cgga.stages import gate_parts
from textcls_core.models.families.gcn.stages import neighbourhood
from textcls_core.models.families.wca_dcnn.stages import filter_phrases
from textcls_core.models.registry import MODELS

pytestmark = pytest.mark.usefixtures("tiny_backbones")
NETWORKS = [name for name, spec in MODELS.items() if issubclass(spec.family.options, GradientOptions)]
TEXT = "The room was lovely. We stayed near the station."


def log_odds(model, text, label):
    p = model.classify([text])[0].probabilities[label]
    return math.log(p / (1 - p))


@pytest.mark.parametrize("name", NETWORKS)
def test_integrated_gradients_sum_to_the_change_in_output(name):
    model = trained(name)
    instance, found = Instance(model.trained_, TEXT), model.explain(TEXT, "integrated-gradients")
    with torch.no_grad():
        start = instance.log_odds(instance.scaled_logits(torch.zeros(1, len(instance))), instance.predicted).item()
    change = log_odds(model, TEXT, found.label) - start
    assert sum(token.score for token in found.tokens) == pytest.approx(change, rel=0.03, abs=0.05)


@functools.cache
def with_a_neutral_class(name):
    """With two classes a model may learn one's words and default to the other, so here the default is a third."""
    texts, labels = planted(400)
    neutral = [re.sub(" (splendid|lovely|dreadful|filthy)", "", text) for text in planted(200, seed=9)[0]]
    return tiny(name, learning_rate=0.01).fit(texts + neutral, labels + ["neutral"] * 200)


@pytest.mark.parametrize("method", ["occlusion", "integrated-gradients"])
@pytest.mark.parametrize("name", [as_long("textcnn"), "wca-dcnn", as_long("cahan-sum"), "gcn-attention"])
def test_a_planted_word_ranks_first(name, method):
    hits = []
    for text, label in zip(*planted(40, seed=3), strict=True):
        tokens = with_a_neutral_class(name).explain(text, method, label).tokens
        hits.append(max(tokens, key=lambda token: token.score).text in PLANTED["en"][label])
    assert np.mean(hits) >= 0.9


def test_occlusion_is_the_effect_of_really_deleting_the_word():
    model = trained("cgga")
    good, bad = (model.explain(TEXT, "occlusion", label).tokens[3] for label in ("good", "bad"))
    shorter = TEXT.replace("lovely", "")
    assert good.score == pytest.approx(log_odds(model, TEXT, "good") - log_odds(model, shorter, "good"), abs=1e-3)
    assert bad.score == pytest.approx(-good.score, abs=1e-4)
    assert model.without(TEXT, [3]) == pytest.approx(model.classify([shorter])[0].probabilities, abs=1e-5)


def test_shapley_values_are_near_the_exact_ones_and_repeatable():
    model, words = trained("svm"), ["lovely", "room", "filthy"]

    def worth(some):
        return log_odds(model, " ".join(word for word in words if word in some), "good") if some else 0

    orders = list(itertools.permutations(words))
    exact = [np.mean([worth(o[: o.index(w) + 1]) - worth(o[: o.index(w)]) for o in orders]) for w in words]
    first, second = (
        [token.score for token in model.explain(" ".join(words), "shapley", "good").tokens] for _ in range(2)
    )
    assert first == second and sum(first) == pytest.approx(worth(words), abs=1e-4)
    np.testing.assert_allclose(first, exact, atol=0.25 * max(map(abs, exact)))


@pytest.mark.parametrize("name", ["thucnews-titles/cgga", "20newsgroups/gcn-attention"])
def test_among_many_labels_contributions_are_against_the_likeliest_other(name, shipped):
    model = shipped(name)
    text = "退役球星投资网络游戏公司" if name.startswith("thuc") else "Selling my bike to pay for hockey tickets"
    (first, _), (second, _), (third, _) = model.classify([text])[0].ranked[:3]
    for label, rival in ((None, second), (second, first), (third, first)):
        found = model.explain(text, "contribution", label, words=True)
        log_odds = math.log(found.probabilities[found.explained] / found.probabilities[rival])
        assert found.rival == rival and f"{log_odds:+.2f}" in found.addition()
        assert sum(token.score for token in found.tokens) + found.bias == pytest.approx(log_odds, abs=1e-3)
    assert model.explain(text, "occlusion").bias is None


def test_each_model_says_what_its_own_view_is():
    assert [trained(name).explain(TEXT, "attention").method for name in ("han", "wca-dcnn", "svm")] == [
        "attention",
        "max-pooling",
        "contribution",
    ]
    with pytest.raises(TextClsError, match=r"knn has no method 'attention'\. Choose from: occlusion, contribution, sh"):
        trained("knn").explain(TEXT, "attention")


def test_characters_group_into_words():
    model, text = trained("cgga", "zh"), "酒店服务员满意"
    characters, words = model.explain(text), model.explain(text, words=True)
    assert [token.text for token in words.tokens] == ["酒店", "服务员", "满意"]
    assert words.tokens[1].score == pytest.approx(sum(token.score for token in characters.tokens[2:5]))


def test_comprehensiveness_and_sufficiency_by_hand():
    model = trained("svm")
    instance, scores = Instance(model.trained_, TEXT), np.array([1, 2, 3, 11, 4, 5, 6, 7, 8, 9, 10.0])
    result, order = measure(instance, {"ours": scores, "opposite": -scores}), np.argsort(-scores)
    counts, whole = (1, 1, 2, 3, 6), result.probability  # 1, 5, 10, 20 and 50% of 11 tokens, rounded up
    assert result.comprehensiveness("ours") == pytest.approx(
        np.mean([whole - model.without(TEXT, order[:n])["good"] for n in counts])
    )
    assert result.sufficiency("ours") == pytest.approx(
        np.mean([whole - model.without(TEXT, order[n:])["good"] for n in counts])
    )
    assert result.agreement["ours", "opposite"] == pytest.approx(-1)
    assert (result.outcome("ours"), result.outcome("opposite")) == ("faithful", "misleading")


def test_faithfulness_over_texts_has_intervals():
    result = over_texts(trained("han").trained_, planted(12, seed=4)[0], ["attention", "occlusion"])
    assert result["methods"]["occlusion"]["lead"]["interval"][0] > 0 == result["methods"][RANDOM]["lead"]["mean"]


@pytest.mark.parametrize("name", ["cgga", "att-lstm", "cahan-sum", "gcn-attention"])
def test_uniform_attention_is_uniform(name):
    model = tiny(name, bigrams=0, epochs=1).fit(*planted()) if "gcn" in name else trained(name)
    weights = Instance(model.trained_, "Lovely room near station").run(Probe(uniform=True)).tokens_N
    np.testing.assert_allclose(weights, 1 / 5 if "gcn" in name else 1 / 4, atol=1e-6)


def test_a_flip_changes_the_label_and_has_no_spare_word():
    model, text = trained("svm"), "Lovely room, splendid staff, filthy station."
    flip, before = model.flip(text), model.predict([text])[0]

    def label(indices):
        return max(model.without(text, indices).items(), key=lambda pair: pair[1])[0]

    assert label(flip.indices) == flip.label != before
    assert all(label(set(flip.indices) - {index}) == before for index in flip.indices)
    assert model.flip("Lovely") is None


def test_key_sentences_and_a_phrases_share():
    found = trained("cahan-sum").explain(TEXT)
    assert found.key_sentences(1) == [max(found.sentences, key=lambda one: one.score)]
    assert phrase_shares(found, "the") == pytest.approx(
        {1: found.tokens[0].in_sentence, 2: found.tokens[8].in_sentence}
    )


@pytest.mark.parametrize("name", NETWORKS)
def test_the_last_stage_is_the_prediction_and_the_stages_hold_every_parameter(name):
    model = trained(name)
    stages = Trace(model.trained_, TEXT).stages
    np.testing.assert_allclose(stages["output"].values.T, model.predict_proba([TEXT]), atol=1e-6)
    before_output = list(stages.values())[:-1]
    summed = before_output[1:] if name == "gcn" else before_output[-1:]  # the plain GCN sums its node's states
    vector = torch.from_numpy(sum(stage.values.sum(0, keepdims=True) for stage in summed))
    logits = model.trained_.network.output(vector).detach()
    np.testing.assert_allclose(model.trained_.calibrated(logits), model.predict_proba([TEXT]), atol=1e-5)
    assert sum(stage.parameters for stage in stages.values()) == model.card_.parameters
    assert all(len(stage.rows) == len(stage.values) for stage in stages.values())


def test_the_closer_looks_show_the_networks_own_values():
    gated = Trace(trained("cgga").trained_, TEXT)
    parts = gate_parts(gated)
    np.testing.assert_allclose(parts["relu(X*W + b)"] * parts["tanh(X*V + c)"], gated.stages["gate"].values, atol=1e-6)
    assert gated.stages["convolution"].wiring.spans[3].tolist() == [2, 4]
    cnn = Trace(trained("wca-dcnn").trained_, TEXT)
    phrases = filter_phrases(cnn)
    np.testing.assert_allclose(phrases["response"], cnn.stages["max"].values[0, phrases["filter"] - 1])
    assert details.word_map(cnn, "lovely").iloc[0]["word"] == "lovely"
    cahan = Trace(trained("cahan-sum").trained_, TEXT)
    np.testing.assert_allclose(
        sentence_step(cahan, 1).contexts, [np.zeros(32), cahan.stages["word_attention"].values[0]]
    )
    nodes, edges = neighbourhood(Trace(trained("gcn").trained_, TEXT))
    assert "lovely" in set(nodes["word"]) and set(edges["kind"]) == {"TF-IDF", "PMI"}


def test_the_shipped_cggas_attention_leads_a_random_order(shipped, corpus):
    texts = [text for text in corpus("zh-reviews").validation.text[::20] if len(text) < 120][:40]
    found = over_texts(shipped("zh-reviews/cgga").trained_, texts, ["attention"])
    assert found["methods"]["attention"]["lead"]["mean"] > 0.08
