"""Texts from standard input, one a line, as they arrive."""

import codecs
import io
import sys
from collections.abc import Iterator
from typing import cast

from textcls_core.data.reading.decoding import checked

_BYTES_AT_ONCE = 2**16


def batches(encoding: str | None) -> Iterator[list[str]]:
    """Whatever has arrived, without waiting for more. So one line is answered at once, and a flood in batches."""
    characters = codecs.getincrementaldecoder(checked(encoding or "utf-8"))("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    unfinished: list[str] = []  # the parts of a line whose end has not arrived
    while True:
        arrived = cast(io.BufferedReader, sys.stdin.buffer).read1(_BYTES_AT_ONCE)
        *lines, rest = decoder.decode(arrived, final=not arrived).split("\n")
        if lines:
            yield ["".join([*unfinished, lines[0]]), *lines[1:]]
            unfinished = []
        unfinished.append(rest)
        if not arrived:
            break
    if last := "".join(unfinished):
        yield [last]
