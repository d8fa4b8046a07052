"""Attention."""

import json
import re

import pytest
from driving import (
    answer,
    expect,
    fill,
    go,
    open_at,
    pick,
    press,
    tab,
)
from samples import as_long
from visiting import (
    choose,
    downloaded,
    labelled,
    open_tab,
    rerun,
    shown,
    turn_to,
    visit,
)

from textcls_core.models.trained import TrainedModel


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"model": ["cgga", "wca-dcnn"]}, ["Head 4", "Mean of the heads", "won the max pooling"]),
        ({"model": ["cahan-sum", "svm"]}, ["Gate λ", "of its sentence", "adds to the label"]),
        ({"model": "gcn-attention", "method": "integrated-gradients"}, ["grow from zero"]),
        ({"view": "methods"}, ["Occlusion", "Shapley"]),
        ({"view": "faithful", "model": ["han", "svm"]}, ["for random words", "made equal"]),
        ({"view": "sentences", "model": ["han", "svm"]}, ["extract alone", "does not read sentence by sentence"]),
        ({"view": "repeats"}, ["No phrase occurs in two sentences"]),
        ({"view": "repeats", "example": "repeats"}, ["“隔音太差” gets", "the paper's claim"]),
        ({"view": "what-if"}, ["Struck out: 0"]),
        ({"model": ["cgga", "han"], "method": "contribution"}, ["the bias adds", "the log-odds of"]),
    ],
)
def test_attention(query, expected):
    app = visit("Attention", **query)
    assert not app.error and [part for part in expected if part not in shown(app)] == []


def test_one_switch_turns_from_looking_to_adding_and_follows_the_user():
    app = visit("Classify", model="cgga")
    assert "the log-odds of" not in shown(app)
    assert "the log-odds of “positive” against “negative”" in shown(open_tab(app, "What each word adds"))
    assert "the bias adds" in shown(turn_to(app, "Attention"))
    assert "when this word alone is deleted" in shown(choose(app, "Method", "Occlusion"))
    assert "Mean of the heads" in shown(open_tab(app, "Where it looks"))
    assert labelled(app.selectbox, "Method").value is None


def test_a_missing_backbone_leaves_the_other_models_heatmap(home):
    app = visit("Attention", model=["bert", "han"])
    assert "not on this machine" in shown(app) and "tc-token" in shown(app)


def test_a_method_has_one_colour_in_both_faithfulness_charts():
    charts = visit("Attention", model="han", view="faithful").get("vega_lite_chart")
    scales = [json.loads(chart.proto.spec)["layer"][0]["encoding"]["color"]["scale"] for chart in charts]
    assert len(scales) == 2 and scales[0] == scales[1] and len(set(scales[0]["range"])) == len(scales[0]["domain"]) == 6


def test_striking_words_by_mouse_and_keyboard(page):
    open_at(page, "/Attention?view=what-if")
    fill(page, "Text", "房间很干净。但是隔音太差。", "textbox")
    before, struck = answer(page).inner_text(), page.locator('.tc-token[aria-pressed="true"]')
    page.locator(".tc-meter[role=button]").last.click()
    expect(answer(page)).to_contain_text("positive")
    assert "".join(struck.all_inner_texts()) == "但是隔音太差。"
    page.keyboard.press("Enter")
    expect(answer(page)).to_have_text(before)
    for key in ("Home", "ArrowRight", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_text("Struck out: 1 of")).to_be_visible()
    assert struck.all_inner_texts() == ["房间"]
    press(page, "Find deletions that flip the label")
    expect(answer(page)).not_to_contain_text(before.split()[0])

    go(page, "Inside")
    page.get_by_role("button", name="Prediction").click()
    expect(answer(page)).to_have_text(before)


@pytest.mark.long
def test_strikes_outlast_a_language_a_second_model_a_tab_and_a_reload(page):
    open_at(page, "/Attention?view=what-if")
    for place in (3, 5):
        page.locator(".tc-token").nth(place).click()
    expect(page.get_by_text("Struck out: 2 of")).to_be_visible()
    struck, sure = page.locator('.tc-token[aria-pressed="true"]'), page.locator(".tc-answer small").first
    words, probability = struck.all_inner_texts(), sure.inner_text()
    changes = (
        lambda: pick(page, "Models", "svm"),
        lambda: (tab(page, "Key sentences"), tab(page, "What if?")),
        lambda: tab(page, "中文"),
        page.reload,
    )
    for change in changes:
        change()
        expect(struck).to_have_text(words)
        expect(sure).to_have_text(probability)
    press(page, "全部恢复")
    expect(struck).to_have_count(0)


@pytest.mark.parametrize("view", ["heatmap", as_long("methods"), as_long("faithful"), "what-if", "sentences"])
def test_every_tab_warns_of_a_wrong_language_and_a_cut_text(view):
    app = visit("Attention", model="han", view=view)
    app.text_area[0].set_value("Dull. " * 300)
    said = [warning.value for warning in rerun(app).warning]
    assert sum("looks English" in one for one in said) == sum("cut short" in one for one in said) == 1


def test_exports_show_what_the_screen_shows():
    app = visit("Attention", model=["cgga", "han"], lang="zh")
    cgga_name, cgga = downloaded(app, "SVG", 0)
    han_name, plain = downloaded(app, "HTML", 1)
    next(toggle for toggle in app.toggle if "句内" in toggle.label).set_value(True)
    within = downloaded(rerun(app), "HTML", 1)[1]
    assert cgga_name.startswith("zh-reviews-cgga-attention-") and han_name.startswith("zh-reviews-han-attention-")
    assert "zh-reviews/cgga" in cgga.decode() and "4" in cgga.decode() and "正面" in cgga.decode()
    shades = re.compile(r'class="tc-token[^>]*style="([^"]*)"')
    on_screen = [found for element in app.get("html") if (found := shades.findall(element.proto.body))][-1]
    assert shades.findall(within.decode()) == on_screen != shades.findall(plain.decode())
    assert not re.search("positive|Attention", re.sub(r"(?s)<style.*?</style>", "", within.decode()))


@pytest.mark.parametrize("page", ["Classify", "Attention"])
def test_a_typed_text_is_tokenised_once_and_gets_its_warning(page, monkeypatch):
    text = f"The {page} page was a wonderful surprise 🦩"
    read = []
    real = TrainedModel.read
    monkeypatch.setattr(
        TrainedModel, "read", lambda model, texts, *more: read.extend(texts) or real(model, texts, *more)
    )
    app = visit(page, task="en-reviews", model="han")
    app.text_area[0].set_value(text).run()
    assert read.count(text) == 1 and "cannot read these emoji" in shown(app)
