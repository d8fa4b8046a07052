"""Watching a run learn on Train, over the previous run; and the Playground's tries."""

import zipfile
from io import BytesIO
from types import SimpleNamespace

import pytest
from driving import expect, new_page, open_at
from visiting import click, finished, labelled, rerun, save_planted, shown, visit, watched

from textcls_core.checkpoints.archive import as_zip
from textcls_core.checkpoints.listing import of_run
from textcls_core.course.turns import Try
from textcls_core.data.library import Library
from textcls_core.explain.timeline import Timeline
from textcls_core.job import Job
from textcls_core.runs.change import Change, previous_run
from textcls_core.runs.run import Run, runs
from textcls_core.runs.status import Status
from textcls_core.runs.summary import RunSummary

TYPED = "<b>zq7</b> a splendid room"
BOX = "A text to follow in training"


@pytest.fixture
def no_folds(monkeypatch):
    monkeypatch.setattr("textcls_core.experiments.cross_validation.cross_validator", lambda *arguments: None)


def test_a_second_run_is_drawn_over_the_first_and_one_press_repeats_both(runs_at_once, no_folds):
    rows = save_planted("mine")
    app = visit("Train", task="mine", train="ccnn", preset="tiny")
    labelled(app.text_input, BOX).set_value(TYPED)
    click(app, "Start training")
    assert "could be luck" not in shown(app)
    labelled(app.number_input, "Kernel size").set_value(6)
    assert "can see 6 tokens" in shown(rerun(app))
    click(app, "Start training")

    (view,) = watched(app)
    assert view["timeline"]["sentence"] == TYPED and len(view["timeline"]["snapshots"]) >= 15
    assert set(view["texts"]) == set(rows.text[rows.split == "validation"])
    assert [(line["name"], line["look"]) for line in view["charts"][0]["lines"]] == [
        ("#1 CNN", "previous"),
        ("#2 CNN", "main"),
    ]
    assert "**Kernel size 3 → 6**" in shown(app) and "That could be luck." in shown(app)
    with zipfile.ZipFile(BytesIO(as_zip(of_run(Run(2))))) as download:
        assert not any(b"zq7" in download.read(name) for name in download.namelist())

    click(app, "Repeat both with three seeds")
    repeated = RunSummary.of(Run(3))
    assert [(row.arm, row.finished) for row in repeated.table().rows] == [
        ("#1 (Kernel size 3)", 3),
        ("#2 (Kernel size 6)", 3),
    ]
    assert not repeated.run.timeline_file.exists() and app.dataframe

    compared = click(visit("Train", task="mine", run="2"), "Compare it")
    assert [box.value for box in compared.selectbox if "model" in box.label] == ["ccnn-run2", "ccnn-run1"]

    Library().delete("mine", Library().stamp("mine"))
    assert watched(visit("Train", run="2"))[0]["texts"] == []


def test_a_visitor_sees_nothing_of_another_visitors_sentence_or_run(runs_at_once, monkeypatch):
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    first, second = (visit("Train", task="toy-order", train="svm") for _ in range(2))
    labelled(first.text_input, BOX).set_value(TYPED)
    assert watched(click(first, "Start training"))[0]["timeline"]["sentence"] == TYPED
    assert "zq7" not in str(watched(visit("Train", task="toy-order", run="1")))
    click(second, "Start training")
    assert len(runs()) == 2 and "zq7" not in str(watched(second)) and "same settings" not in shown(second)


def with_answers(right, **settings):
    """A finished run whose validation answers are these."""
    run = finished(Job(model="svm", data="mine", **settings))
    Timeline(validation_digest="the same", right=right).write(run.timeline_file)
    return RunSummary.of(run)


def test_the_sentence_says_what_changed_and_whether_luck_could_explain_it(home):
    save_planted("mine")
    save_planted("other", seed=1)
    first = with_answers("1" * 80 + "0" * 20)
    finished(Job(model="svm", data="other"))
    close = with_answers("0" * 3 + "1" * 79 + "0" * 18, options={"c": 2.0})
    assert previous_run(close).run == first.run and previous_run(first) is None
    change = Change(first, close)
    assert list(change.settings) == ["c"]
    assert change.effect().startswith("1.0 points lower (−") and change.effect().endswith("That could be luck.")
    assert "15.0 points higher (+" in Change(first, with_answers("1" * 95 + "0" * 5, options={"c": 3.0})).effect()
    assert Change(first, with_answers("1" * 82 + "0" * 18, seed=1)).effect() == "2.0 points higher. That is luck alone."

    older = RunSummary.of(finished(Job(model="knn", data="mine")))  # it has no timeline
    change = Change(first, older)
    gain, low, high = change.gain
    assert change.settings == {"model": ("svm", "knn")} and low < gain < high
    assert gain == older.checkpoint.card.validation.accuracy - first.checkpoint.card.validation.accuracy


def test_a_run_of_an_earlier_release_shows_its_curves_on_an_axis_of_ten_points_or_more(own_model):
    own_model.write_status(Status(state="finished", losses=[(0.5, 0.6), (1.5, 0.4)]))
    (view,) = watched(visit("Train"))
    accuracy, loss = view["charts"]
    assert [epoch for epoch, _ in accuracy["lines"][-1]["points"]] == [1, 2]
    assert accuracy["range"][0] <= 0.9 < accuracy["range"][1] == 1
    assert loss["lines"][0]["points"] == [[0.5, 0.6], [1.5, 0.4]]


def test_moving_a_knob_replaces_the_try_that_is_running(home, monkeypatch):
    joined, left = [], []

    def join(setup, watcher):
        joined.append(Try(setup))  # it ends only when the test says so
        return joined[-1]

    turns = SimpleNamespace(join=join, leave=lambda one, watcher: left.append(one), ahead_of=lambda one: 1)
    monkeypatch.setattr("textcls_ui.playground.board.turns", lambda: turns)
    app = visit("Playground")
    assert not joined and watched(app)[0]["accuracies"][-1] == "100.0%"
    for seed in (1, 1, 2):
        labelled(app.slider, "Seed").set_value(seed)
        rerun(app)
    assert [one.setup.seed for one in joined] == [1, 2] and left == joined[:1]
    assert (watched(app)[0]["title"], watched(app)[0]["waiting"]) == (
        "#2 CNN, kernel 3, seed 2",
        "You are number 1 in the queue.",
    )

    joined[-1].ended = True
    labelled(app.text_input, BOX).set_value(TYPED)
    assert watched(rerun(app))[0]["title"].startswith("#2 ") and joined[-1].setup.sentence == TYPED


def test_the_view_plays_slides_shows_a_dots_text_and_follows_a_typed_text(browser, site):
    page = new_page(browser, site[1], reduced_motion="no-preference")
    open_at(page, "/Playground")
    expect(page.locator(".tc-big")).to_have_text("100.0%")
    page.locator(".tc-slider").press("Home")
    expect(page.locator(".tc-when")).to_have_text("Before training")
    assert 150 < page.locator(".tc-wrong").count() < 250
    page.locator(".tc-dots").press("ArrowRight")
    expect(page.locator(".tc-tip")).to_contain_text("we went by")

    page.get_by_role("textbox", name=BOX).fill("not very good")
    page.keyboard.press("Enter")
    expect(page.locator(".tc-word > span")).to_have_text(["not", "very", "good"])
