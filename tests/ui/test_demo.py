"""The public demo."""

import re
import shutil
import socket
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from driving import alerts, answer, expect, fill, go, new_page, press, settle
from visiting import (
    click,
    enter,
    finished,
    rerun,
    save_planted,
    shown,
    visit,
)

from benchmarks.live import free_port, server, wait_for
from textcls_core.job import Job
from textcls_ui.shell import demo
from textcls_ui.shell.navigation import PAGES

TEXT = "A zq7marvellous film & <b>more</b> 好"


@pytest.fixture
def in_demo(home, monkeypatch):
    monkeypatch.setenv("TEXTCLS_DEMO", "1")
    monkeypatch.setattr(demo, "close_the_server", lambda: None)  # it would change this whole process
    monkeypatch.setattr("textcls_ui.playground.board.turns", lambda: None)


def test_no_page_takes_a_file_starts_a_run_or_shows_the_hosts_own_models(in_demo, home):
    save_planted("private")
    finished(Job(model="svm", data="private"))
    asks = [{"input": "file"}, {"input": "hub"}, {"on": "file"}, {"detail": "labels"}, {"comparison": "curve"}]
    for page in PAGES:
        for asked in asks if page in ("Classify", "Evaluate", "Compare") else [{"study": "gates", "result": "small"}]:
            app = visit(page, **asked)
            titles = [one.label for one in app.button] + [title for box in app.selectbox for title in box.options]
            assert not app.get("file_uploader") and not re.search(
                "private|Start|Save|Download|curve|small", str(titles)
            )
            assert ("not part of the demo" in shown(app)) == (page not in demo.PAGES) and str(home) not in shown(app)


def test_a_long_text_and_too_much_work_are_refused(in_demo, monkeypatch):
    assert "1,000 characters" in visit("Classify", text="a " * 501).error[0].value.replace("\\", "")
    monkeypatch.setattr(demo, "VISITOR_SECONDS", 1e-6)
    app = rerun(visit("Classify"))
    assert "used your share" in shown(app) and "tc-answer" not in shown(app)


def test_a_text_is_answered_and_shared_and_never_stored(in_demo, home):
    app = enter(visit("Classify", task="en-reviews"), "Text", TEXT)
    link = next(code.value for code in click(app, "Share").code if "text=" in code.value)
    other = visit("Classify", **parse_qs(urlsplit(link).query))
    assert other.text_area[0].value == TEXT and "tc-answer" in shown(other)
    assert [path for path in home.rglob("*") if path.is_file() and b"zq7" in path.read_bytes()] == []


def test_an_allowance_comes_back_over_a_minute():
    allowance = demo.Allowance(20)
    assert allowance.spend(25) == pytest.approx(-5)
    allowance.when -= 30
    assert allowance.spend(0) == pytest.approx(5, abs=0.1)


@pytest.mark.parametrize(
    ("connected", "forwarded", "counted"),
    [
        ("8.8.8.8", "1.1.1.1", "8.8.8.8"),
        (None, "9.9.9.9, 1.1.1.1", "1.1.1.1"),
        ("10.0.0.2", "", ""),
        (None, "2a00::1", "2a00::/64"),
    ],
)
def test_only_a_proxy_of_the_hosts_own_is_believed(connected, forwarded, counted):
    assert demo.public_address(connected, forwarded) == counted


def type_and_share(browser, page, address):
    page.goto(f"{address}/?task=en-reviews")
    settle(page)
    fill(page, "Text", TEXT, role="textbox")
    assert "zq7" not in page.url
    press(page, "Share")
    link = page.get_by_role("dialog").locator("code").inner_text()
    assert link.startswith(f"{address}/?")
    other = new_page(browser, ignore_https_errors=True)
    other.goto(link)
    expect(other.get_by_role("textbox")).to_have_value(TEXT)
    expect(answer(other)).to_have_text(answer(page).text_content())
    settle(other)
    return other


@pytest.mark.long
def test_on_a_phone_a_text_is_answered_and_shared_and_never_stored(browser, tmp_path):
    with server(tmp_path, TEXTCLS_DEMO="1") as (_, address):
        phone = new_page(browser, viewport={"width": 390, "height": 800}, is_mobile=True, has_touch=True)
        other = type_and_share(browser, phone, address)
        assert phone.evaluate("document.documentElement.scrollWidth") <= 390
        phone.keyboard.press("Escape")
        phone.get_by_role("textbox").fill("a long paste " * 100)
        expect(alerts(phone)).to_contain_text("a text can have 1,000 characters")
        expect(phone.get_by_role("textbox")).to_have_value("a long paste " * 100)
        assert (
            other.locator(".st-key-menu").get_by_text("Train").count()
            == alerts(other).filter(has_text="share").count()
            == 0
        )
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"zq7" in path.read_bytes()] == []


@pytest.mark.long
@pytest.mark.skipif(not (shutil.which("nginx") and shutil.which("openssl")), reason="needs nginx and openssl")
def test_the_manuals_nginx_recipe_works_with_tls_and_a_base_path(browser, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
    inner, outer = free_port(), free_port()
    recipe = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1].replace("8501", str(inner))
    recipe = recipe.replace("listen 443", f"listen 127.0.0.1:{outer}").replace("/etc/ssl", str(tmp_path))
    folders = " ".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {folders} {recipe} }}"
    )
    key = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout demo.key -out demo.crt"
    subprocess.run(["openssl", *key.split()], cwd=tmp_path, check=True, capture_output=True)

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", outer)) == 0

    settings = {"TEXTCLS_DEMO": "1", "STREAMLIT_SERVER_BASE_URL_PATH": "/textcls"}
    command = ["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]
    with server(tmp_path / "home", port=inner, **settings), subprocess.Popen(command) as nginx:
        try:
            wait_for(is_up, 20)
            address = f"https://localhost:{outer}/textcls"
            page = type_and_share(browser, new_page(browser, ignore_https_errors=True), address)
            go(page, "Inside")
            page.reload()
            expect(page.locator(".tc-picture").get_by_text("zq7").first).to_be_visible()
            settle(page)
            press(page, "Show the address")
            expect(page.get_by_role("dialog").locator("code")).to_have_text(address)
        finally:
            nginx.kill()
