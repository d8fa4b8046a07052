"""What every model must do: those in the registry, and the example of a model of one's own.

A test of code that a family's models share runs on the family's first model. `make test-long` adds the others.
"""

import functools
import json
import math
import random
import re
import typing
import warnings
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import LONG, PLANTED, as_long, planted, tiny, tiny_options, trained

from textcls_core import TextClassifier, TextClsError, TextClsWarning, load
from textcls_core.evaluation.mistakes import document_vectors
from textcls_core.explain.picture import Picture, View
from textcls_core.explain.stages import Trace
from textcls_core.models.base.options import FILE_OPTIONS
from textcls_core.models.base.spec import PRESETS
from textcls_core.models.registry import MODELS


def earlier_relatives(name):
    relatives = [other for other in MODELS.values() if other.family.network is MODELS[name].family.network]
    return relatives[: [other.name for other in relatives].index(name)]


pytestmark = pytest.mark.filterwarnings("ignore::textcls_core.TextClsWarning")
every_model = pytest.mark.parametrize("name", [*MODELS, "mine"])
every_family = pytest.mark.parametrize(
    "name", [*(as_long(name) if earlier_relatives(name) else name for name in MODELS), "mine"]
)
_FOR_A_TINY_BACKBONE = {"learning_rate": 0.02, "epochs": 4, "lora_rank": 0, "max_length": 128}  # it is not pretrained
PROBES = ["Lovely.", "The room was filthy. We stayed near the station. Breakfast was splendid!", "Our staff zzz bags"]


@pytest.fixture(autouse=True)
def _plugin_or_backbone(name, no_own_models, monkeypatch, request):
    if name == "mine":
        monkeypatch.setenv("TEXTCLS_PLUGINS", str(Path(__file__).parents[2] / "examples" / "mine.py"))
    elif "backbone" in MODELS[name].offered:
        request.getfixturevalue("tiny_backbones")


def same_weights(first, second):
    first, second = (model.trained_.network.state_dict() for model in (first, second))
    return first.keys() == second.keys() and all(torch.equal(first[key], second[key]) for key in first)


@functools.cache
def real_sample(corpus):
    """Reviews short enough to learn from in a second."""
    rows = corpus("zh-reviews").rows
    rows = rows[rows.text.str.contains("酒店|房间") & rows.text.str.len().between(20, 90)]
    rows = rows.groupby("label").sample(450, random_state=0).sample(frac=1, random_state=0)
    return rows[:700], rows[700:]


@every_model
@pytest.mark.long
def test_learns_a_small_real_sample(name, corpus):
    train, test = real_sample(corpus)
    changes = {"word2vec_passes": 15} if "word2vec_passes" in MODELS[name].offered else {}
    if "lora_rank" in MODELS[name].offered:
        changes = _FOR_A_TINY_BACKBONE
    model = TextClassifier(name, "quick", changes)
    assert model.fit(train.text, train.label).score(test.text, test.label) > 0.68


@functools.cache
def with_a_deciding_word(corpus):
    """Real sentences, labelled at random, each with one of two words that gives its label away."""
    sentences = [text.split(maxsplit=20)[:20] for text in corpus("en-reviews").train.text]
    draw, texts = random.Random(0), []
    labels = [draw.choice(["splendid", "filthy"]) for _ in range(2400)]
    for words, label in zip(draw.sample(sentences, len(labels)), labels, strict=True):
        words.insert(draw.randint(0, len(words)), label)
        texts.append(" ".join(words))
    return texts, labels


@pytest.mark.parametrize("name", [name if name == "gcn-attention" else as_long(name) for name in [*MODELS, "mine"]])
def test_finds_one_deciding_word_among_real_sentences(name, corpus):
    if name == "knn":
        pytest.skip("one word in twenty hardly moves a cosine")
    texts, labels = with_a_deciding_word(corpus)
    changes = _FOR_A_TINY_BACKBONE if "lora_rank" in MODELS[name].offered else {}
    model = TextClassifier(name, "quick", changes).fit(texts[:2000], labels[:2000])
    assert model.score(texts[2000:], labels[2000:]) >= 0.95


@every_model
def test_learns_english(name):
    assert trained(name).score(*planted(60, seed=1)) > 0.8


@every_family
def test_learns_chinese(name):
    assert trained(name, "zh").score(*planted(60, "zh", seed=1)) > 0.8


@every_model
def test_same_answer_alone_in_a_batch_and_after_saving(name, tmp_path):
    model = trained(name)
    together = model.predict_proba([*PROBES, "The staff was lovely. " * 30])[:-1]
    np.testing.assert_allclose(together, [model.predict_proba([text])[0] for text in PROBES], atol=1e-5)
    model.save(tmp_path / "model")
    again = load(tmp_path / "model", "cpu")
    assert list(again.classes_) == list(model.classes_)
    assert again.get_params() == model.get_params() | {"language": "en", "options": model.options or None}
    np.testing.assert_array_equal(again.predict_proba(PROBES), model.predict_proba(PROBES))


@every_family
def test_the_seed_decides_the_model_and_the_order_of_rows_does_not(name):
    texts, labels = zip(*sorted(zip(*planted(), strict=True), key=lambda row: row[1]), strict=True)
    assert same_weights(tiny(name).fit(texts, labels), trained(name))
    if "epochs" in MODELS[name].offered:
        assert not same_weights(tiny(name, seed=1).fit(texts, labels), trained(name))


_OTHER_VALUES = {
    "max_length": 4,
    "max_pieces": 4,
    "vocabulary_size": 10,
    "min_count": 12,
    "train_size": 20,
    "train_tokens": 200,
    "validation_size": 2,
    "bigrams": 3,
    "pair_vocabulary_size": 1,
    "word2vec_tokens": 1,
    "min_windows": 25,
    "unit": "char",
    "pair_min_count": 1,
    "alpha_decimals": 0,
    "weight_decay": 5,
    "heads": 2,
    "word2vec_window": 1,
    "hidden_size": 8,
    "embedding_size": 24,
    "passage_length": 3,
    "adversarial": 3,
    "label_start": 7,
}
_TESTED_ELSEWHERE = (
    *FILE_OPTIONS,
    "patience",
    "mixed_precision",
    "backbone",
    "segmenter",
    "split_unknown",
    "unsure_below",
    "teacher_weight",
    "teacher_vectors",
)


# Each network applies these itself. Any other option that two families have is applied by code that they share.
_OF_EACH_NETWORK = ("dropout", "embedding_dropout", "hidden_size", "layers", "kernel_size", "heads", "adversarial")


def is_a_repeat(name, option):
    """Whether the test of an earlier model runs the same code for this option."""
    earlier = list(takewhile(lambda other: other.name != name, MODELS.values()))
    if option in _OF_EACH_NETWORK:
        earlier = earlier_relatives(name)
    return any(option in other.offered for other in earlier)


def other_value(info, option, value):
    if option in _OTHER_VALUES:
        return _OTHER_VALUES[option]
    if choices := typing.get_args(info.annotation):
        return next(choice for choice in choices if choice != value)
    return not value if isinstance(value, bool) else value + 1 if isinstance(value, int) else value / 2


@every_model
def test_each_offered_option_changes_the_model(name):
    spec, (texts, labels) = MODELS[name], planted(60, "zh")
    texts = [f"{text}OK。不是 很 的 {number % 7}.5%。" for number, text in enumerate(texts)]
    labels[:20] = labels[:1] * 20  # uneven, for class_weights
    start = {key: value for key, value in {"epochs": 1, "pair_min_count": 4}.items() if key in spec.offered}

    def answers(**changes):
        model = tiny(name, **(start | changes)).fit(texts, labels)
        return model.predict_proba(texts[:12]).tolist(), [epoch.train_loss for epoch in model.header_.history]

    usual, values = answers(), spec.resolve("quick", tiny_options(name, **start))
    idle = [
        option
        for option, info in spec.offered.items()
        if option not in _TESTED_ELSEWHERE
        and (LONG or not is_a_repeat(name, option))
        and answers(**{option: other_value(info, option, getattr(values, option))}) == usual
    ]
    assert idle == []


@every_family
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_trains(name, preset):
    changes = {key: 1 for key in ("epochs", "word2vec_passes") if key in MODELS[name].offered}
    model = TextClassifier(name, preset, changes, device="cpu")
    texts, labels = planted(40, "zh")
    assert model.count_parameters(texts, labels) == model.fit(texts, labels).card_.parameters
    assert model.predict(texts[:1])[0] in labels


@every_model
def test_every_preset_has_values_that_the_model_accepts(name):
    spec = MODELS[name]
    for preset in PRESETS:
        options = spec.resolve(preset)
        assert spec.stored_options(options.model_dump()) == options


@every_model
def test_a_text_shorter_than_the_kernel(name):
    changes = {key: value for key, value in {"kernel_size": 7, "epochs": 1}.items() if key in MODELS[name].offered}
    model = tiny(name, **changes).fit(*planted(33, "zh"), validation=planted(40, "zh", 1))
    assert model.predict_proba(["好"]).sum() == pytest.approx(1)


@every_family
def test_texts_with_nothing_to_read(name):
    model = trained(name, "zh")
    for blank in ("", " \u3000\n"):
        with pytest.raises(TextClsError, match="Text 1 cannot be classified: it is empty"):
            model.predict(["满意", blank])
    for unknown in ("。。。", "鑫淼犇"):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", TextClsWarning)
            assert np.isfinite(model.predict_proba([unknown])).all()
        assert "knows none" in str(caught[0].message)


@every_family
def test_spelling_that_should_not_matter(name):
    forms = ["我们很满意,房间舒适。", "我們很滿意，房間舒適。\n", "\u3000我们很满意，<br />房间&nbsp;舒适。"]
    first, *others = trained(name, "zh").predict_proba(forms)
    np.testing.assert_allclose(others, [first, first], atol=1e-6)


@every_family
def test_the_wrong_language_is_pointed_out(name):
    assert "100% of its tokens are unknown" in trained(name).classify(["房间很干净"])[0].warnings[0]


@every_family
def test_every_method_explains_the_text_as_typed(name):
    model, text = trained(name), "Ｌｏｖｅｌｙ\u3000room 👨‍👩‍👧<br />We&nbsp;stayed. The staff was SPLENDID!"
    for method in model.methods:
        found = model.explain(text, method)
        assert [token.text for token in found.tokens][:4] == ["Ｌｏｖｅｌｙ", "room", "👨‍👩‍👧", "We"]
        assert all(text[part.start : part.end] == part.text for part in found.tokens + found.sentences)
        assert np.isfinite([token.score for token in found.tokens]).all()
        assert found.probabilities[found.label] == pytest.approx(model.predict_proba([text]).max(), abs=1e-6)
        if not found.signed:
            elsewhere = sum(float(share) / 100 for share in re.findall(r"The other ([\d.]+)%", found.remark))
            assert sum(token.score for token in found.tokens) + elsewhere == pytest.approx(1, abs=1e-3)
        assert len(found.sentences) == 2 * MODELS[name].can("sentences")
        for sentence in found.sentences:
            inside = [token.score for token in found.tokens if sentence.start <= token.start < sentence.end]
            assert sentence.score == pytest.approx(sum(inside))


@every_family
def test_every_method_points_at_the_word_that_decides(name):
    """Scores that are equal, or that belong to other tokens, would give it no more than any word."""
    model, (texts, labels) = trained(name), planted(12, seed=2)
    for method in model.methods[name == "frozen-encoder" :]:  # a frozen encoder's attention knows no labels
        deciding, others = [], []
        count = 2 if method == "shapley" else len(texts)  # it is slow
        for text, label in zip(texts[:count], labels, strict=False):
            for token in model.explain(text, method, label).tokens:
                (deciding if token.text in PLANTED["en"][label] else others).append(token.score)
        assert np.mean(deciding) > 1.2 * np.mean(np.abs(others)), method


@every_family
def test_occlusion_is_what_deleting_a_word_from_the_text_does(name):
    model, text = trained(name), "Our bags stayed near the lovely station"

    def log_odds(text):
        good = model.classify([text])[0].probabilities["good"]
        return math.log(good / (1 - good))

    for token in model.explain(text, "occlusion", "good").tokens:
        assert token.score == pytest.approx(
            log_odds(text) - log_odds(text[: token.start] + text[token.end :]), abs=1e-3
        )


@every_model
def test_it_can_do_what_it_declares_and_refuses_the_rest_in_a_sentence(name):
    model, spec = trained(name), MODELS[name]
    assert ("attention" in model.methods) == spec.can("attention")
    assert ("integrated-gradients" in model.methods) == spec.can("gradients")
    assert (model.faithfulness(PROBES[1], ["occlusion"]).uniform is not None) == spec.can("uniform attention")

    together, alone = (document_vectors(model.trained_, texts) for texts in (PROBES, PROBES[:1]))
    assert together.shape[0] == 3 and abs(together[:1] - alone).max() < 1e-5 < abs(together[1:2] - alone).max()

    if spec.can("stages"):
        stages = Trace(model.trained_, PROBES[1]).stages.values()
        assert sum(stage.parameters for stage in stages) == model.card_.parameters
        assert [stage.name for stage in stages if not stage.code] == []
    else:
        with pytest.raises(TextClsError, match=f"{name} has no stages"):
            Trace(model.trained_, PROBES[1])


@every_family
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts=st.lists(st.text(max_size=30) | st.sampled_from(PROBES), min_size=1, max_size=4))
def test_any_text_gets_probabilities_or_a_reason(name, texts):
    for answer in trained(name).classify(texts):
        assert answer.reason if answer.label is None else sum(answer.probabilities.values()) == pytest.approx(1)


@every_model
def test_contributions_and_the_bias_add_up_to_the_log_odds_against_the_rival(name):
    model = trained(name)
    for text in (*PROBES, "zzz", "lovely lovely, lovely unbelievably lovely"):
        for label, rival in (("good", "bad"), ("bad", "good")):
            found = model.explain(text, "contribution", label)
            log_odds = math.log(found.probabilities[label] / found.probabilities[rival])
            assert (found.method, found.rival) == ("contribution", rival)
            assert found.probabilities == pytest.approx(model.classify([text])[0].probabilities, abs=1e-5)
            assert sum(token.score for token in found.tokens) + found.bias == pytest.approx(log_odds, abs=1e-3)


@every_model
def test_the_picture_is_plain_data_whose_links_lead_to_rows_that_exist(name):
    if not MODELS[name].can("stages"):
        pytest.skip("it has no stages")
    for text in (
        PROBES[1],
        "zzz",
        "Unbelievably lovely, lovely",
        "Our room was lovely. We stayed in, with our bags. " * 4,
    ):
        evidence, picture = (
            json.loads(json.dumps(Picture(trained(name).trained_, text, View(vectors)).as_json(), allow_nan=False))
            for vectors in (False, True)
        )
        held = {stage["name"]: stage["evidence"] for column in evidence["columns"] for stage in column}
        held["output"] = [0]
        assert all(row < len(held[stage]) for link in evidence["links"] for stage, row in (link["from"], link["to"]))
        assert evidence["links"] or text == "zzz"
        rows = {"tokens": len(picture["tokens"])}
        for stage in (stage for column in picture["columns"] for stage in column):
            read = [last for first, last in stage["spans"] or [] if first <= last]  # [CLS] reads no token
            read += [row for pairs in stage["weights"] or [] for row, _ in pairs]
            assert all(max(read, default=-1) < rows[source] for source in stage["sources"]), stage["name"]
            rows[stage["name"]] = len(stage["rows"])
            assert {len(stage[part] or stage["rows"]) for part in ("values", "places", "spans")} == {len(stage["rows"])}
        assert len(picture["scores"]["values"]) == rows["tokens"]
