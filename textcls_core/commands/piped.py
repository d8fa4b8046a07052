"""Texts from standard input, one a line, as they arrive."""

import io
import queue
import sys
import threading
from collections.abc import Iterator

from textcls_core.data.reading.decoding import checked

_MOST_AT_ONCE = 500


def batches(encoding: str | None) -> Iterator[list[str]]:
    """Whatever has arrived, without waiting for more. So one line is answered at once, and a flood in batches."""
    stream = io.TextIOWrapper(sys.stdin.buffer, checked(encoding or "utf-8"), "replace")
    lines: queue.Queue[str | None] = queue.Queue(4 * _MOST_AT_ONCE)

    def read() -> None:
        try:
            for line in stream:
                lines.put(line.removesuffix("\n"))
        finally:
            lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    while (first := lines.get()) is not None:
        more = [lines.get() for _ in range(min(lines.qsize(), _MOST_AT_ONCE - 1))]
        yield [first, *(line for line in more if line is not None)]
        if None in more:
            return
