"""Asking a language model on Classify."""

from urllib.parse import parse_qs, urlsplit

import pytest
from language_models import build_language_model
from visiting import click, labelled, rerun, save_planted, shown, visit

from textcls_core import load, zero_shot
from textcls_core.checkpoints.listing import of_runs
from textcls_core.models.backbones.language_model import LanguageModel
from textcls_core.runs.run import runs

KEEP = "Keep it as a model, to evaluate and compare"
EXAMPLES = "Examples, one on each line"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build_language_model(tmp_path_factory.mktemp("llama"), "llama")


@pytest.fixture
def asking(folder, home, monkeypatch):
    monkeypatch.setattr("textcls_core.models.backbones.language_model.SUGGESTED", (LanguageModel(str(folder)),))

    def opened(classes="nice\nbad: filthy\nodd"):
        app = visit("Classify", input="classes", way="prompt")
        app.text_area[0].set_value("a lovely room")
        app.text_area[1].set_value(classes)
        labelled(app.text_area, "The prompt").set_value("{text} Is it {classes}?")
        labelled(app.text_area, EXAMPLES).set_value("Nice: splendid")
        return rerun(app)

    return opened


def test_the_size_is_stated_and_nothing_is_downloaded_before_a_press(home, hub, monkeypatch):
    assert labelled(visit("Classify", input="classes", way="prompt").button, "Download google/flan-t5-base (994 MB)")
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    app = visit("Classify", input="classes", way="prompt")
    assert "textcls download hf" in shown(app).replace("\\", "").replace("\u2060", "")
    assert not any("Download" in button.label for button in app.button) and hub.asked == []


def test_it_shows_what_the_model_read_and_a_link_gives_the_same_answer(asking, folder):
    app = asking()
    settings = {"prompt": "{text} Is it {classes}?", "examples": [("splendid", "nice")]}
    classes = {"nice": "", "bad": "filthy", "odd": ""}
    (answer,) = zero_shot(classes, model=folder, **settings).classify(["a lovely room"])
    assert f"{answer.label} <small>{answer.confidence:.1%}" in shown(app)
    assert "splendid Is it nice, filthy, odd?<|end|>\n<|start|>assistant\nnice<|end|>" in app.code[0].value

    labelled(app.toggle, "Do not correct its leaning").set_value(True)
    (raw,) = zero_shot(classes, model=folder, correct_leaning=False, **settings).classify(["a lovely room"])
    link = next(code.value for code in click(rerun(app), "Share").code if "text=" in code.value)
    assert f"{raw.label} <small>{raw.confidence:.1%}" in shown(visit("Classify", **parse_qs(urlsplit(link).query)))

    labelled(app.toggle, "Show which words mattered").set_value(True)
    assert "tc-token" in shown(rerun(app))


def test_a_faulty_example_is_named_and_what_was_typed_stays(asking):
    app = asking()
    for typed, said in (("no colon", "a colon"), ("great: lovely", "not one of")):
        labelled(app.text_area, EXAMPLES).set_value(typed)
        assert said in rerun(app).error[0].value and labelled(app.text_area, EXAMPLES).value == typed


def test_it_is_kept_under_a_corpuss_labels_and_opens_on_evaluate(asking):
    rows = save_planted("mine", count=60)
    app = asking()
    labelled(app.toggle, KEEP).set_value(True)
    rerun(app).selectbox[-1].set_value("mine")
    labelled(rerun(app).selectbox, "What the model calls good").set_value("nice")
    click(rerun(app), "Add this model")
    (kept,) = of_runs("")
    assert (kept.header.labels, kept.header.options["answers"]) == (["good", "bad", "odd"], ["nice", "filthy", "odd"])
    test = rows[rows.split == "test"]
    assert kept.card.test.accuracy == pytest.approx(load(kept.folder).score(test.text, test.label))
    for page, choices in (
        ("Evaluate", {}),
        ("Evaluate", {"detail": "card", "view": "card"}),
        ("Classify", {}),
        ("Attention", {}),
    ):
        app = visit(page, task="mine", **choices)
        assert not app.error and "from the hub" in shown(app)


def test_a_visitor_cannot_have_it_read_a_large_corpus(asking, monkeypatch):
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    app = asking()
    labelled(app.toggle, KEEP).set_value(True)
    rerun(app).selectbox[-1].set_value("zh-reviews")
    assert "at most 60,000 characters" in rerun(app).error[0].value
    app = asking()
    labelled(app.toggle, KEEP).set_value(True)
    click(rerun(app), "Add this model")
    (run,) = runs()
    assert run.manifest.owner and run.has_model
