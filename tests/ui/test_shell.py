"""What every page shares: choices, the URL, Back, and what a reload keeps."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from driving import (
    box,
    expect,
    expect_source,
    go,
    new_page,
    open_at,
    pick,
    settle,
    sources,
    tab,
)
from visiting import labelled, rerun, save_planted, source_ids, turn_to, visit

from textcls_ui.shell.navigation import PAGES
from textcls_ui.shell.resources import Cache


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_with_an_empty_home(page, language, home):
    app = visit(page, lang=language)
    assert not app.error and app.title[0].value.isascii() == (language == "en")


@pytest.mark.long
def test_the_boxes_name_what_is_shown_after_every_change_of_page(page):
    open_at(page, "/?lang=zh-CN&task=en-reviews&model=han")
    for name in ("网络内部", "评估", "注意力", "比较", "分类"):
        go(page, name)
        expect(box(page, "任务")).to_have_value("英文影评")
        expect_source(page, "han", "en-reviews")
    expect(page.get_by_role("textbox")).to_have_value(re.compile("The plot is thin"))
    pick(page, "任务", "中文商品")
    expect(sources(page)).to_have_text("HAN，训练语料为 中文商品与酒店评论")


def test_back_takes_one_press_for_each_page(page):
    open_at(page, "/")
    pick(page, "Task", "English film reviews")
    go(page, "Evaluate")
    go(page, "Evaluate")
    pick(page, "Model", "svm")
    tab(page, "Slices")
    page.get_by_role("button", name="Heatmap").first.click()
    expect(page.locator("h1")).to_have_text("Attention")
    tab(page, "What if?")
    for title, model in (("Evaluate", "svm"), ("Classify", "cahan-taught")):
        page.go_back()
        expect(page.locator("h1")).to_have_text(title)
        expect_source(page, model, "en-reviews")


def test_typed_text_is_kept_but_never_in_the_url(page):
    open_at(page, "/")
    departures = {
        "a link": lambda: page.get_by_role("link", name="Test this heatmap").click(),
        "Back": page.go_back,
        "a reload": page.reload,
        "the language": lambda: page.get_by_text("中文", exact=True).click(),
    }
    for name, leave in departures.items():
        page.get_by_role("textbox").fill(f"Secret before {name}.")
        leave()
        expect(page.locator(".tc-heatmap").first).to_contain_text(f"Secret before {name}.")
        settle(page)
        expect(page.get_by_role("textbox")).to_have_value(f"Secret before {name}.")
        assert "Secret" not in page.url
    tab(page, "English")
    tab(page, "Sarcasm")
    tab(page, "Your text")
    expect(page.get_by_role("textbox")).to_have_value("Secret before the language.")


@pytest.mark.long
def test_a_link_repeats_the_example_the_label_and_the_grouping(page, browser):
    open_at(page, "/Attention?model=cgga&method=occlusion")
    tab(page, "Sarcasm")
    pick(page, "Explain the label", "positive")
    page.get_by_text("Group characters into words").click()
    expect(page).to_have_url(re.compile("words=true"))
    other = new_page(browser)
    other.goto(page.url)
    expect(other.locator(".tc-token").first).to_have_text("真是")
    settle(other)
    assert other.locator(".tc-heatmap").inner_html() == page.locator(".tc-heatmap").inner_html()
    expect(box(other, "Explain the label")).to_have_value("positive")
    other.close()


@pytest.mark.parametrize(
    ("name", "asked", "said"),
    [
        (
            "Classify",
            {"task": "gone"},
            "Task: “gone” is not here. “English film reviews” is shown",
        ),
        ("Classify", {"model": ["han", "gone"]}, "Models: “gone” is not here."),
        ("Classify", {"lang": "fr"}, "Language: “fr” is not here. “English” is shown"),
        (
            "Attention",
            {"model": "svm", "method": "integrated-gradients"},
            "Method: “integrated-gradients” is not here.",
        ),
        ("Attention", {"example": "gone"}, "Examples: “gone” is not here."),
        ("Inside", {"stage": "gone"}, "Stage: “gone” is not here."),
        ("Compare", {"against": "gone"}, "Second model: “gone” is not here. “SVM” is shown"),
        ("Data", {"data": "browse", "task": "gone"}, "Corpus: “gone” is not here."),
        ("Train", {"run": "7", "task": "r8"}, "Run: “7” is not here."),
        ("Runs", {"runs": "7"}, "Runs to look at: “7” is not here."),
    ],
)
def test_nothing_is_replaced_in_silence(home, name, asked, said):
    (warning,) = [one for one in visit(name, **asked).warning if "is not here" in one.value]
    assert warning.value.startswith(said)


def test_what_follows_from_the_users_own_click_raises_no_warning():
    app = visit("Inside", model="cgga", stage="gate")
    labelled(app.selectbox, "Model").set_value("wca-dcnn")  # which has no gate
    assert not rerun(app).warning and not app.latex
    labelled(app.selectbox, "Task").set_value("bilingual-reviews")  # which has no WCA-DCNN
    assert not rerun(app).warning and labelled(app.selectbox, "Model").value == "han"


def test_a_link_sets_no_option_of_the_form(home):
    app = visit("Train", task="r8", **{"option:cgga:quick:epochs": "9", "seed": "9"})
    assert labelled(app.number_input, "Seed").value == 0 and labelled(app.number_input, "Epochs").value != 9


def test_a_corpus_without_a_model_is_still_chosen_after_a_look_at_classify(home):
    save_planted("mine")
    app = visit("Train", task="mine")
    assert "en-reviews" in source_ids(turn_to(app, "Classify"))
    assert labelled(turn_to(app, "Train").selectbox, "Corpus").value == "mine"


def test_a_cache_is_bounded_and_computes_each_value_once():
    cache, made = Cache(2), []
    with ThreadPoolExecutor(30) as pool:
        values = list(
            pool.map(lambda _: cache.get("model", lambda: made.append(sum(range(10**6))) or object()), range(30))
        )
    assert len(made) == len(set(values)) == 1
    assert [cache.get(key, key.upper) for key in "abc"] == ["A", "B", "C"]
    assert [cache.get(key, lambda: "again") for key in "cba"] == ["C", "B", "again"]
