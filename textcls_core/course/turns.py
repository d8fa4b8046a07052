"""The playground's queue. Tries take turns in one warm process, so the app keeps its own core."""

import json
import os
import subprocess
import sys
import threading
from collections import deque
from dataclasses import dataclass, field

from textcls_core.course.playground import Frame, Setup
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, from_stored

MOST_WAITING = 200


@dataclass(eq=False)
class Try:
    setup: Setup
    frames: list[Frame] = field(default_factory=list)  # it grows as the epochs end
    ended: bool = False
    error: str = ""


class Turns:
    def __init__(self) -> None:
        self._waiting: deque[Try] = deque()  # the first is being trained
        self._changed = threading.Condition()
        self._player = _start_player()
        threading.Thread(target=self._work, daemon=True).start()

    def join(self, setup: Setup) -> Try:
        setup.job().check()
        with self._changed:
            if len(self._waiting) >= MOST_WAITING:
                raise TextClsError(Message("{count} tries are waiting already. Try again soon.", count=MOST_WAITING))
            self._waiting.append(Try(setup))
            self._changed.notify()
            return self._waiting[-1]

    def ahead_of(self, one: Try) -> int:
        with self._changed:
            return self._waiting.index(one) if one in self._waiting else 0

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                one = self._waiting[0]
            try:
                self._play(one)
            except (OSError, ValueError):  # the process has died
                one.error = Message("The training process ended unexpectedly. Press Play again.")
                self._player.kill()
                self._player.wait()
                self._player = _start_player()
            with self._changed:
                self._waiting.popleft().ended = True

    def _play(self, one: Try) -> None:
        assert self._player.stdin and self._player.stdout
        print(one.setup.model_dump_json(), file=self._player.stdin, flush=True)
        while isinstance(line := json.loads(self._player.stdout.readline()), dict) and "epoch" in line:
            one.frames.append(Frame.model_validate(line))
        one.error = from_stored(line) or ""


def _start_player() -> subprocess.Popen[str]:
    """It ends with its input, and so with this process."""
    threads = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
    return subprocess.Popen(
        [sys.executable, "-X", "utf8", "-P", "-m", "textcls_core.course.player"],
        env=os.environ | threads | {"PYTHONPATH": os.pathsep.join(sys.path)},  # this package may not be installed
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
