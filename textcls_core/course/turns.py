"""The playground's queue. Tries take turns in one warm process, so the app keeps its own core."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from functools import partial

from textcls_core.course.playground import Setup
from textcls_core.explain.timeline import Timeline
from textcls_core.system.background import Work, WorkQueue, thread_limits
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, from_stored

MOST_WAITING = 200
# A snapshot gets one of two answers.
GO_ON = "go on"
_STOP = "stop"
_REMEMBERED = 100  # tries


@dataclass(eq=False)
class Try:
    setup: Setup
    timeline: Timeline = field(default_factory=Timeline)  # it is replaced at each snapshot
    ended: bool = False
    error: str = ""
    watchers: set[str] = field(default_factory=set)  # once the last has left, it is given up
    work: Work | None = None  # its place in the queue, until it has ended


class Turns:
    """The same setup gives the same try, so a class that follows one lesson trains it once."""

    def __init__(self) -> None:
        self._queue = WorkQueue()
        self._player = _start_player()
        self._tries: dict[str, Try] = {}  # by setup, the latest last
        self._lock = threading.Lock()

    def join(self, setup: Setup, watcher: str) -> Try:
        setup.job().check()
        key = setup.model_dump_json()
        with self._lock:
            one = self._tries.pop(key, None)
            if one and not one.error:
                one.watchers.add(watcher)
            else:
                one = self._start(Try(setup, watchers={watcher}))
            self._tries[key] = one
            if len(self._tries) > _REMEMBERED:
                del self._tries[next(iter(self._tries))]
        return one

    def leave(self, one: Try, watcher: str) -> None:
        """A try that nobody waits for any more gives up its turn."""
        key = one.setup.model_dump_json()
        with self._lock:
            one.watchers.discard(watcher)
            if one.watchers or one.ended:
                return
            if self._tries.get(key) is one:
                del self._tries[key]
            if one.work:
                self._queue.withdraw(one.work)

    def ahead_of(self, one: Try) -> int:
        return self._queue.ahead_of(one.work) if one.work else 0

    def _start(self, one: Try) -> Try:
        if len(self._queue) >= MOST_WAITING:
            raise TextClsError(Message("{count} tries are waiting already. Try again soon.", count=MOST_WAITING))
        one.work = partial(self._take_turn, one)
        self._queue.submit(one.work)
        return one

    def _take_turn(self, one: Try) -> None:
        try:
            self._play(one)
        except (OSError, ValueError):  # the process has died
            one.error = Message("The training process ended unexpectedly.")
            self._player.kill()
            self._player.wait()
            self._player = _start_player()
        finally:
            one.ended = True
            one.work = None

    def _play(self, one: Try) -> None:
        assert self._player.stdin and self._player.stdout
        print(one.setup.model_dump_json(), file=self._player.stdin, flush=True)
        while isinstance(line := json.loads(self._player.stdout.readline()), dict) and "snapshots" in line:
            one.timeline = Timeline.model_validate(line)
            print(GO_ON if one.watchers else _STOP, file=self._player.stdin, flush=True)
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
