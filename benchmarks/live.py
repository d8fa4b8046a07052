"""A real server and the system's Chromium, for the benchmarks and the browser tests."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from textcls_core.system.paths import APP_ROOT

_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the first is the lightest
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
]


def wait_for(condition: Callable[[], object], patience: float = 240) -> None:
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def ask(port: int, path: str, body: Any = None) -> tuple[int, Any]:
    """Of a `model_server`: the status and the JSON. A dictionary is sent as JSON, and anything else as it is."""
    content = json.dumps(body).encode() if isinstance(body, dict) else body
    with contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("GET" if body is None else "POST", path, content, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, json.load(response)


@contextlib.contextmanager
def model_server(checkpoint: str) -> Iterator[int]:
    """Yields its port."""
    port = free_port()
    command = [sys.executable, "-m", "textcls_core", "serve", checkpoint, "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr and "Serving" in (said := process.stderr.readline()), said
            yield port
        finally:
            process.kill()


@contextlib.contextmanager
def server(
    home: Path, classroom: bool = False, port: int = 0, script: Path = APP_ROOT / "app.py", **more: str
) -> Iterator[tuple[subprocess.Popen, str]]:
    """Yields the process and its address. Even as a classroom it listens on loopback alone. `more` is environment."""
    port = port or free_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(script),
        f"--server.port={port}",
        "--server.headless=true",
        "--logger.level=warning",
    ]
    environment = os.environ | {"TEXTCLS_HOME": str(home), "TEXTCLS_CLASSROOM": "1" if classroom else ""} | more
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)

    def up() -> object:
        with contextlib.suppress(OSError):
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"http://localhost:{port}{more.get('STREAMLIT_SERVER_BASE_URL_PATH', '')}/_stcore/health"
            )
        return None

    try:
        wait_for(up)
        yield process, f"http://localhost:{port}"
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*_QUIET, *flags])
