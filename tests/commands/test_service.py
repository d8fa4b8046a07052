"""A model in another program: over HTTP, and through a pipe."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.live import ask, model_server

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
        ("/predict", {"texts": ["\ud800"]}, 422, "texts.0"),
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


def test_no_answer_crosses_between_32_clients(port, shipped):
    requests = [[f"{'great ' * (number % 5)}{'dull ' * (number // 5)}film"] * (1 + number % 3) for number in range(32)]
    with ThreadPoolExecutor(32) as clients:
        answers = list(clients.map(lambda texts: ask(port, "/predict", {"texts": texts})[1], requests))
    for texts, found in zip(requests, answers, strict=True):
        assert [one["probabilities"]["positive"] for one in found] == pytest.approx(
            shipped(MODEL).predict_proba(texts)[:, 1]
        )


def test_a_piped_line_is_answered_before_the_next_is_sent():
    command = [sys.executable, "-m", "textcls_core", "predict", MODEL, "--file", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write("\ufeffA wonderful film.\r\n".encode())
        process.stdin.flush()
        first = process.stdout.readline()
        rest, counts = process.communicate(b"\nDull, dull, awful.\nTerrible")
    assert b"positive" in first
    assert [one["label"] for one in json.loads(first + rest)] == ["positive", None, "negative", "negative"]
    assert counts.decode().splitlines() == ["negative: 2 (66.7%)", "positive: 1 (33.3%)"]
