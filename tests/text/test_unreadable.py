"""Texts that a model cannot read, and texts with characters that a reader does not see."""

import pytest

from textcls_core import load
from textcls_core.models.backbones.backbone import DEFAULTS
from textcls_core.text.language import detect_language, language_of
from textcls_core.text.tokens import tokenise

OTHERS = [
    "Этот фильм ужасный",
    "이 영화는 정말 최악이었다",
    "هذا الفيلم سيء جدا",
    "यह फिल्म बहुत बेकार है",
    "หนังเรื่องนี้แย่มาก",
    "この映画は最悪でした",
    "Der Film war furchtbar und langweilig",
    "La película es muy aburrida",
]


@pytest.fixture(scope="module")
def model():
    return load("en-reviews/svm")


@pytest.mark.parametrize("text", OTHERS)
def test_another_language_is_flagged_and_gets_the_multilingual_backbone(model, text):
    assert language_of(text) == "other"
    answer = model.classify([text])[0]
    assert answer.unfamiliar and "another language" in " ".join(answer.warnings)
    assert "multilingual" in DEFAULTS[detect_language([text] * 5)].name


@pytest.mark.parametrize(
    ("text", "language"),
    [("A café with a naïve charm, à la mode", "en"), ("The β version of Die Hard", "en"), ("这个の字很可爱", "zh")],
)
def test_a_borrowed_word_does_not_change_a_texts_language(text, language):
    assert language_of(text) == language


def test_a_word_keeps_its_combining_marks():
    assert tokenise(["यह किताब बहुत अच्छी है"], "word", 50).forms == ["यह", "किताब", "बहुत", "अच्छी", "है"]


def test_emoji_that_the_model_never_learned_are_named(model):
    plain, marked = model.classify(["The ending of this film", "The ending of this film 😡🤮😡"])
    assert not plain.unfamiliar and marked.unfamiliar
    assert marked.warnings == ("The model cannot read these emoji: 😡 🤮",)


@pytest.mark.parametrize(
    "typed",
    [
        "It isn't good. Ter\xadrible and bor\u200bing",
        "It isn't good.\\nTerrible and\\tboring",
        "It isn't good.\\r\\nTerrible and boring\ufeff",
        "It isn&#39;t good._x000D_Terrible and boring",
        "It isn\\'t good. Terrible \\u0061nd boring",
    ],
    ids=ascii,
)
def test_invisible_and_escaped_characters_leave_the_answer_as_it_is(model, typed):
    clean, found = model.predict_proba(["It isn't good. Terrible and boring", typed])
    assert found.tolist() == clean.tolist()


def test_a_windows_path_is_not_an_escape():
    assert tokenise([r"C:\new\table"], "word", 50).forms == ["C", ":", "\\", "new", "table"]
