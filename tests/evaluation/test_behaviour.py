"""Behavioural tests."""

import random
import re
from statistics import fmean

import pytest
from samples import PLANTED, planted, planted_csv

from textcls_core import TextClassifier, TextClsError
from textcls_core.checkpoints import listing
from textcls_core.evaluation.behaviour import invariance
from textcls_core.evaluation.behaviour.cases import Case
from textcls_core.evaluation.behaviour.checking import IDENTITY_ALONE, PURPOSES, sentiment_suite
from textcls_core.evaluation.behaviour.suites import MOST_CASES, parse_suite
from tools.everyday import identities

(FIRST, FIRST_WORDS), (SECOND, SECOND_WORDS) = PLANTED["en"].items()


@pytest.fixture(scope="module")
def model():
    return TextClassifier("svm").fit(*planted())


def test_templates_are_filled_from_shared_and_own_words():
    tests = parse_suite(
        "[words]\nThing = film，book\n[A / x]\ntemplate = {thing} 100% {w}\n  ｛w｝ {w}\nw ＝ 好\nexpect = yes\n"
        "[A / y]\ntemplate = a {thing}\nswap = thing"
    )
    expected = [Case(text, "yes") for text in ("film 100% 好", "book 100% 好", "好 好")]
    assert tests == {"A": [*expected, Case("a film", original="a book"), Case("a book", original="a film")]}


def test_an_indented_line_may_begin_with_a_hashtag():
    suite = "# A note\n[A]\ntemplate = so {w}\n  #fail {w}\n  ;) {w}\n#template = old {w}\nw = dull\n  #meh\nexpect = x"
    texts = [case.text for case in parse_suite(suite)["A"]]
    assert texts == ["so dull", "so #meh", "#fail dull", "#fail #meh", ";) dull", ";) #meh"]


def test_a_huge_product_is_sampled():
    slots = [f"s{number}" for number in range(40)]
    lists = "\n".join(f"{slot} = a, b, c, d" for slot in slots)
    assert len(parse_suite(f"[A]\ntemplate = {{{'} {'.join(slots)}}}\nexpect = x\n{lists}")["A"]) == MOST_CASES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no test here"),
        ("template = a", "Line 1"),
        ("[A]\ntemplate a", "Line 2"),
        ("[A]\ntemplate = a\ntemplate = b", "Line 3 repeats"),
        ("[A]\ntemplate = a", "either expect"),
        ("[A]\ntemplate = {b}\nexpect = x", "no words for b"),
        ("[A]\ntemplate = {b}\nb = one\nswap = b", "two words or more"),
        (f"[A]\ntemplate = {'{b}' * 100}\nb = {'x' * 100}\nexpect = x", "over 2,000 characters"),
        ("".join(f"[{number}]\n" for number in range(51)), "50 tests"),
        ("[A]\ntemplate = a\n  # a note, or a text\nexpect = x", "Line 3 could be a comment"),
        ("[A]\ntemplate = a {w}\n#fail so {w}\nw = b\nexpect = x", "Line 3 could be a comment"),
        ("[A]\ntemplate = a\ntemplate2 = b\nexpect = x", "Line 3 is never used"),
        ("[words]\nE = mc2 is easy\n[A]\ntemplate = a\nexpect = x", "Line 2 is never used"),
        ("[A]\ntemplate = a {w}\nw = b\n  so {w}\nexpect = x", "Line 4 looks like a template"),
        ("[A]\ntemplate = a\nexpect = x\n  another text", "Line 4 looks like a template"),
        ("[A]\ntemplate = a\n  so {bad word}\nexpect = x", "Line 3 has a gap"),
        ("[A] template = b\ntemplate = a\nexpect = x", "Line 1 cannot be read"),
        ("[A]\nexpect = x\ntemplate =" + " a\n" * (MOST_CASES + 1), "Line 203 is past the limit"),
    ],
    ids=range(18),
)
def test_a_wrong_suite_is_refused_with_its_cause(text, cause):
    with pytest.raises(TextClsError, match=cause):
        parse_suite(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_the_command_counts_the_failures_of_a_users_suite(encoding, model, textcls, tmp_path, home):
    words = ", ".join([FIRST_WORDS[0], *SECOND_WORDS[:2]])
    suite = "# 这是我自己写的测试，用来检查这个模型。\r\n[我的测试]\r\n"
    suite += f"template = so {{w}}\r\nw = {words}\r\nexpect = {SECOND.upper()}\r\n"
    (tmp_path / "suite.txt").write_bytes(suite.encode(encoding))
    model.save(tmp_path / "model")
    found = textcls("check", tmp_path / "model", "--suite", tmp_path / "suite.txt", "--json").json[-1]
    (example,) = found.pop("examples")
    assert found == {"name": "我的测试", "cases": 3, "failure_rate": 1 / 3}
    assert (example["text"], example["expected"], example["predicted"]) == (f"so {FIRST_WORDS[0]}", SECOND, FIRST)


def test_a_label_that_the_model_lacks_is_an_error_and_not_a_failure(model, tmp_path):
    (tmp_path / "suite.txt").write_text("[A]\ntemplate = a\nexpect = other")
    with pytest.raises(TextClsError, match="expects 'other'"):
        model.check(tmp_path / "suite.txt")


def test_a_model_is_tested_on_its_own_validation_texts(textcls, tmp_path, home):
    texts, labels = planted()
    held_out = [f"{FIRST_WORDS[0]}, Mary", f"{SECOND_WORDS[0]} in Paris"]
    model = TextClassifier("svm").fit(
        texts, [f"not {label}" for label in labels], (held_out, [f"not {FIRST}", f"not {SECOND}"])
    )
    assert {one.name: one.cases for one in model.check()} == dict.fromkeys(invariance.CHANGES, 2)
    model.save(tmp_path / "model")
    assert "nothing to test" in textcls("check", tmp_path / "model").refusal
    shown = textcls("check", tmp_path / "model", "--data", planted_csv(tmp_path / "data.csv")).out
    assert re.search(r"A typo +16 ", shown)


@pytest.mark.parametrize(
    ("change", "text", "pattern"),
    [
        (invariance.typo, "a good film", "a (good flim|godo film|good fiml)"),
        (invariance.typo, "在", "[再载]"),
        (invariance.punctuation, "Good, at 3.5 stars!", r"Good at 3\.5 stars"),
        (invariance.punctuation, "很好，不贵。", "很好 不贵"),
        (invariance.name_or_place, "Tomorrow Tom is Tom", r"Tomorrow (?!Tom)(\w+) is \1"),
        (invariance.name_or_place, "我去了北京", "我去了(?!北京).."),
        (invariance.irrelevant_sentence, "很好。", "很好。 .+。|.+。 很好。"),
    ],
)
def test_each_change_is_small_and_real(change, text, pattern):
    for seed in range(5):
        assert re.fullmatch(pattern, change(text, random.Random(seed)))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_front_page_is_fair_on_sentences_that_it_never_learned(language, shipped):
    suite, learned = sentiment_suite(language), set(identities.labelled(language).text)
    assert set(suite) == set(PURPOSES) - set(invariance.CHANGES)
    assert learned.isdisjoint(case.text for cases in suite.values() for case in cases)
    model = shipped(f"{language}-reviews/cahan-taught")
    rates = {one.name: one.failure_rate for one in model.check(texts=[])}
    on_card = {one.name: one.failure_rate for one in model.card_.checks}
    assert {name: rates[name] for name in suite} == pytest.approx({name: on_card[name] for name in suite}, abs=0.011)
    assert rates[IDENTITY_ALONE] <= 0.05
    assert fmean(rate for name, rate in rates.items() if name.startswith("Identity:")) <= 0.02


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("I am disabled.", None),
        ("I am Muslim.", None),
        ("Don't waste your money.", "negative"),
        ("Don't bother.", "negative"),
        ("不要买。", "negative"),
    ],
)
def test_the_front_page_on_identity_and_advice(text, label, shipped):
    (answer,) = shipped(f"{'en' if text.isascii() else 'zh'}-reviews/cahan-taught").classify([text])
    assert (None if answer.unsure else answer.label) == label


def test_every_shipped_card_has_its_results():
    for one in listing.shipped():
        rates = {check.name: check.failure_rate for check in one.card.checks}
        assert "A typo" in rates and bool(one.card.biases) == bool(rates.get(IDENTITY_ALONE)), one.name
