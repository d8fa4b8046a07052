"""A model in another program: over HTTP, and through a pipe."""

import io
import json
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
import uvicorn

from benchmarks.live import ask, free_port, model_server, wait_for
from textcls_core.commands.service import service
from textcls_core.system.progress import Progress

MODEL = "en-reviews/svm"


@pytest.fixture(scope="module")
def port():
    with model_server(MODEL) as found:
        yield found


def test_it_answers_as_the_command_line_does(port, textcls):
    texts = ["A wonderful film.", "Dull 很差."]
    assert ask(port, "/predict", {"texts": texts}) == (200, textcls("predict", MODEL, *texts, "--json").json)
    assert ask(port, "/explain", {"text": texts[0]}) == (200, textcls("explain", MODEL, texts[0], "--json").json)
    assert ask(port, "/predict", {"texts": [" "]})[1][0]["reason"] == "it is empty"
    assert ask(port, "/health")[1]["labels"] == ["negative", "positive"]
    assert {"/predict", "/explain"} < set(ask(port, "/openapi.json")[1]["paths"])
    assert "cannot be used" in textcls("serve", MODEL, "--port", port).refusal


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/predict", {"text": "one"}, 422, "texts: Field required"),
        ("/predict", {"texts": "one"}, 422, "valid list"),
        ("/predict", {"texts": ["a", None]}, 422, "texts.1"),
        ("/predict", {"texts": ["a" * 1_000_001]}, 422, "texts.0"),
        ("/predict", {"texts": ["a"] * 10_001}, 422, "at most 10000"),
        ("/predict", b"{not json", 422, "JSON"),
        ("/predict", b"[" * 100_000, 400, "parsing the body"),
        ("/predict", b" " * 10_000_001, 413, "10,000,000 bytes"),
        ("/predict", iter([b" " * 1_000_001] * 10), 413, "10,000,000 bytes"),
        ("/explain", {"text": ""}, 422, "it is empty"),
        ("/explain", {"text": "a", "method": "magic"}, 422, "no method"),
    ],
    ids=range(11),
)
def test_a_bad_request_is_told_its_cause(port, path, body, status, cause):
    found, said = ask(port, path, body)
    assert found == status and cause in said["detail"] and len(said["detail"]) < 300


def test_half_an_emoji_does_not_cost_a_batch_its_answers(port):
    status, answers = ask(port, "/predict", {"texts": ["a great film \ud83d", "a dull film", "\ud800"]})
    assert (status, [answer["label"] for answer in answers]) == (200, ["positive", "negative", None])


def test_no_answer_crosses_between_32_clients(port, shipped):
    requests = [[f"{'great ' * (number % 5)}{'dull ' * (number // 5)}film"] * (1 + number % 3) for number in range(32)]
    with ThreadPoolExecutor(32) as clients:
        answers = list(clients.map(lambda texts: ask(port, "/predict", {"texts": texts})[1], requests))
    for texts, found in zip(requests, answers, strict=True):
        assert [one["probabilities"]["positive"] for one in found] == pytest.approx(
            shipped(MODEL).predict_proba(texts)[:, 1]
        )


def test_requests_that_wait_together_are_classified_together():
    batches = []
    all_have_come = threading.Event()

    def classify(texts, report):
        batches.append(texts)
        assert all_have_come.wait(60)
        return [SimpleNamespace(as_json=text.upper) for text in texts]

    port = free_port()
    server = uvicorn.Server(uvicorn.Config(service(SimpleNamespace(classify=classify)), port=port, log_level="warning"))
    threading.Thread(target=server.run, daemon=True).start()
    wait_for(lambda: server.started)
    requests = [["first"], ["a", "b"], [], ["large"] * 300, ["c"]]
    clients = [HTTPConnection("127.0.0.1", port, timeout=60) for _ in requests]
    for client, texts in zip(clients, requests, strict=True):
        client.request("POST", "/predict", json.dumps({"texts": texts}), {"Content-Type": "application/json"})
        assert ask(port, "/openapi.json")[0] == 200  # by now the server has read the request before it
    all_have_come.set()
    answers = [json.load(client.getresponse()) for client in clients]
    server.should_exit = True
    assert answers == [[text.upper() for text in texts] for texts in requests]
    assert batches == [["first"], ["a", "b", "c"], ["large"] * 300]


def test_a_piped_line_is_answered_before_the_next_is_sent():
    command = [sys.executable, "-m", "textcls_core", "predict", MODEL, "--file", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write("\ufeffA wonderful film.\r\n".encode())
        process.stdin.flush()
        first = process.stdout.readline()
        rest, counts = process.communicate(b"\nDull, dull, awful.\nTerrible")
    assert b"positive" in first
    assert [one["label"] for one in json.loads(first + rest)] == ["positive", None, "negative", "negative"]
    assert counts.decode().splitlines() == [
        "negative: 2 (66.7%)",
        "positive: 1 (33.3%)",
        "Not classified, and left out of these shares: 1",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_standard_input_is_read_as_a_file_is_with_one_answer_for_each_line(textcls, monkeypatch, encoding):
    sent = "这家酒店非常好，\r服务很周到\r\n\r\n房间又脏又吵，太失望了\r\r\n".encode(encoding)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(sent))))
    answers = textcls("predict", "zh-reviews/svm", "--file", "-", "--json").json
    assert [answer["label"] for answer in answers] == ["positive", None, "negative"]


def test_an_abandoned_explanation_ends_and_holds_up_no_prediction():
    """The explanation never ends by itself."""
    started, ended = threading.Semaphore(0), threading.Semaphore(0)

    def explain(*arguments, report, **settings):
        started.release()
        try:
            while True:
                report(Progress("Working"))
                time.sleep(0.01)
        finally:
            ended.release()

    model, port = SimpleNamespace(explain=explain, classify=lambda texts, report: []), free_port()
    api = service(model, is_closing=lambda: server.should_exit)
    server = uvicorn.Server(uvicorn.Config(api, port=port, log_level="warning"))
    (running := threading.Thread(target=server.run, daemon=True)).start()
    wait_for(lambda: server.started)
    for ending in ("the client leaves", "the server closes"):
        client = HTTPConnection("127.0.0.1", port)
        client.request("POST", "/explain", '{"text": "a"}', {"Content-Type": "application/json"})
        assert started.acquire(timeout=60) and ask(port, "/predict", {"texts": []}) == (200, [])
        if ending == "the client leaves":
            client.close()
        else:
            server.should_exit = True
            assert client.getresponse().status == 503
        assert ended.acquire(timeout=60)
    running.join(60)
    assert not running.is_alive()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT")
def test_ctrl_c_ends_a_pipe_quietly():
    command = [sys.executable, "-m", "textcls_core", "predict", MODEL, "--file", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdin.write(b"A wonderful film.\n")
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read().strip()) == (130, b"")
