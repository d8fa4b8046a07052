"""The toy tasks, and the playground's queue."""

import pandas as pd
import pytest
from samples import planted

from benchmarks.live import wait_for
from textcls_core import load_corpus
from textcls_core.course.first_tries import first_try
from textcls_core.course.player import play
from textcls_core.course.playground import REVIEWS, TASKS, Example, Setup
from textcls_core.course.turns import Turns
from textcls_core.data.library import Library
from textcls_core.data.toys import TOYS, opinion_words, toy_rows


@pytest.mark.parametrize("name", TOYS)
def test_a_toy_is_balanced_and_has_one_character_to_a_token_in_chinese(name):
    assert {len(word) for text, _, _ in toy_rows(f"{name}-zh") for word in text.split()} == {1}
    assert set(load_corpus(name).rows.groupby("split").label.value_counts(normalize=True)) == {0.5}


@pytest.mark.parametrize("gap", [2, 4])
def test_negation_counts_at_exactly_its_gap(gap):
    opinions = opinion_words()
    for text, label, _ in toy_rows(f"toy-negation-{gap}"):
        words = text.split()
        (place,) = (place for place, word in enumerate(words) if word in opinions)
        assert words.count("not") == 1
        assert (opinions[words[place]] != label) == (words[place - gap] == "not")


def test_the_bracket_is_as_wide_as_the_network_sees():
    example = Example(label="", probability=0, tokens=["a"] * 20, scores=[], signed=True, anchor=9)
    assert example.bracket(Setup(kernel_size=3, layers=2).reach) == range(5, 10)
    assert example.bracket(Setup(kernel_size=7, layers=3).reach) == range(19)
    assert example.bracket(Setup(model="bigru").reach) == range(20)


def test_tries_take_turns_match_python_and_outlive_their_process():
    turns, setup = Turns(), Setup(kernel_size=3, language="zh")
    turns._player.kill()
    lost, first, second = turns.join(setup), turns.join(setup), turns.join(Setup())
    assert turns.ahead_of(second) >= 1
    wait_for(lambda: second.ended)
    turns._player.kill()
    assert "ended unexpectedly" in lost.error and not first.error
    history = setup.job().run().header_.history
    assert [frame.epoch.validation_loss for frame in first.frames] == pytest.approx(
        [one.validation_loss for one in history], abs=1e-4
    )
    assert [example.probability > 0.9 for example in first.frames[-1].examples] == [True] * 4
    assert first.frames[0].examples != first.frames[-1].examples


def test_a_saved_corpus_keeps_a_name_that_the_catalogue_gains(home, monkeypatch):
    texts, labels = planted()
    with monkeypatch.context() as earlier:
        earlier.setattr("textcls_core.data.library.CATALOGUE", {})
        Library().save("toy-order", pd.DataFrame({"text": texts, "label": labels, "split": "train"}))
    assert load_corpus("toy-order").rows.text.tolist() == texts


def test_the_first_try_is_what_playing_gives():
    stored, frames = first_try("toy-negation-2", "zh"), []
    play(stored.setup, frames.append)
    assert [one.epoch.train_loss for one in frames] == pytest.approx(
        [one.epoch.train_loss for one in stored.frames], abs=0.03
    )
    assert [one.tokens for one in frames[-1].examples] == [one.tokens for one in stored.frames[-1].examples]
    assert all(first_try(task, "en").frames[-1].examples for task in TASKS if task != REVIEWS)
