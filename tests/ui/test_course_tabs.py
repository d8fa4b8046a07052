"""Lessons in two tabs, and the Playground on a phone."""

import pytest
from driving import expect, new_page, open_at, press, settle


def answer_step(page):
    page.get_by_test_id("stRadio").locator("label:has(input)").first.click()
    settle(page)
    press(page, "Run it")


def marked_steps(context, lesson):
    """A new tab reads the progress that the browser has kept."""
    page = context.new_page()
    open_at(page, f"/Lessons?lesson={lesson}")
    titles = page.get_by_role("radiogroup", name="Step").get_by_role("radio").all_inner_texts()
    page.close()
    return [title[0] for title in titles if title[-1] in "✓✗"]


def test_the_browser_keeps_a_lessons_progress(page):
    open_at(page, "/Lessons?lesson=02-counting")
    answer_step(page)
    assert marked_steps(page.context, "02-counting") == ["1"]


@pytest.mark.long
def test_an_older_tab_erases_no_progress_and_brings_back_none_that_was_cleared(page):
    older, newer = page, page.context.new_page()
    for tab in (older, newer):
        open_at(tab, "/Lessons?lesson=01-tokens")
    answer_step(newer)
    open_at(newer, "/Lessons?lesson=03-word-vectors")
    answer_step(newer)
    press(older, "Next step")
    answer_step(older)
    assert marked_steps(page.context, "01-tokens") == ["1", "2"]
    assert marked_steps(page.context, "03-word-vectors") == ["1"]

    open_at(newer, "/Lessons?lesson=01-tokens")
    for name in ("Next step", "Next step", "Do this lesson again"):
        press(newer, name)
    press(older, "Next step")
    assert marked_steps(page.context, "01-tokens") == []


@pytest.mark.long
def test_on_a_phone_a_knob_brings_its_result_into_view(browser, site):
    page = new_page(browser, site[1], viewport={"width": 390, "height": 720})
    open_at(page, "/Playground?kernel_size=2")
    for number in (1, 2):
        page.get_by_role("slider", name="Seed").press("ArrowRight")
        expect(page.locator(".tc-title")).to_contain_text(f"CNN, kernel 2, seed {number}")
        expect(page.locator(".tc-title")).to_be_in_viewport()
    page.context.close()
