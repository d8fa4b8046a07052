"""The lines of a suite, sorted into sections and entries. Each is used, or is refused by its number.

configparser would drop an indented line that starts with #, such as a hashtag, and keeps no line numbers.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

SLOT = re.compile(r"[{｛]\s*(\w+)\s*[}｝]")
_SECTION = re.compile(r"\[(.+)\](?:\s+[#;].*)?")
_ENTRY = re.compile(r"([^=＝]*[^=＝\s])\s*[=＝]\s*(.*)")
_COMMENT = re.compile(r"[#;]")
_PLAINLY_A_COMMENT = re.compile(r"[#;]+(\s|$)")


class Line(NamedTuple):
    number: int
    text: str


@dataclass
class Entry:
    """A line `name = value`, with the indented lines below it."""

    number: int
    indent: int
    lines: list[Line]

    @property
    def value(self) -> str:
        return "\n".join(line.text for line in self.lines)


Section = dict[str, Entry]


def _repeated(number: int) -> TextClsError:
    return TextClsError(
        Message("Line {number} repeats a name. Put more templates on indented lines below the first.", number=number)
    )


def _perhaps_a_comment(number: int) -> TextClsError:
    return TextClsError(
        Message(
            "Line {number} could be a comment or a text. Indent a text, and put no space after its #. "
            "Do not indent a comment, and put a space after its #.",
            number=number,
        )
    )


def read_sections(suite: str) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    section: Section | None = None
    entry: Entry | None = None
    for number, line in enumerate(suite.split("\n"), start=1):
        if not (text := line.strip()):
            continue
        indent = len(line) - len(line.lstrip())
        if entry and indent > entry.indent:
            if _PLAINLY_A_COMMENT.match(text):
                raise _perhaps_a_comment(number)
            entry.lines.append(Line(number, text))
        elif _COMMENT.match(text):
            if SLOT.search(text) and not _PLAINLY_A_COMMENT.match(text) and not _ENTRY.fullmatch(text):
                raise _perhaps_a_comment(number)
        elif heading := _SECTION.fullmatch(text):
            if heading[1] in sections:
                raise _repeated(number)
            section = sections[heading[1]] = {}
            entry = None
        elif section is not None and (named := _ENTRY.fullmatch(text)):
            name, value = named.groups()
            if name.lower() in section:
                raise _repeated(number)
            entry = section[name.lower()] = Entry(number, indent, [Line(number, value)] if value else [])
        else:
            raise TextClsError(
                Message(
                    "Line {number} cannot be read. A test begins with [its name], and each line below is name = value.",
                    number=number,
                )
            )
    return sections
