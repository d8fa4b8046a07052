"""The verdict on CAHAN's claim follows from the figures."""

import pytest

from textcls_core.explain.repeats import Change, phrase_shares, repeated_phrase, verdict


@pytest.mark.parametrize(
    ("han", "cahan", "said"),
    [
        ((72, 39), (76, 40), "behave alike"),
        ((70, 60), (70, 30), "agrees"),
        ((70, 30), (70, 60), "goes against"),
        ((20, 60), (20, 30), "does not fall"),
    ],
)
def test_the_verdict(han, cahan, said):
    assert said in verdict(Change(*han), Change(*cahan))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("The plot is dull. A fine cast. But the Plot is dull, sadly.", "plot is dull"),
        ("Loud music all night. Loud music all night! So loud.", "loud"),
        ("The cast is fine. The end is dull.", ""),
    ],
)
def test_the_repeated_phrase_is_found(shipped, text, phrase):
    assert repeated_phrase(shipped("en-reviews/han").explain(text)) == phrase


def test_a_phrase_is_not_found_inside_a_word(shipped):
    assert list(phrase_shares(shipped("en-reviews/han").explain("It is art. A slow start."), "art")) == [1]
