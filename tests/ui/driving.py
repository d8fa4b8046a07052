"""What a user does in a browser, and where they look."""

from urllib.parse import parse_qs, urljoin, urlsplit

from playwright.sync_api import expect

PATIENCE = 60_000  # milliseconds
expect.set_options(timeout=PATIENCE)


def new_page(browser):
    # With no GPU, Streamlit's animations would take most of the processor.
    context = browser.new_context(viewport={"width": 1366, "height": 1100}, locale="en-GB", reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    return context.new_page()


def settle(page):
    page.wait_for_timeout(300)
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"] h1')
    expect(page.get_by_test_id("stSkeleton").filter(visible=True)).to_have_count(0)
    assert page.get_by_test_id("stException").all_inner_texts() == []


def open_at(page, path):
    """On the Chinese reviews, which have the most models, unless the path names a task."""
    task = "" if "task=" in path else "?&"["?" in path] + "task=zh-reviews"
    page.goto(urljoin(page.url, path + task))
    settle(page)


def go(page, name):
    page.get_by_test_id("stSidebar").get_by_role("link").get_by_text(name, exact=True).click()
    expect(page.locator("h1")).to_have_text(name)
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def box(page, label):
    return page.get_by_role("combobox", name=label, exact=True).first


def pick(page, label, option):
    box(page, label).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()
    if page.get_by_role("listbox").count():  # a box for several stays open
        page.locator("h1").click(force=True)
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


def download(page, button, nth=0):
    """The file's name and its bytes."""
    with page.expect_download() as started:
        page.get_by_test_id("stDownloadButton").get_by_role("button", name=button).nth(nth).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def answer(page):
    return page.locator(".tc-answer").first


def sources(page):
    """The lines that name what made each result."""
    return page.locator(".tc-source")


def alerts(page):
    return page.get_by_test_id("stAlert")


def query(page):
    return parse_qs(urlsplit(page.url).query)
