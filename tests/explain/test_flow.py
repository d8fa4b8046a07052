"""The evidence in Inside's picture: what each row holds, where it moves, and how a long text is folded."""

import math
import re

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as some
from samples import planted, tiny, trained

from textcls_core.explain.flow import Flow
from textcls_core.explain.passages import MOST_LINES, Folding, Passage
from textcls_core.explain.picture import Picture, View
from textcls_core.explain.stages import Trace

TEXT = "We stayed near the lovely room. Our bags stayed in the filthy station."


def flow_of(model, text=TEXT):
    trace = Trace(model.trained_, text, follow=True)
    flow = Flow(trace.instance.followed, list(trace.stages.values()), trace.predicted)
    return flow, flow.links({name: np.arange(len(held)) for name, held in flow.held.items()})


@pytest.mark.usefixtures("tiny_backbones")
@pytest.mark.parametrize(
    "name", ["cgga", "wca-dcnn", "cahan-sum", "att-bilstm", "gcn-attention", "transformer", "bert", "frozen-encoder"]
)
def test_every_row_hands_on_exactly_what_it_holds(name):
    flow, links = flow_of(trained(name))
    for stage, held in flow.held.items():
        handed = sum((some.evidence_TS.sum(0) for some in links if some.source == stage), np.zeros(len(held)))
        np.testing.assert_allclose(handed, held, atol=1e-3, err_msg=stage)
    assert np.abs(next(iter(flow.held.values()))).max() > 0.05


def test_evidence_moves_only_as_far_as_a_layer_can_read():
    (of_window, *_) = flow_of(tiny("ccnn", bigrams=0).fit(*planted()))[1]
    assert set(np.subtract(*of_window.evidence_TS.nonzero())) == {-1, 0, 1}
    (of_lstm, *_) = flow_of(trained("lstm"))[1]
    assert np.subtract(*of_lstm.evidence_TS.nonzero()).min() == 0 and np.tril(of_lstm.evidence_TS, -3).any()
    (of_sentences, *_) = flow_of(trained("han"))[1]
    assert not of_sentences.evidence_TS[:7, 7:].any() and of_sentences.evidence_TS[0, 4]


def test_a_link_is_gone_when_its_heads_are_switched_off():
    model = trained("transformer").trained_
    link = next(link for link in Picture(model, TEXT).as_json()["links"] if link["heads"])
    assert link["to"][0] == "self_attention" and link["from"][1] != link["to"][1]
    every = tuple((0, head) for head in range(model.options.heads))
    links = Picture(model, TEXT, View(heads_off=every)).as_json()["links"]
    assert not [one for one in links if one["to"][0] == "self_attention" and one["from"][1] != one["to"][1]]

    (of_layer, *_) = [some for some in flow_of(trained("transformer"))[1] if some.heads_ATS is not None]
    carried_A = of_layer.heads_ATS[:, link["to"][1], link["from"][1]]
    assert link["heads"][0][0] == (carried_A * np.sign(link["evidence"])).argmax()
    assert carried_A.sum() == pytest.approx(link["evidence"], abs=1e-3)


def test_any_two_labels_can_be_compared(shipped):
    model, text = shipped("thucnews-titles/cgga"), "退役球星投资网络游戏公司"
    (first, best), _, (third, chance) = model.classify([text])[0].ranked[:3]
    number = model.trained_.labels.index
    for versus, sign in [((number(third), number(first)), -1), ((None, number(third)), 1)]:
        picture = Picture(model.trained_, text, View(versus=versus)).as_json()
        answer = picture["answer"]
        assert [answer["label"], answer["rival"]["label"]][::sign] == [first, third]
        assert sum(picture["scores"]["values"]) + answer["bias"] == pytest.approx(
            sign * math.log(best / chance), abs=1e-3
        )
        assert (answer["predicted"] is None) == (sign == 1)


def test_the_story_quotes_the_pictures_own_words_and_numbers():
    picture = Picture(trained("han").trained_, TEXT).as_json()
    scores = dict(zip(picture["tokens"], picture["scores"]["values"], strict=True))
    best, worst = max(scores, key=scores.get), min(scores, key=scores.get)
    assert {best, worst} == {"lovely", "filthy"}
    assert re.findall(r"“(\w+)” \w+ most \w+ “\w+”: (\S+\d)", picture["scores"]["sentence"]) == [
        (word, f"{scores[word]:+.2f}") for word in (best, worst)
    ]
    (gru,) = picture["columns"][1]
    move = next(link for link in picture["links"] if link["to"][0] == "bigru" and link["from"][1] != link["to"][1])
    source, target = (picture["tokens"][row] for _, row in (move["from"], move["to"]))
    assert f"{move['evidence']:+.2f}, is from “{source}” to “{target}”" in gru["sentence"]
    assert f"“{gru['rows'][np.abs(gru['evidence']).argmax()]}” holds most" in gru["sentence"]


@pytest.mark.parametrize("name", ["cgga", "han"])
def test_a_folded_line_holds_what_its_tokens_hold(name):
    model, text = trained(name), " ".join(planted(6)[0])
    folded = Picture(model.trained_, text, View(opened=Passage(0, 10**6))).as_json()
    assert len(folded["tokens"]) == 12 and " ".join(folded["tokens"]) == text
    found = model.explain(text, "contribution")
    assert sum(folded["scores"]["values"]) == pytest.approx(sum(token.score for token in found.tokens), abs=1e-4)

    opened = Picture(model.trained_, text, View(opened=Passage(*folded["folds"][2]["click"]))).as_json()
    inner = slice(2, len(opened["tokens"]) - 9)
    assert "".join(opened["tokens"][inner]) == folded["tokens"][2].replace(" ", "")
    (before,), (after,) = folded["columns"][0], opened["columns"][0]
    assert sum(after["evidence"][inner]) == pytest.approx(before["evidence"][2], abs=1e-3)


@given(some.lists(some.integers(1, 60), min_size=1, max_size=700), some.integers(0, 10**6))
def test_lines_cover_any_text_once_and_stay_few(lengths, place):
    sentence_N = np.repeat(np.arange(len(lengths)), lengths)
    token, scores_N = place % len(sentence_N), torch.arange(len(sentence_N)).cos().numpy()
    for opened, most in [(None, 60), (Passage(token, token + 1), MOST_LINES + 2 * 60)]:
        lines = Folding(sentence_N, scores_N, opened).lines
        assert [0, *(line.end for line in lines)] == [*(line.first for line in lines), len(sentence_N)]
        assert len(lines) <= most
    assert opened in lines
