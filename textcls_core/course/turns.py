"""The playground's queue. Tries take turns in one warm process, so the app keeps its own core."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from functools import partial

from textcls_core.course.playground import Frame, Setup
from textcls_core.system.background import Work, WorkQueue, thread_limits
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, from_stored

MOST_WAITING = 200


@dataclass(eq=False)
class Try:
    setup: Setup
    frames: list[Frame] = field(default_factory=list)  # it grows as the epochs end
    ended: bool = False
    error: str = ""
    work: Work | None = None  # its place in the queue, until it has ended


class Turns:
    def __init__(self) -> None:
        self._queue = WorkQueue()
        self._player = _start_player()

    def join(self, setup: Setup) -> Try:
        setup.job().check()
        if len(self._queue) >= MOST_WAITING:
            raise TextClsError(Message("{count} tries are waiting already. Try again soon.", count=MOST_WAITING))
        one = Try(setup)
        one.work = partial(self._take_turn, one)
        self._queue.submit(one.work)
        return one

    def ahead_of(self, one: Try) -> int:
        return self._queue.ahead_of(one.work) if one.work else 0

    def _take_turn(self, one: Try) -> None:
        try:
            self._play(one)
        except (OSError, ValueError):  # the process has died
            one.error = Message("The training process ended unexpectedly. Press Play again.")
            self._player.kill()
            self._player.wait()
            self._player = _start_player()
        finally:
            one.ended, one.work = True, None

    def _play(self, one: Try) -> None:
        assert self._player.stdin and self._player.stdout
        print(one.setup.model_dump_json(), file=self._player.stdin, flush=True)
        while isinstance(line := json.loads(self._player.stdout.readline()), dict) and "epoch" in line:
            one.frames.append(Frame.model_validate(line))
        one.error = from_stored(line) or ""


def _start_player() -> subprocess.Popen[str]:
    """It ends with its input, and so with this process."""
    return subprocess.Popen(
        [sys.executable, "-X", "utf8", "-P", "-m", "textcls_core.course.player"],
        env=os.environ
        | thread_limits(1)
        | {"PYTHONPATH": os.pathsep.join(sys.path)},  # this package may not be installed
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
