"""What a newcomer sees first, and what they can take away."""

import io
from xml.etree import ElementTree

import pytest
from driving import answer, box, expect, expect_source, fill, go, open_at, pick, press, settle, tab
from samples import as_long
from visiting import (
    click,
    labelled,
    save_planted,
    shown,
    visit,
)

from textcls_core.models.registry import MODELS
from textcls_ui.parts import names


def test_the_text_chooses_the_task_until_the_user_does_and_the_heatmap_is_in_view(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("/")
    expect_source(page, "en-reviews")
    assert page.get_by_text("Device").count() == page.get_by_text("λ").count() == 0
    settle(page)
    page.reload()
    settle(page)
    fill(page, "Text", "房间很干净。早餐也好。下次还来。", role="textbox")
    press(page, "Random")  # which adds one more example to the row
    tab(page, "Your text")
    expect(page.get_by_role("button", name="Random")).to_be_in_viewport(ratio=1)
    for name in ("Classify", "Attention"):
        go(page, name)
        expect_source(page, "zh-reviews")
        expect(answer(page)).to_be_in_viewport(ratio=1)
        expect(page.locator(".tc-heatmap")).to_be_in_viewport(ratio=1)
    pick(page, "Task", "Chinese hotel reviews")
    fill(page, "Text", "A lovely film.", role="textbox")
    expect(box(page, "Task")).to_have_value("Chinese hotel reviews")


def test_every_model_and_option_has_one_plain_name():
    assert set(names.MODELS) == {*MODELS, "prompted"}
    assert len(set(names.MODELS.values())) == len(names.MODELS)
    assert {option for spec in MODELS.values() for option in spec.offered} <= set(names.OPTIONS)


def test_the_users_own_corpus_comes_first_and_the_svm_is_proposed_for_it(home):
    save_planted("mine")
    app = visit("Train", task="mine")
    assert [labelled(app.selectbox, label).options[0] for label in ("Corpus", "Model")] == ["mine", "SVM"]
    assert labelled(app.selectbox, "Model").value == "svm" != labelled(visit("Train").selectbox, "Model").value


@pytest.mark.long
def test_each_pages_result_is_in_view_on_a_laptop(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    open_at(page, "/Playground")
    assert page.locator(".st-key-menu a").count() == 9
    expect(page.locator(".tc-big")).to_have_text("100.0%")
    for title, selector in {
        "Playground": ".tc-charts",
        "Train": '[data-testid="stBaseButton-primary"]',
        "Evaluate": "svg.marks",
        "Runs": ".tc-steps",
    }.items():
        go(page, title)
        expect(page.locator(selector).first).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("name", "asked", "then", "said"),
    [
        ("Data", {}, None, "texts to train on"),
        ("Label", {}, "Start labelling", ""),
        ("Report", {}, "Make the report", "sample-zh-reviews.csv"),
        ("Classify", {"input": "file", "model": "svm"}, "Classify every row with SVM", "sample-zh-reviews.csv"),
    ],
)
def test_a_page_that_needs_a_file_shows_three_steps_and_a_sample(home, name, asked, then, said):
    app = visit(name, **asked)
    assert shown(app).count("<li>") == 3
    click(app, "Try a sample file")
    assert said in shown(click(app, then) if then else app) and "tc-steps" not in shown(app) and not app.error


def saved(page, kind):
    with page.expect_download() as started:
        page.locator(".tc-save").first.get_by_role("button", name=kind).click()
    return started.value.path().read_bytes()


@pytest.mark.parametrize(("detail", "word"), [("matrix", "negative"), as_long("map", "negative")])  # Altair, and Plotly
def test_a_chart_saves_as_svg_and_png(page, detail, word):
    from PIL import Image

    open_at(page, f"/Evaluate?detail={detail}")
    expect(page.locator("svg text", has_text=word).first).to_be_visible()
    assert word in "".join(ElementTree.fromstring(saved(page, "SVG")).itertext())
    picture = Image.open(io.BytesIO(saved(page, "PNG")))
    assert picture.width > 600 and len(picture.getcolors(10**6)) > 20


def test_a_table_can_be_copied_but_not_exported_with_live_formulas(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_at(page, "/Evaluate?detail=classes")
    table = page.get_by_test_id("stDataFrame")
    table.click(position={"x": 40, "y": 52})
    page.wait_for_timeout(300)
    page.keyboard.press("ControlOrMeta+c")
    page.wait_for_function("navigator.clipboard.readText().then((text) => text === 'negative')")
    assert page.evaluate("navigator.clipboard.readText()") == "negative"
    expect(table.get_by_role("button", name="Search")).to_be_visible()
    expect(table.get_by_role("button", name="Download as CSV")).to_have_count(0)
    go(page, "Data")  # a table with a description has it in its buttons' names too
    press(page, "Try a sample file")
    table.hover()
    expect(table.get_by_role("button", name="Search")).to_be_visible()
    expect(table.get_by_role("button", name="Download as CSV")).to_have_count(0)
