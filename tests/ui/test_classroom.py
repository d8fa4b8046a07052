"""One server for a class."""

import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from samples import planted_csv
from visiting import (
    choose,
    click,
    enter,
    finished,
    has_button,
    labelled,
    put_file,
    save_planted,
    shown,
    source_ids,
    turn_to,
    visit,
)

from textcls_core.job import Job
from textcls_ui.shell.door import is_our_host
from textcls_ui.shell.visitor import is_on_this_computer


def test_classroom_visitors_see_only_their_own(runs_at_once, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    first = click(put_file(visit("Data"), planted_csv(tmp_path / "private.csv")), "Save and go to Train")
    assert labelled(first.selectbox, "Corpus").value == "private"
    choose(first, "Model", "CGGA")
    assert "Advanced" not in [expander.label for expander in first.expander]
    assert "A sweep" not in [title for group in first.button_group for title in group.options]
    assert "at most 12 epochs" in shown(enter(first, "Epochs", 20)) and not has_button(first, "Start training")
    click(choose(first, "Model", "SVM"), "Start training")
    assert "svm-run1" in source_ids(click(first, "Classify with it"))

    second = visit("Classify", task="private", model="svm-run1")
    assert "Task: “private” is not here." in shown(second) and "svm-run1" not in source_ids(second)
    assert has_button(turn_to(second, "Runs"), "Train your first model")


def test_the_teacher_sees_whose_run_it_is(home):
    save_planted("theirs", owner="abcdef123")
    run = finished(Job(model="svm", data="theirs", preset="quick", owner="abcdef123"))
    app = enter(visit("Runs"), "Include classroom visitors' runs", True)
    assert labelled(app.button, f"Delete #{run.number} SVM · visitor abcdef for good")
    assert app.dataframe[0].value["owner"].tolist() == ["visitor abcdef"]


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
