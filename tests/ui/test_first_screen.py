"""What a newcomer sees first, and what they can take away."""

import io
from xml.etree import ElementTree

import pytest
from driving import answer, box, expect, fill, go, open_at, pick, settle, sources
from visiting import finished, labelled, save_planted, visit

from textcls_core.experiments.job import Job


def test_the_text_chooses_the_task_until_the_user_does_and_the_heatmap_is_in_view(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("/")
    expect(sources(page)).to_contain_text("en-reviews")
    assert page.get_by_text("Device").count() == page.get_by_text("λ").count() == 0
    settle(page)
    page.reload()
    settle(page)
    fill(page, "Text", "房间很干净。早餐也好。下次还来。", role="textbox")
    for name in ("Classify", "Attention"):
        go(page, name)
        expect(sources(page)).to_contain_text("zh-reviews")
        expect(answer(page)).to_be_in_viewport(ratio=1)
        expect(page.locator(".tc-heatmap")).to_be_in_viewport(ratio=1)
    pick(page, "Task", "hotel-reviews")
    fill(page, "Text", "A lovely film.", role="textbox")
    expect(box(page, "Task")).to_have_value("hotel-reviews · Chinese hotel reviews")


def test_six_models_with_plain_names_come_first():
    titles = labelled(visit("Train").selectbox, "Model").options
    assert [title.startswith("All models") for title in titles] == [False] * 6 + [True] * 20
    assert titles[4].startswith("Word counter › svm · gives each word")


def saved(page, kind):
    with page.expect_download() as started:
        page.locator(".tc-save").first.get_by_role("button", name=kind).click()
    return started.value.path().read_bytes()


@pytest.mark.parametrize(("detail", "word"), [("matrix", "negative"), ("card", "validation")])  # Altair, and Plotly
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


def test_plotly_shows_a_users_markup_as_text(page):
    marked = '<a href="http://localhost:9/">{}</a><b>$x$</b> %{{y}}'
    save_planted("mine", label=marked.format)
    finished(Job(model="han", data="mine", preset="tiny"))
    open_at(page, "/Evaluate?task=mine&detail=map")
    expect(page.locator(".legendtext")).to_have_text([marked.format(label) for label in ("bad", "good", "odd")])
    page.locator(".scatterlayer .point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("</a><b>$x$</b> %{y}")
    assert page.locator(".main-svg a").count() == 0
