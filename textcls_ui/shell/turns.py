"""Visitors' pages take turns, in the order in which they were asked for.

Python runs one thread at a time. Many short jobs at once get in each other's way, and some wait far longer than others.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class _Turn:
    started: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    deadline: float = 0


class Turns:
    """A job that takes more than `longest` seconds goes on beside the next ones, so that it holds nobody up."""

    def __init__(self, longest: float) -> None:
        self._longest = longest
        self._lock = threading.Lock()
        self._last: _Turn | None = None

    @contextmanager
    def taken(self) -> Iterator[None]:
        turn = _Turn()
        with self._lock:
            previous = self._last
            self._last = turn
        if previous:
            previous.started.wait()
            previous.ended.wait(max(0, previous.deadline - time.monotonic()))
        turn.deadline = time.monotonic() + self._longest
        turn.started.set()
        try:
            yield
        finally:
            turn.ended.set()
