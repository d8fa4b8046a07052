"""The answer follows the typing."""

import random

import pytest
from driving import answer, expect, expect_source, open_at, settle


def heatmap_text(page):
    return "".join(page.locator(".tc-token").all_text_contents())


def test_no_key_is_lost_and_the_cursor_stays_while_answers_arrive(page):
    page.goto("/")
    settle(page)
    text_box, pauses = page.get_by_role("textbox"), random.Random(0)
    text_box.fill("The film was .")
    text_box.press("ArrowLeft")
    for letter in "dull, slow and truly awful":
        page.keyboard.type(letter)
        page.wait_for_timeout(pauses.choice([0, 30, 50, 90, 160]))  # around the pause, and around a round trip
    expect(text_box).to_have_value("The film was dull, slow and truly awful.")
    expect(text_box).to_be_focused()
    expect(page.locator(".tc-token").nth(-2)).to_have_text("awful")
    settle(page)
    assert heatmap_text(page) == "Thefilmwasdull,slowandtrulyawful." and "negative" in answer(page).inner_text()


def test_an_input_method_is_not_interrupted_even_when_the_task_changes(page):
    page.goto("/")
    settle(page)
    text_box, keyboard = page.get_by_role("textbox"), page.context.new_cdp_session(page)
    text_box.fill("房间")
    page.wait_for_function("traffic.waiting || document.querySelector('[data-id=zh-reviews]')")
    for spelled in ("h", "hen", "henzang"):
        keyboard.send(
            "Input.imeSetComposition", {"text": spelled, "selectionStart": len(spelled), "selectionEnd": len(spelled)}
        )
        page.wait_for_timeout(120)
    expect_source(page, "zh-reviews")
    settle(page)
    assert (text_box.input_value(), heatmap_text(page)) == ("房间henzang", "房间")
    keyboard.send("Input.insertText", {"text": "很脏"})
    expect(page.locator(".tc-token").last).to_contain_text("脏")
    assert (text_box.input_value(), heatmap_text(page)) == ("房间很脏", "房间很脏")


@pytest.mark.long
def test_a_slow_answer_shows_that_it_is_working_and_never_replaces_a_newer_one(page):
    open_at(page, "/Attention?task=en-reviews&model=han&view=faithful")
    text_box = page.get_by_role("textbox")
    text_box.fill("A wonderful film, and a fine cast. " * 50)
    expect(page.get_by_test_id("stProgress").or_(page.get_by_test_id("stSpinner")).first).to_be_visible()
    text_box.fill("Awful.")
    verdict = page.get_by_text("Deleting the words that")
    expect(verdict).to_contain_text("“negative”")
    page.wait_for_timeout(500)
    settle(page)
    expect(verdict).to_contain_text("“negative”")
