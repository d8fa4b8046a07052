"""A key runs only a part of its page, and the rest stays true."""

from driving import alerts, expect, expect_source, go, open_at, pick, press, settle
from visiting import finished, save_planted

from textcls_core.job import Job


def type_on(page, letters):
    page.get_by_role("textbox").press("End")
    page.keyboard.insert_text(letters)
    expect(page.locator(".tc-token").last).to_have_text(letters.strip())
    settle(page)


def test_a_key_draws_only_the_answer_and_still_reaches_share_a_reload_and_back(page):
    open_at(page, "/?task=en-reviews")
    copies = page.evaluate("textclsCopy.number")  # each run of the whole page sends two
    type_on(page, " first")
    expect(page.get_by_role("radio", name="Your text")).to_be_checked()
    type_on(page, " second")
    assert page.evaluate("textclsCopy.number") == copies
    press(page, "Share")
    expect(page.get_by_role("dialog").locator("code")).to_contain_text("first+second")
    page.keyboard.press("Escape")
    type_on(page, " third")
    page.reload()
    expect(page.locator(".tc-token").last).to_have_text("third")
    settle(page)
    type_on(page, " fourth")
    go(page, "Inside")
    page.get_by_role("textbox").press("End")
    page.keyboard.insert_text(" fifth")
    expect(page.locator("[data-token]").filter(has_text="fifth")).to_have_count(1)
    page.go_back()
    expect(page.locator(".tc-token").last).to_have_text("fifth")


def test_a_model_that_was_trained_or_deleted_shows_or_goes_at_the_next_key(page):
    save_planted("mine")
    finished(Job(model="nb-svm", data="mine"))
    open_at(page, "/?task=mine")
    type_on(page, " first")
    run = finished(Job(model="svm", data="mine"))
    type_on(page, " second")
    pick(page, "Models", f"#{run.number} SVM")
    expect_source(page, f"svm-run{run.number}")
    run.delete()
    type_on(page, " third")
    expect(alerts(page)).to_contain_text(f"“svm-run{run.number}” is not here")
