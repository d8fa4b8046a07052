"""Starting the app, or the HTTP service."""

import os
import secrets
import socket
import subprocess
import sys
from typing import Annotated

from typer import Option

from textcls_core.commands import arguments as given
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError

_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another on a projector
_CODE_LENGTH = 8


def app(
    port: Annotated[int | None, Option(min=1, max=65535, help="Default: 8501, or the next free one.")] = None,
    classroom: Annotated[bool, Option("--classroom", help="Let other computers on the network use the app.")] = False,
    code: Annotated[str | None, Option(help="With --classroom: what visitors must type. Default: a new code.")] = None,
    demo: Annotated[
        bool, Option("--demo", envvar="TEXTCLS_DEMO", help="Serve only what ships, to the public.")
    ] = False,
    browser: Annotated[bool, Option(help="Open the app in a browser.")] = True,
    device: Annotated[str, Option(envvar="TEXTCLS_DEVICE", help="auto, cuda, mps or cpu.")] = "auto",
) -> None:
    """Open the app."""
    if code is not None and not (classroom and code.strip()):
        raise TextClsError("--code needs a word, and --classroom.")
    if demo and classroom:
        raise TextClsError("Choose either --demo or --classroom.")
    if device != "auto":
        from textcls_core.system.devices import resolve_device

        resolve_device(device)  # a device that is not here is refused before the server starts
    command = [sys.executable, "-m", "streamlit", "run", str(paths.APP_ROOT / "app.py")]
    environment = os.environ | {"TEXTCLS_CLASSROOM": "1" if classroom else "", "TEXTCLS_DEVICE": device}
    if demo:
        environment["TEXTCLS_DEMO"] = "1"
        environment.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", "*")
        command += ["--logger.hideWelcomeMessage=true", "--server.maxMessageSize=20"]
        port = port or 8501
        print(
            f"The demo is on port {port}. docs/hosting.md says how to put it on the web.", file=sys.stderr, flush=True
        )
    if classroom:
        environment["TEXTCLS_CODE"] = code = code or "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        environment.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", "*")  # the app itself refuses names that are not ours
        command.append("--server.address=0.0.0.0")
        if not browser:  # Streamlit's greeting would then ask a web service for this computer's public address
            command.append("--logger.hideWelcomeMessage=true")
            port = port or 8501  # fixed, so that the address below is right
            print(f"Open http://{socket.gethostname()}:{port}", file=sys.stderr)
        print(
            "Classroom mode: the app listens on every network interface, with no encryption. Anyone who can reach "
            f"this computer and knows the code can use it, and sees your models.\nThe code is: {code}",
            file=sys.stderr,
            flush=True,
        )
    if port:
        command.append(f"--server.port={port}")
    if not browser:
        command.append("--server.headless=true")
    if os.name == "posix":  # become the server, so that a signal to this process reaches it
        os.execve(command[0], command, environment)
    sys.exit(subprocess.call(command, env=environment))


def serve(
    checkpoint: given.CheckpointName,
    port: Annotated[int, Option(min=1, max=65535)] = 8000,
    device: given.Device = "auto",
) -> None:
    """Answer POST /predict and /explain on localhost, for other programs."""
    import uvicorn

    from textcls_core.classifier import load
    from textcls_core.commands.service import service

    model = load(checkpoint, device)
    model.classify(["好", "good"])  # so that the first request waits for no dictionary
    try:
        listening = socket.create_server(("127.0.0.1", port), backlog=1024)
    except OSError as error:
        raise TextClsError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"Serving {checkpoint} at http://localhost:{port}; its manual is at /docs.", file=sys.stderr, flush=True)
    api = service(model, is_closing=lambda: server.should_exit)
    server: uvicorn.Server = uvicorn.Server(uvicorn.Config(api, log_level="warning"))
    server.run([listening])
