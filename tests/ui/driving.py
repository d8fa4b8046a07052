"""What a user does in a browser, and where they look."""

import re
from urllib.parse import parse_qs, urljoin, urlsplit

from playwright.sync_api import expect

from textcls_core.system.messages import translate
from textcls_ui.shell.navigation import PAGES, tabs_of
from textcls_ui.shell.translations import LANGUAGES, gettext_of

PATIENCE = 90_000  # milliseconds
expect.set_options(timeout=PATIENCE)


# Notes whether the page waits for the server, and when either of them last spoke.
_WATCH_THE_SOCKET = """
window.traffic = { waiting: false, last: 0 };
const send = WebSocket.prototype.send, heard = () => (traffic = { waiting: false, last: performance.now() });
WebSocket.prototype.send = function (data) {
  this.addEventListener("message", heard);
  traffic = { waiting: true, last: performance.now() };
  send.call(this, data);
};
"""
# A spinner that turns while the server works would take the processor from it.
_END_ANIMATIONS = """
const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { animation-iteration-count: 1 !important }");
document.adoptedStyleSheets.push(sheet);
"""
_IDLE = """(since) => !traffic.waiting && performance.now() - Math.max(since, traffic.last) > 80
  && document.querySelector('[data-testid="stApp"][data-test-script-state="notRunning"] h1')
  && ![...document.querySelectorAll('[data-testid="stSkeleton"]')].some((one) => one.checkVisibility())"""


def new_page(browser, address=None, **settings):
    # With no GPU, Streamlit's animations would take most of the processor.
    usual = {"viewport": {"width": 1366, "height": 1100}, "locale": "en-GB", "reduced_motion": "reduce"}
    context = browser.new_context(base_url=address, **usual | settings)
    context.set_default_timeout(PATIENCE)
    context.add_init_script(f"{{{_WATCH_THE_SOCKET}{_END_ANIMATIONS}}}")
    return context.new_page()


def settle(page):
    """Until the server has answered, its script has ended, and all is drawn."""
    page.wait_for_function(_IDLE, arg=page.evaluate("performance.now()"), polling=30)
    assert page.get_by_test_id("stException").all_inner_texts() == []


def open_at(page, path):
    """On the Chinese reviews, which have the most models, unless the path names a task."""
    task = "" if "task=" in path else "?&"["?" in path] + "task=zh-reviews"
    page.goto(urljoin(page.url, path + task) if page.url.startswith("http") else path + task)
    settle(page)


def titles_of(message):
    """In English and in Chinese."""
    return [translate(message, gettext_of(language)) for language in LANGUAGES]


def link_to(page, name):
    """The link in the menu, or among the page's tabs."""
    title = re.compile("^({})$".format("|".join(titles_of(PAGES[name].title))))
    return page.locator(".st-key-menu, .st-key-tabs").get_by_role("link").get_by_text(title).last


def go(page, title):
    """By the menu, and then by a tab if the page has no entry of its own."""
    name = next(name for name, one in PAGES.items() if title in titles_of(one.title))
    if not link_to(page, name).count():
        if page.locator("h1").inner_text() == title:
            return
        link_to(page, tabs_of(name)[0]).click()
    link_to(page, name).click()
    expect(page.locator("h1")).to_have_text(title)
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
    with page.expect_response(lambda response: "/upload_file/" in response.url):
        page.locator("input[type=file]").first.set_input_files(path)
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


def expect_source(page, *ids):
    """The results were made by this corpus and this model."""
    for one in ids:
        expect(sources(page).locator(f'[data-id="{one}"]').first).to_be_visible()


def alerts(page):
    return page.get_by_test_id("stAlert")


def query(page):
    return parse_qs(urlsplit(page.url).query)
