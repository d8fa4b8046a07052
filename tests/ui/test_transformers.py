"""Backbones, heads and the learning curve, in the app."""

import re

import pytest
from driving import expect, go, open_at, press, settle
from visiting import (
    click,
    finished,
    has_button,
    labelled,
    open_tab,
    rerun,
    save_planted,
    shown,
    source_ids,
    turn_to,
    visit,
)

from textcls_core.job import Job


def test_a_download_is_asked_for_survives_a_break_and_leads_to_a_trained_model(hub, runs_at_once):
    save_planted("mine")
    app = visit("Train", task="mine", train="frozen-encoder")
    assert has_button(app, "e5-small-v2 (134 MB)") and not has_button(app, "Start training")
    box = labelled(app.selectbox, "Pretrained encoder")
    box.options.append("tiny/bert")  # as if it were typed
    box.set_value("tiny/bert")
    rerun(app)
    assert hub.asked == []
    click(app, "Ask the hub for its size")
    hub.broken = True
    assert "could not be downloaded" in shown(click(app, "Download tiny/bert (0 MB)"))
    hub.broken = False
    click(app, "Download tiny/bert (0 MB)")
    assert "frozen-encoder-run1" in source_ids(click(click(app, "Start training"), "Classify with it"))
    (picture,) = [one for one in turn_to(app, "Inside").get("bidi_component") if one.proto.component_name == "picture"]
    assert "[CLS]" in str(picture.proto)


def test_a_shipped_adapter_is_scored_at_once_and_offers_its_backbone_to_classify(home, monkeypatch):
    asked = {"task": "en-reviews", "model": "bert"}
    for name in ("Evaluate", "Compare"):
        app = visit(name, **asked)
        assert app.get("vega_lite_chart") and "not on this machine" not in shown(app)
    for name in ("Classify", "Attention", "Inside"):
        app = visit(name, **asked)
        assert any("e5-small-v2 (134 MB)" in button.label for button in app.button) and not app.error
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    app = visit("Classify", **asked)
    assert "Your teacher can fetch it" in shown(app) and not any("Download" in button.label for button in app.button)


def test_a_head_is_enlarged_followed_and_switched_off(page):
    save_planted("mine")
    finished(Job(model="transformer", data="mine", options={"embedding": "random", "heads": 2, "epochs": 3}))
    open_at(page, "/Inside?task=mine&stage=self_attention")
    page.get_by_role("textbox").fill("Our room was lovely <x>")
    expect(page.locator("[data-token]")).to_have_count(7)
    expect(page.locator(".tc-head-grid button")).to_have_count(4)
    page.get_by_title("Layer 2 · Head 1").click()
    settle(page)
    expect(page.locator(".tc-head > b")).to_have_text("Layer 2 · Head 1")
    looking, looked_at = (page.locator(".tc-links > div").nth(side).locator("span") for side in (0, 1))
    expect(looking).to_have_text(["Our", "room", "was", "lovely", "<", "x", ">"])
    looking.nth(1).hover()
    assert 95 < sum(int(one.get_attribute("data-share")[:-1] or 0) for one in looked_at.all()) < 105

    said = page.get_by_text(re.compile("^Heads switched off"))
    expect(said).to_have_text(re.compile(r"off: 0\..* \+0\.00"))
    drawn = page.locator('[data-drawn="output"]').last
    whole = drawn.text_content()
    press(page, "Switch this layer's heads off")
    expect(drawn).not_to_have_text(whole)
    expect(said).to_have_text(re.compile(r"off: 2\..* [-+](?!0\.00)"))
    page.reload()
    expect(page.locator(".tc-off")).to_have_count(2)
    settle(page)
    press(page, "Switch this head on")
    expect(said).to_contain_text("off: 1.")


def test_a_linear_models_terms_add_up_to_its_score(shipped):
    model, app = shipped("en-reviews/svm").trained_, visit("Inside", task="en-reviews", model="svm", stage="sum")
    terms, text = app.dataframe[0].value, app.text_area[0].value
    score = model.logits(model.featuriser.encode(model.read([text]))).max().item()
    assert f"add up to {score:.3f}" in shown(app) and any(" " in term for term in terms["term"])
    assert [term for term in terms["term"] if term not in text] == ["bias"]


def test_a_learning_curve_is_drawn_and_found_again_from_runs(runs_at_once):
    save_planted("mine")
    finished(Job(model="svm", data="mine"))
    app = open_tab(visit("Compare", task="mine"), "Learning curve")
    labelled(app.slider, "Draws").set_value(1)
    charts = len(rerun(app).get("vega_lite_chart"))
    assert len(click(app, "Draw the curve").get("vega_lite_chart")) == charts + 1 and not app.error
    click(turn_to(app, "Runs"), "Open it on Compare")
    assert "SVM, CGGA" in labelled(app.selectbox, "Run").options[0]


@pytest.mark.long
def test_a_double_click_draws_one_learning_curve(page):
    save_planted("mine")
    finished(Job(model="svm", data="mine"))
    open_at(page, "/Compare?task=mine&comparison=curve")
    page.get_by_role("button", name="Draw the curve").dblclick(delay=60)
    expect(page.locator("g.mark-symbol.role-mark path")).to_have_count(4)
    expect(page.get_by_role("button", name="Stop run")).to_have_count(0)
    go(page, "Runs")
    expect(page.get_by_role("button", name="Open it on Compare")).to_have_count(1)
