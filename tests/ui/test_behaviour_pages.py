"""Hub classifiers, classes from their names, behavioural tests and similar texts, in the app."""

import pytest
from backbones import build_classifier
from driving import alerts, box, expect, fill, open_at, press, settle, tab
from samples import PLANTED
from visiting import (
    choose,
    click,
    enter,
    finished,
    has_button,
    open_tab,
    save_planted,
    shown,
    source_ids,
    turn_to,
    visit,
)

from textcls_core.job import Job
from textcls_core.runs.run import runs


def test_a_hub_model_is_downloaded_when_asked_matched_to_a_corpus_and_compared(hub, home, tmp_path):
    save_planted("mine")
    finished(Job(model="svm", data="mine"))
    folder = build_classifier(tmp_path / "served", labels=("LABEL_0", "LABEL_1", "ODD"))
    hub.files = {file.name: file.read_bytes() for file in folder.iterdir()}
    app = visit("Classify", task="mine", input="hub")
    enter(app, "Its name on Hugging Face, or its folder", "tiny/bert")
    assert hub.asked == []
    click(app, "Ask the hub for its size")
    click(app, "Download tiny/bert (0 MB)")
    choose(app, "Test it on a corpus, to compare it with that corpus's models", "mine")
    for number, label in enumerate(PLANTED["en"]):
        assert not has_button(app, "Add this model")
        choose(app, f"What the model calls {label}", f"LABEL_{number}")
    assert "hub-encoder-run2" in source_ids(click(app, "Add this model"))
    said = shown(turn_to(app, "Compare")).replace("\\", "")
    assert "The test is McNemar" in said and "#2 bert" in said
    for name in ("Attention", "Inside", "Evaluate", "Runs", "Train"):
        assert not visit(name, task="mine", model="hub-encoder-run2", runs="2").error


@pytest.mark.long
def test_a_double_click_adds_a_hub_model_once(page, tmp_path):
    open_at(page, "/?input=hub")
    fill(page, "Its name on Hugging Face, or its folder", build_classifier(tmp_path / "model"), "textbox")
    page.get_by_role("button", name="Add this model").dblclick(delay=60)
    expect(alerts(page).first).to_contain_text("The model was added.")
    settle(page)
    assert len(runs()) == 1


def test_a_visitor_cannot_open_a_hub_model(home, monkeypatch):
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    assert "Hugging Face" not in shown(visit("Classify", input="hub"))


def test_own_classes_offer_their_encoder(home):
    assert any("MiniLM" in button.label for button in visit("Classify", input="classes").button)


def test_own_classes_are_answered_with_a_heatmap(home, tiny_backbones):
    app = visit("Classify", input="classes")
    app.text_area[1].set_value("<b>好: 很好\n坏：很坏").run()
    assert "&lt;b&gt;好" in shown(app) and "log-odds" in shown(app) and not app.error
    assert "same name" in app.text_area[1].set_value("a\na").run().error[0].value


def test_a_test_of_ones_own_shows_its_failures_and_an_answer_its_similar_texts(home):
    save_planted("mine")
    finished(Job(model="svm", data="mine"))
    app = open_tab(visit("Evaluate", task="mine"), "Behaviour")
    enter(app, "Your tests", "[<i>Mine]\ntemplate = so {w}\nw = splendid\nexpect = bad")
    assert "1 of 1 cases fail." in shown(choose(app, "Test", "<i>Mine"))
    assert click(app, "Heatmap").text_area[0].value == "so splendid"
    assert shown(enter(app, "Show similar training texts", True)).count("; similarity ") == 4


@pytest.mark.long
def test_a_cell_opens_its_failures_and_a_failure_its_heatmap_and_similar_texts(page):
    save_planted("mine")
    finished(Job(model="svm", data="mine"))
    open_at(page, "/Evaluate?task=mine")
    tab(page, "Behaviour")
    page.get_by_text("Add a test of your own").click()
    (_, words), (other, _) = PLANTED["en"].items()
    fill(page, "Your tests", f"[<i>Mine]\ntemplate = so {{w}}\nw = {words[0]}\nexpect = {other}", "textbox")
    cells = page.locator("g.mark-rect.role-mark path")
    cells.nth(1).click(force=True)
    expect(box(page, "Test")).to_have_value("A typo")
    settle(page)
    cells.first.click(force=True)
    expect(page.get_by_text("1 of 1 cases fail.")).to_be_visible()
    press(page, "Heatmap")
    expect(page.get_by_role("textbox")).to_have_value(f"so {words[0]}")
    page.get_by_text("Show similar training texts").click()
    expect(page.get_by_text("; similarity ")).to_have_count(4)
