"""One server for a class."""

import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from driving import (
    alerts,
    answer,
    box,
    expect,
    expect_source,
    fill,
    go,
    new_page,
    open_at,
    pick,
    press,
    settle,
    upload,
)
from samples import planted_csv
from visiting import finished, save_planted

from benchmarks.live import server
from textcls_core.job import Job
from textcls_ui.shell.door import is_our_host
from textcls_ui.shell.visitor import is_on_this_computer


def test_classroom_visitors_see_only_their_own(browser, tmp_path):
    with server(tmp_path / "home", classroom=True) as (_, address):
        first, second = new_page(browser), new_page(browser)
        first.goto(f"{address}/Data")
        settle(first)
        upload(first, planted_csv(tmp_path / "private.csv"))
        press(first, "Save and go to Train")
        expect(box(first, "Corpus")).to_have_value("private")
        settle(first)
        assert first.get_by_text("Advanced").count() == first.get_by_text("A sweep").count() == 0
        pick(first, "Model", "CGGA")
        fill(first, "Epochs", 20)
        expect(alerts(first).filter(has_text="at most 12 epochs")).to_be_visible()
        expect(first.get_by_role("button", name="Start training")).to_have_count(0)
        pick(first, "Model", "svm")
        first.get_by_role("button", name="Start training").click()
        press(first, "Classify with it")
        expect_source(first, "svm-run1")
        settle(first)
        link = first.url
        first.reload()
        expect(first.get_by_text("#1 SVM · quick").last).to_be_visible()
        second.goto(link)
        expect(second.get_by_text("Task: “private” is not here.")).to_be_visible()
        expect(answer(second)).to_contain_text("positive")
        go(second, "Runs")
        expect(second.get_by_text("Train your first model")).to_be_visible()


def test_the_teacher_sees_whose_run_it_is(page):
    save_planted("theirs", owner="abcdef123")
    run = finished(Job(model="svm", data="theirs", preset="quick", owner="abcdef123"))
    open_at(page, "/Runs")
    page.get_by_text("Include classroom visitors' runs").click()
    expect(page.get_by_role("button", name=f"Delete #{run.number} SVM · visitor abcdef")).to_be_visible()
    expect(page.get_by_test_id("stDataFrame").first.locator("td", has_text="visitor abcdef")).to_be_attached()


@pytest.mark.parametrize(
    ("address", "headers", "here"),
    [
        (None, {"Host": "localhost:8501", "Origin": "http://localhost:8501"}, True),
        ("::ffff:127.0.0.1", {"Host": "[::1]:8501", "Origin": "http://[::1]:8501"}, True),
        ("192.0.2.7", {"Host": "localhost:8501"}, False),
        (None, {"Host": "lab.example"}, False),
        (None, {"Host": "127.0.0.1:8501", "Origin": "https://lab.example"}, False),
        *(
            (None, {"Host": "localhost", name: "x"}, False)
            for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP", "Via")
        ),
    ],
)
def test_only_someone_at_this_computer_can_be_the_teacher(address, headers, here):
    assert is_on_this_computer(address, headers) is here


def test_a_classroom_answers_to_numbers_and_its_own_name():
    hosts = ["192.0.2.7", "::1", "localhost", socket.gethostname().lower(), "lab.example", "192.0.2.7.example", ""]
    assert [is_our_host(host) for host in hosts] == [True] * 4 + [False] * 3


@pytest.mark.parametrize(("host", "status"), [("localhost", 101), ("127.0.0.1", 101), ("lab.example", 403)])
def test_the_app_opens_under_its_own_names_alone(site, host, status):
    port = urlsplit(site[1]).port
    headers = {"Host": f"{host}:{port}", "Connection": "Upgrade", "Upgrade": "websocket"}
    headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
    with closing(HTTPConnection("localhost", port)) as connection:
        connection.request("GET", "/_stcore/stream", headers=headers)
        assert connection.getresponse().status == status
