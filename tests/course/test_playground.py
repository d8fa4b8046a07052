"""The toy tasks, and the playground's queue."""

import pandas as pd
import pytest
from samples import planted

from benchmarks.live import wait_for
from textcls_core import load_corpus
from textcls_core.course.first_tries import first_try
from textcls_core.course.player import play
from textcls_core.course.playground import Setup, example_of, window_over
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


def test_the_frame_is_as_wide_as_the_network_sees_and_ends_at_the_opinion():
    tokens = ["a"] * 9 + ["good"] + ["a"] * 20
    assert window_over(tokens, Setup(kernel_size=3, layers=2).reach) == range(5, 10)
    assert window_over(tokens, Setup(kernel_size=7, layers=3).reach) == range(19)
    assert window_over(["short"], 3) == range(1)


def test_tries_take_turns_match_python_give_way_and_outlive_their_process():
    turns, setup = Turns(), Setup(kernel_size=3, language="zh")
    turns._player.kill()
    lost = turns.join(setup, "ann")
    wait_for(lambda: lost.ended and not len(turns._queue))
    assert "ended unexpectedly" in lost.error

    begun, waiting = turns.join(Setup(model="bigru"), "ann"), turns.join(Setup(seed=1), "ann")
    shared = turns.join(setup, "ann")
    assert turns.join(setup, "bob") is shared and turns.ahead_of(shared) == 2
    for one in (begun, waiting, shared):
        turns.leave(one, "ann")
    assert turns.ahead_of(shared) == 1
    wait_for(lambda: shared.ended)
    turns._player.kill()
    assert [len(one.timeline.snapshots) for one in (begun, waiting, shared)] == [1, 0, 20]

    last, epoch = shared.timeline.snapshots[-1], setup.job().run().header_.history[-1]
    assert (last.accuracy, last.validation_loss) == pytest.approx(
        (epoch.validation_accuracy, epoch.validation_loss), abs=1e-4
    )
    assert shared.timeline.labels[last.reading.likeliest] == example_of(setup.task, "zh")[1]


def test_a_saved_corpus_keeps_a_name_that_the_catalogue_gains(home, monkeypatch):
    texts, labels = planted()
    with monkeypatch.context() as earlier:
        earlier.setattr("textcls_core.data.library.CATALOGUE", {})
        Library().save("toy-order", pd.DataFrame({"text": texts, "label": labels, "split": "train"}))
    assert load_corpus("toy-order").rows.text.tolist() == texts


def test_the_first_try_is_what_playing_gives():
    stored = first_try("zh").timeline
    played = play(first_try("zh").setup)
    assert (played.tokens, played.hashes) == (stored.tokens, stored.hashes)
    assert [one.validation_loss for one in played.snapshots] == pytest.approx(
        [one.validation_loss for one in stored.snapshots], abs=0.05
    )
