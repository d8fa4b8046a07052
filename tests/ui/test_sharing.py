"""Whatever changed an answer travels with its link."""

from urllib.parse import parse_qs, urlsplit

import pytest
from driving import answer, expect, new_page, open_at, press, query, settle, tab
from visiting import click, labelled, rerun, shown, visit

from textcls_ui.shell import choices

CLASSES = "delivery: parcels and couriers\nfood\nmoney"


def opened_from_share(app, page):
    link = next(code.value for code in click(app, "Share").code if "text=" in code.value)
    return visit(page, **parse_qs(urlsplit(link).query))


def answers(app):
    return [one.proto.body for one in app.get("html") if 'class="tc-answer' in one.proto.body]


def test_own_classes_travel_with_share(home, tiny_backbones):
    app = visit("Classify", input="classes")
    app.text_area[1].set_value(CLASSES)
    sent = answers(rerun(app))
    received = opened_from_share(app, "Classify")
    assert received.text_area[1].value == CLASSES
    assert answers(received) == sent and "delivery" in sent[0]


def test_only_share_can_set_what_is_typed(home, tiny_backbones):
    assert "delivery" not in shown(visit("Classify", input="classes", **{"own-classes": CLASSES}))


def test_own_classes_that_are_too_long_are_kept_and_refused(home):
    app = visit("Classify", input="classes")
    app.text_area[1].set_value("a\n" + "b" * 3000)
    assert "3,000 characters" in rerun(app).error[0].value.replace("\\", "") and len(app.text_area[1].value) == 3002


def test_the_review_that_repeats_itself_travels_with_share(home):
    app = visit("Attention", task="en-reviews", view="repeats")
    app.text_area[0].set_value("It is too loud. So loud. Far too loud.")
    labelled(app.text_input, "The repeated phrase").set_value("too loud")
    sent = rerun(app).info[0].value
    assert "“too loud” gets" in sent
    assert opened_from_share(app, "Attention").info[0].value == sent


def test_a_link_sets_the_choices_of_one_model_or_text_and_no_others():
    assert all(map(choices.is_linked, ["versus", "heads:en-reviews/bert", "struck:1f", "label:topics/svm"]))
    assert not any(map(choices.is_linked, ["heads", "task:r8", "text", "own-classes", "option:cgga:quick:epochs"]))


@pytest.mark.long
def test_struck_words_travel_and_a_typed_text_leaves_no_trace_in_the_url(page, browser):
    other = new_page(browser)

    def strike():
        page.locator(".tc-token").nth(1).click()
        expect(page.get_by_text("Struck out: 1 of")).to_be_visible()
        settle(page)

    def expect_the_same_at(link):
        other.goto(link)
        expect(other.get_by_text("Struck out: 1 of")).to_be_visible()
        expect(answer(other)).to_have_text(answer(page).text_content())

    open_at(page, "/Attention?task=en-reviews&model=svm&view=what-if")
    tab(page, "Sarcasm")
    strike()
    expect_the_same_at(page.url)

    page.get_by_role("textbox").fill("A wonderful film, but slow.")
    expect(page.locator(".tc-token").nth(1)).to_have_text("wonderful")
    settle(page)
    strike()
    assert not any(name.startswith("struck") for name in query(page))
    press(page, "Share")
    expect_the_same_at(page.get_by_role("dialog").locator("code").inner_text())
    other.context.close()


@pytest.mark.long
def test_own_classes_follow_the_typing(page):
    open_at(page, "/?input=classes")
    classes = page.get_by_role("textbox", name="Your classes")
    classes.fill("food\nfood")
    expect(page.get_by_text("Two classes have the same name")).to_be_visible()
    expect(classes).to_be_focused()
