"""fastText's format: a text on each line, with `__label__x` at either end."""

import re
from collections.abc import Iterator

from textcls_core.data.reading.decoding import TextFile
from textcls_core.data.reading.table import Row, Table, line_place

_SPACED_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?: , )?")
_MARKED_LABEL = re.compile(r"(?<![^\s,，;|])__label__([^\s,，;|]+)\s*[,，;|]?")
_MARK_AFTER_LABEL = re.compile(r"__label__[^\s,，;|]+\s?[,，;|]")


def _in_most(pattern: re.Pattern[str], lines: list[str], share: float) -> bool:
    return sum(bool(pattern.search(line)) for line in lines) > share * sum(bool(line.strip()) for line in lines)


def is_fasttext(head: list[str]) -> bool:
    return _in_most(_SPACED_LABEL, head, 0.5)


def read_fasttext(source: TextFile, head: list[str]) -> Table:
    """A label ends at a space. If nearly every line has a comma or the like after its label, it ends there too."""
    pattern = _MARKED_LABEL if _in_most(_MARK_AFTER_LABEL, head, 0.9) else _SPACED_LABEL

    def rows() -> Iterator[Row]:
        for number, line in enumerate(source.lines(), start=1):
            if line.strip():
                labels = pattern.findall(line)
                text = pattern.sub("", line).strip()
                label = labels if len(labels) > 1 else "".join(labels)
                yield Row(number, [text, label], place_of=line_place)

    return Table(source.file.name, "fastText", ["text", "label"], rows)
