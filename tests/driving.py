"""What a user does in a browser."""

from playwright.sync_api import expect

expect.set_options(timeout=90_000)


def new_page(browser):
    page = browser.new_context(viewport={"width": 1366, "height": 1100}, locale="en-GB").new_page()
    page.set_default_timeout(90_000)
    return page


def settle(page):
    page.wait_for_timeout(300)
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"] h1')
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    assert page.get_by_test_id("stException").all_inner_texts() == []


def go(page, name):
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def pick(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def fill(page, label, value, role="spinbutton"):
    page.get_by_role(role, name=label, exact=True).fill(str(value))
    page.keyboard.press("Tab")
    settle(page)


def tab(page, name):
    page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()
    settle(page)


def upload(page, path):
    page.locator("input[type=file]").first.set_input_files(path)
    page.wait_for_timeout(700)
    settle(page)
