"""What the user does while the server is slow, cut off or restarted still counts, and counts once."""

import pytest
from driving import answer, download, expect, go, link_to, new_page, open_at, press, settle, tab

from benchmarks.live import free_port, server

CONNECTED = '[data-test-connection-state="CONNECTED"]'
# While `line.held` is a list, the server's messages wait in it, as on a slow network.
SLOW_LINE = """
window.line = { held: null, release() { const held = this.held; this.held = null; held.forEach((pass) => pass()); } };
const listen = WebSocket.prototype.addEventListener;
WebSocket.prototype.addEventListener = function (name, heard, ...more) {
  const slowly = (event) => (line.held ? line.held.push(() => heard(event)) : heard(event));
  listen.call(this, name, name === "message" ? slowly : heard, ...more);
};
"""
# The browser never names its last session, so a new connection gets a new session, as after a restart of the server.
FORGETFUL_LINE = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(address, protocols) {
    super(address, protocols.slice(0, 2));
    sockets.push(this);
  }
};
"""


@pytest.mark.long
def test_what_is_entered_after_a_restart_of_the_server_is_answered(browser, tmp_path):
    port = free_port()
    with server(tmp_path, port=port) as (_, address):
        typist = new_page(browser, address)
        typist.goto("/?task=en-reviews&model=svm&example=sarcasm")
        settle(typist)
        typist.get_by_role("textbox").fill("A wonderful film.")
        expect(typist.locator(".tc-heatmap")).to_contain_text("A wonderful film.")
        settle(typist)
        chooser = new_page(browser, address)
        open_at(chooser, "/Attention?task=en-reviews&model=han")
        tab(chooser, "What if?")
        press(chooser, "Find deletions")
        struck = chooser.get_by_text("Struck out:").inner_text()
        assert "Struck out: 0" not in struck
    expect(typist.locator(CONNECTED)).to_have_count(0)
    expect(chooser.locator(CONNECTED)).to_have_count(0)

    with server(tmp_path, port=port):
        typist.locator(CONNECTED).wait_for()
        typist.get_by_role("textbox").select_text()
        typist.keyboard.type("Dull, slow and truly awful.", delay=60)  # while the new server loads PyTorch
        expect(typist.locator(".tc-heatmap")).to_contain_text("Dull, slow and truly awful.")
        settle(typist)
        expect(typist.get_by_role("textbox")).to_have_value("Dull, slow and truly awful.")
        expect(typist.get_by_role("textbox")).to_be_focused()
        expect(answer(typist)).to_contain_text("negative")

        chooser.locator(CONNECTED).wait_for()
        tab(chooser, "中文")
        expect(chooser.locator("h1")).to_have_text("注意力")
        tab(chooser, "English")
        expect(chooser.get_by_text("Struck out:")).to_have_text(struck)
    typist.context.close()
    chooser.context.close()


def test_what_is_entered_after_the_session_was_lost_is_answered(page):
    page.add_init_script(FORGETFUL_LINE)
    open_at(page, "/?task=en-reviews&model=svm")
    page.get_by_role("textbox").fill("A wonderful film.")
    expect(page.locator(".tc-heatmap")).to_contain_text("A wonderful film.")
    settle(page)
    page.keyboard.type("..")  # these run only the fragment, so the browser's copy of the session lacks them
    expect(page.locator(".tc-heatmap")).to_contain_text("A wonderful film...")
    settle(page)
    page.evaluate("sockets[0].close()")
    page.wait_for_function("sockets[1]?.readyState === WebSocket.OPEN")
    page.locator(CONNECTED).wait_for()
    page.get_by_role("textbox").press("End")
    page.keyboard.type(" No: awful.", delay=60)
    expect(page.locator(".tc-heatmap")).to_contain_text("A wonderful film... No: awful.")
    expect(page.get_by_role("textbox")).to_be_focused()


def test_back_during_a_run_adds_no_step_to_the_history(page):
    page.add_init_script(SLOW_LINE)
    open_at(page, "/")
    go(page, "Data")
    go(page, "Lessons")
    steps = page.evaluate("history.length")
    page.evaluate("line.held = []")
    page.get_by_text("中文", exact=True).click()
    page.wait_for_function("line.held.length > 5")  # the run of Lessons has reported its page
    page.go_back()
    page.evaluate("line.release()")
    expect(page.locator("h1")).to_have_text("Data")
    settle(page)
    assert page.evaluate("history.length") == steps
    page.go_back()
    expect(page.locator("h1")).to_have_text("Classify")
    go(page, "Data")
    assert "/Data" in page.url


def test_a_download_has_the_title_that_was_typed_just_before(page):
    open_at(page, "/Report")
    press(page, "Try a sample file")
    press(page, "Make the report")
    page.get_by_role("textbox", name="Title").fill("Spring")
    assert b"<title>Spring" in download(page, "Download the report")[1]

    files = []
    page.on("download", lambda file: files.append(file))
    page.get_by_role("textbox", name="Title").fill("Summer")
    with page.expect_download():
        page.get_by_role("button", name="Download the report").click()
    settle(page)
    assert [b"<title>Summer" in file.path().read_bytes() for file in files] == [True]


def test_a_paste_that_is_too_long_for_its_box_is_not_dropped_in_silence(page):
    open_at(page, "/Evaluate?detail=slices")
    phrase, said = page.get_by_role("textbox", name="Search for a phrase"), page.locator("[data-too-long]")
    phrase.fill("long " * 50)
    expect(said).to_have_attribute("data-too-long", "That is too long for this box, so it was not added.")
    phrase.fill("short")
    expect(said).to_have_count(0)


def test_on_a_phone_the_menu_closes_after_a_choice(page):
    page.set_viewport_size({"width": 390, "height": 800})
    open_at(page, "/")
    menu = page.get_by_test_id("stSidebar")
    for choice in (link_to(page, "Lessons"), link_to(page, "Lessons"), menu.get_by_text("中文", exact=True)):
        page.get_by_test_id("stExpandSidebarButton").click()
        choice.click()
        expect(menu).to_have_attribute("data-collapsed", "true")
        settle(page)
    expect(page.locator("h1")).to_have_text("课程")
