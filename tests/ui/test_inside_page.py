"""Inside: the picture in Chromium, against the values in Python."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from driving import alerts, box, expect, expect_source, new_page, open_at, press, query, settle
from samples import as_long, tiny_options
from visiting import finished, labelled, save_planted, shown, source_ids, turn_to, visit

from textcls_core import load
from textcls_core.explain.picture import Picture
from textcls_core.explain.stages import Trace
from textcls_core.job import Job
from textcls_ui.parts import names
from textcls_ui.parts.examples import EXAMPLES

TEXT = EXAMPLES["zh-reviews"]["short"]


def readout(page):
    return page.locator(".tc-readout")


def number_in(text, pattern):
    return float(re.search(pattern, text.replace("−", "-"))[1])


def outlined(page, lane):
    return [int(one.get_attribute("data-row")) for one in page.locator(f'[data-lane="{lane}"]').all()]


@pytest.mark.parametrize("model", ["cgga", "wca-dcnn", "cahan-sum", "gcn-attention", "svm"])
def test_every_stage_shows_its_equation_and_its_code(model, shipped):
    for stage in Trace(shipped(f"zh-reviews/{model}").trained_, "好").stages.values():
        app = visit("Inside", model=model, stage=stage.name)
        assert stage.equation in app.latex[0].value and app.code[0].value == stage.code != "" and not app.error
    assert "positive <small>" in shown(app)
    assert ("through the graph" in [metric.label for metric in app.metric]) == (model == "gcn-attention")


@pytest.mark.parametrize("models", [("cgga",), as_long(("gcn-attention", "wca-dcnn", "han", "svm"))], ids=" ".join)
def test_every_family_is_drawn_with_its_own_numbers_and_fits_a_laptop(page, shipped, models):
    page.set_viewport_size({"width": 1366, "height": 768})
    open_at(page, "/Inside")
    for name in models:
        box(page, "Model").click()
        page.get_by_role("option", name=names.MODELS[name], exact=True).click()
        expect_source(page, name)
        settle(page)
        model = shipped(f"zh-reviews/{name}")
        found, stages = model.explain(TEXT, "contribution"), list(Trace(model.trained_, TEXT).stages)
        assert page.locator("[data-token]").all_text_contents() == [token.text for token in found.tokens]
        drawn = [number_in(score, "(.+)") for score in page.locator("[data-score]").all_text_contents()]
        assert drawn == pytest.approx([*(token.score for token in found.tokens), found.bias], abs=0.0051)
        expect(page.locator('[data-drawn="output"]').last).to_contain_text(
            f"positive{found.probabilities['positive']:.1%}"
        )
        headings = [one.get_attribute("data-stage") for one in page.locator("[data-stage]").all()]
        assert headings == ["contributions", *stages]
        expect(page.locator(".tc-sheet")).to_be_in_viewport(ratio=1)


@pytest.mark.long
def test_the_vectors_show_true_values_and_ask_nothing_of_the_server(page, shipped):
    trace = Trace(shipped("zh-reviews/cgga").trained_, TEXT)
    open_at(page, "/Inside?model=cgga")
    press(page, "Show the vectors")
    assert query(page)["view"] == ["vectors"]
    last_traffic = page.evaluate("traffic.last")

    strips, token = (
        page.locator(one).first.bounding_box()
        for one in ('[data-drawn="convolution"] path >> nth=1', '[data-token="9"]')
    )
    page.mouse.move(strips["x"] + 0.6 * strips["width"], token["y"] + token["height"] / 2)
    said = readout(page).inner_text()
    number = int(number_in(said, r"“干”: number (\d+) of 64"))
    assert number_in(said, r"is (\S+)\. ") == pytest.approx(trace.stages["convolution"].values[9, number - 1], abs=0.01)
    assert said.endswith("It read: 很 干 净") and outlined(page, "embedding") == [8, 9, 10]

    heads = trace.output.heads_NA
    row, head = divmod(int(heads.argmax()), heads.shape[1])
    page.locator("circle[data-weight]").nth(int(heads.argmax())).hover(force=True)
    assert number_in(readout(page).inner_text(), rf"Head {head + 1} gives “{TEXT[row]}” (\S+)%") == pytest.approx(
        100 * heads.max().item(), abs=0.1
    )

    page.locator(".tc-keys").focus()
    page.keyboard.press("Escape")
    for key in ["Down"] * 2 + ["Right"] * 5:  # past the scores and the gate
        page.keyboard.press(f"Arrow{key}")
    expect(readout(page)).to_have_text("Gated convolution: “间” has 64 numbers. It read: 房 间 有")
    assert outlined(page, "embedding") == [0, 1, 2, 3]
    assert page.evaluate("traffic.last") == last_traffic


def point_at_link(page, index):
    x, y = page.locator(f'[data-link="{index}"]').evaluate(
        """(link) => {
          const { x, y } = link.getPointAtLength(link.getTotalLength() / 2).matrixTransform(link.getScreenCTM());
          return [x, y];
        }"""
    )
    page.mouse.move(x, y)
    return x, y


def test_the_evidence_is_drawn_and_told_from_its_true_values(page, shipped):
    picture = Picture(shipped("zh-reviews/han").trained_, TEXT).as_json()
    stages = [stage for column in picture["columns"] for stage in column]
    page.clock.install()
    open_at(page, "/Inside?model=han")
    dots = page.locator('[data-drawn="bigru"] [data-evidence]')
    dots.first.wait_for()
    last_traffic = page.evaluate("traffic.last")
    areas, evidence = (
        np.array(dots.evaluate_all("(all) => all.map((dot) => dot.r.baseVal.value ** 2)")),
        np.abs(stages[1]["evidence"]),
    )
    np.testing.assert_allclose(areas / areas.max(), evidence / evidence.max(), atol=0.02)
    dots.nth(int(evidence.argmax())).hover(force=True)
    expect(readout(page)).to_contain_text(f"“{picture['tokens'][evidence.argmax()]}” holds {evidence.max():+.2f}")

    page.get_by_role("button", name="Play").click()
    for step, told in enumerate([picture["scores"], *stages[:2]], start=1):
        expect(readout(page)).to_have_text(f"{step}/7 · {told['sentence']}")
        expect(page.locator('.tc-waiting[data-drawn="output"]').first).to_be_attached()
        page.clock.fast_forward(max(3200, 45 * len(told["sentence"])))
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".tc-waiting")).to_have_count(0)
    assert page.evaluate("traffic.last") == last_traffic


def test_a_click_on_a_link_switches_its_heads_off_in_plain_view(page):
    save_planted("mine")
    run = finished(Job(model="transformer", data="mine", preset="quick", options=tiny_options("transformer")))
    text = "Our bags stayed near the lovely station"
    open_at(page, "/Inside?task=mine")
    page.get_by_role("textbox").fill(text)
    expect(page.locator("[data-token]").last).to_have_text("station")
    settle(page)
    links = Picture(load(run.model_folder).trained_, text).as_json()["links"]
    place = point_at_link(page, next(index for index, link in enumerate(links) if link["heads"]))
    named = re.findall(r"head (\d+)", readout(page).inner_text())
    before = page.locator('[data-drawn="output"]').last.text_content()
    page.mouse.dblclick(*place)
    expect(alerts(page)).to_contain_text(f"Switched off: layer 1, head {', '.join(sorted(named))}. With all heads on")
    expect(page.locator('[data-drawn="output"]').last).not_to_have_text(before)
    assert "Switched off: layer 1" in next(one.text for one in saved_svg(page).iter() if "data-caption" in one.attrib)
    settle(page)
    press(page, "Switch all on")
    expect(page.locator('[data-drawn="output"]').last).to_have_text(before)
    expect(alerts(page)).to_have_count(0)


def test_two_labels_to_compare_come_with_a_link(shipped):
    app = visit("Inside", task="thucnews-titles", model="cgga", label="sports", versus="finance")
    assert not app.error and not app.warning
    assert [box.value for box in app.main.selectbox[-2:]] == ["sports", "finance"]


@pytest.mark.long
def test_a_phone_shows_the_answer_and_the_scores_without_scrolling_sideways(page):
    page.set_viewport_size({"width": 390, "height": 844})
    open_at(page, "/Inside?model=cgga")
    expect(readout(page).locator("b")).to_contain_text("positive")
    for seen in (readout(page).locator("b"), page.locator('[data-drawn="contributions"]')):
        place = seen.bounding_box()
        assert place["x"] >= 0 and place["x"] + place["width"] <= 390


@pytest.mark.long
def test_a_stage_opens_beside_the_picture_by_keyboard_and_by_touch(browser, site):
    page = new_page(browser, site[1], has_touch=True)
    open_at(page, "/Inside?model=han")
    page.locator('[data-token="3"]').tap(force=True)
    expect(readout(page)).to_contain_text("“，” adds")
    page.get_by_role("button", name="Word attention").tap()
    panel = page.locator(".st-key-panel")
    expect(panel).to_contain_text("keys = self.W(h)")
    picture = page.locator(".tc-picture").bounding_box()
    assert panel.bounding_box()["x"] >= picture["x"] + picture["width"]
    page.get_by_role("button", name="Prediction").press("Enter")
    expect(panel.locator(".tc-answer")).to_contain_text("positive")
    expect(page.get_by_role("button", name="Prediction")).to_be_focused()
    settle(page)
    assert query(page)["stage"] == ["output"]
    press(page, "Close")
    expect(panel).to_have_count(0)
    page.get_by_role("button", name="Prediction").dblclick()
    expect(panel).to_be_visible()
    page.context.close()


def click_row(page, row):
    """Scrolling draws the rows again, so the row is looked up afterwards."""
    token = page.locator(f'[data-token="{row}"]')
    token.evaluate("(token) => token.scrollIntoView({ block: 'center' })")
    page.wait_for_timeout(300)
    place = token.bounding_box()
    page.mouse.click(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)


def saved_svg(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Save as SVG").click()
    return ElementTree.fromstring(started.value.path().read_bytes())


@pytest.mark.long
def test_a_long_text_is_folded_by_sentence_and_saved_as_a_slide(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    open_at(page, "/Inside?task=en-reviews&model=han")
    page.get_by_role("textbox").fill("A <i>dull</i> film & \x08 more. " * 20 + "It was finally and truly wonderful.")
    lines = page.locator("[data-token]")
    expect(lines).to_have_count(21)
    click_row(page, 20)
    expect(page.locator('[data-fold="open"]')).to_have_count(1)
    page.locator(".tc-scroller").evaluate("(box) => box.scrollTo(0, 1e6)")
    expect(lines.nth(-2)).to_have_text("wonderful")
    expect(page.locator('[data-drawn="output"]').last).to_be_in_viewport(ratio=0.99)
    saved = saved_svg(page)
    tokens = [one.text for one in saved.iter() if "data-token" in one.attrib]
    assert (saved.get("width"), saved.get("height"), len(tokens)) == (
        "1280",
        "720",
        27,
    ) and "<i>dull</i> film &" in tokens[0]
    page.wait_for_timeout(500)  # or it counts as a double click
    click_row(page, 20)
    expect(page.locator('[data-fold="open"]')).to_have_count(0)


def test_look_inside_from_the_svm_stays_with_the_svm():
    app = visit("Classify", model="svm")
    assert labelled(app.page_link, "Look inside the network").proto.page == "Inside"
    assert source_ids(turn_to(app, "Inside")) == {"svm", "zh-reviews"}
