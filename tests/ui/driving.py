"""What a user does in a browser, and where they look."""

from urllib.parse import parse_qs, urljoin, urlsplit

from playwright.sync_api import expect

PATIENCE = 60_000  # milliseconds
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
_IDLE = """(since) => !traffic.waiting && performance.now() - Math.max(since, traffic.last) > 80
  && document.querySelector('[data-testid="stApp"][data-test-script-state="notRunning"] h1')
  && ![...document.querySelectorAll('[data-testid="stSkeleton"]')].some((one) => one.checkVisibility())"""


def new_page(browser, address=None):
    # With no GPU, Streamlit's animations would take most of the processor.
    size = {"width": 1366, "height": 1100}
    context = browser.new_context(base_url=address, viewport=size, locale="en-GB", reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    context.add_init_script(f"{{{_WATCH_THE_SOCKET}}}")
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


def alerts(page):
    return page.get_by_test_id("stAlert")


def query(page):
    return parse_qs(urlsplit(page.url).query)
