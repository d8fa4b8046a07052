"""Tokens, sentences and their offsets."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textcls_core.text.language import detect_language
from textcls_core.text.normalise import normalise, without_escapes
from textcls_core.text.tokens import LONGEST_SENTENCE, tokenise
from textcls_core.text.vocabulary import Vocabulary
from textcls_core.text.word_classes import PartOfSpeech, part_of_speech

AWKWARD = [
    "👨‍👩‍👧",
    "\u3000",
    "ＡＢＣ",
    "<br />",
    "&nbsp;",
    "房間",
    "干净。",
    "İ",
    "ß",
    "e\u0301",
    "\0",
    "\r\n",
    "don't ",
    "㍿",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), max_size=12).map("".join)


def pieces(text, unit="word", limit=100, dictionary=()):
    tokens = tokenise([text], unit, limit, dictionary=dictionary)
    return [text[start:end] for start, end in zip(tokens.start, tokens.end, strict=True)]


@given(texts, st.sampled_from(["word", "char", "auto"]))
def test_offsets_point_at_the_text_as_typed(text, unit):
    tokens = tokenise([text], unit, 1000)
    assert len(normalise(text)) == len(text)
    assert (tokens.start < tokens.end).all() and (tokens.end[:-1] <= tokens.start[1:]).all()
    typed = [without_escapes(text[start:end])[0] for start, end in zip(tokens.start, tokens.end, strict=True)]
    assert [normalise(one).replace("\u200d", "") for one in typed] == [
        tokens.forms[form].replace("\u200d", "") for form in tokens.form
    ]
    assert len(tokens.sentence) == len(tokens.start)


def test_words_of_both_languages():
    assert pieces("他来到了网易杭研大厦") == ["他", "来到", "了", "网易", "杭研", "大厦"]
    assert pieces("It isn’t<br />bad!!! 很好") == ["It", "isn’t", "bad", "!!!", "很", "好"]
    assert pieces("WiFi很快", "auto") == ["WiFi", "很", "快"]


@pytest.mark.parametrize("unit", ["word", "auto"])
def test_a_number_is_kept_whole(unit):
    assert pieces("占比23.4%", unit)[-2:] == ["比", "23.4%"]
    assert pieces("1,250.50 or ５％ on 3rd. 2008,2009", unit) == [
        "1,250.50",
        "or",
        "５％",
        "on",
        "3rd",
        ".",
        "2008",
        ",",
        "2009",
    ]
    assert tokenise(["23.4%"], unit, 9, whole_numbers=False).forms == ["23", ".", "4", "%"]


def test_the_two_segmenters_nearly_agree(corpus):
    texts = corpus("zh-reviews").train.text[:200].tolist()
    fast, slow = (tokenise(texts, "word", 400, segmenter=name) for name in ("rjieba", "jieba"))
    fast, slow = (set(zip(one.text, one.start, one.end, strict=True)) for one in (fast, slow))
    assert len(fast & slow) / len(slow) > 0.99


def test_an_unknown_chinese_word_is_cut_into_known_ones_in_place():
    text, vocabulary = "我充滿信心 quickly，红红火火", Vocabulary(["我", "充满", "信心", "红火", "quick"], np.zeros(0))
    tokens = tokenise(["", text, "我"], "word", 50).split(vocabulary.known_parts)
    found = [text[start:end] for start, end in zip(tokens.start, tokens.end, strict=True)]
    assert found[:-1] == ["我", "充滿", "信心", "quickly", "，", "红", "红火", "火"] and tokens.lengths.tolist() == [
        0,
        8,
        1,
    ]
    assert vocabulary.word_ids(tokens).tolist() == [1, 2, 3, 0, 0, 0, 4, 0, 1]
    assert not len(tokenise([""], "word", 50).split(vocabulary.known_parts).form)


def test_a_user_dictionary_keeps_its_words_whole_and_leaves_others_alone():
    text, words = "A股的云原生概念", (("云原生", 0), ("a股", 0))
    assert pieces(text, dictionary=words) == ["A股", "的", "云原生", "概念"]
    assert "云原生" not in pieces(text)


def test_sentences_and_the_length_limit():
    tokens = tokenise(["Mr. Smith left. It rained!", "好。不好！", "很好，" * 100], "word", 150)
    counts = [len(set(tokens.sentence[tokens.text == row])) for row in range(2)]
    assert counts == [2, 2]
    assert np.unique(tokens.sentence[tokens.text == 2], return_counts=True)[1].max() <= LONGEST_SENTENCE
    assert tokens.cut_short.tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("word", "tag"),
    [
        ("酒店", "NOUN"),
        ("喜欢", "VERB"),
        ("干净", "ADJECTIVE"),
        ("slowly", "ADVERB"),
        ("很", "ADVERB"),
        ("十分", "ADVERB"),
        ("the", "OTHER"),
    ],
)
def test_parts_of_speech(word, tag):
    assert part_of_speech(word) == PartOfSpeech[tag]


def test_language_detection():
    assert [detect_language(some) for some in (["WiFi 很快"], ["fine"], ["好的", "fine"])] == ["zh", "en", "mixed"]


def test_an_accent_typed_either_way_is_one_word():
    assert set(tokenise(["Caf\xe9 cafe\u0301"], "word", 9).words) == {"caf\xe9"}


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        *(
            (f"{first} Terrible acting.", 2)
            for first in ("Not for me.", "No.", "It is OK.", "So do I.", "I didn't.", "Pure art.", "Guns, cars etc.")
        ),
        *(
            (text, 1)
            for text in ("It is no. 5 on my list.", "Dr. Smith and Mr. Bean act.", "Cars, guns etc. are in it.")
        ),
    ],
)
def test_an_everyday_word_is_no_abbreviation(text, sentences):
    assert len(set(tokenise([text], "word", 100).sentence)) == sentences
