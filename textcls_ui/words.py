"""The interface's language. English is written where it is used; chinese.json is the one catalogue.

The core knows nothing of languages. Its messages are listed in the catalogue with {0}, {1}… where their values go,
and are recognised by their shape, so an error that a worker stored yesterday is translated too.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from textcls_core.storage import read_json

LANGUAGES = {"en": "English", "zh": "中文"}
CHINESE: dict[str, str] = read_json(Path(__file__).with_name("chinese.json"))

_VALUE = re.compile(r"\{(\d+)\}")
_MARKDOWN = re.compile(r"[\\`*\[\]<>$~|#!&]|(?<![^\W_])_|_(?![^\W_])|^\s*[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_AUTOMATIC = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)|(?<=[-=])(?=[->])|(?<=[<>])(?=[-=])", re.IGNORECASE)
_LONGEST = 2000


def language() -> str:
    return st.session_state.get("language", "en")


def t(message: str, /, **values: Any) -> str:
    """The interface's own message, as plain text."""
    return (CHINESE.get(message, message) if language() == "zh" else message).format(**values)


def m(message: str, /, **values: Any) -> str:
    """The same, for an element that reads Markdown, when the values may be a user's."""
    return inert(t(message, **values))


def core(message: str) -> str:
    """A message that the core made, as plain text."""
    return to_chinese(message) if language() == "zh" else message


def inert(text: object) -> str:
    """Markdown that shows exactly this text. A word joiner breaks up what Streamlit would make a link or an emoji."""
    return _MARKDOWN.sub(
        lambda match: match[0][:-1] + "\\" + match[0][-1], _AUTOMATIC.sub("\u2060", " ".join(str(text).split()))
    )


@cache
def _shapes() -> list[tuple[list[str], str]]:
    """The fixed parts of each of the core's messages, the most particular first."""
    shapes = [(_VALUE.split(english)[::2], chinese) for english, chinese in CHINESE.items() if _VALUE.search(english)]
    return sorted(shapes, key=lambda shape: -sum(map(len, shape[0])))


def _values(message: str, fixed: list[str]) -> list[str] | None:
    if not (message.startswith(fixed[0]) and message[len(fixed[0]) :].endswith(fixed[-1])):
        return None
    rest, values = message[len(fixed[0]) : len(message) - len(fixed[-1])], []
    for part in fixed[1:-1]:
        value, found, rest = rest.partition(part) if part else ("", "-", rest)
        if not found:
            return None
        values.append(value)
    return [*values, rest]


def to_chinese(message: str) -> str:
    if message in CHINESE or len(message) > _LONGEST:
        return CHINESE.get(message, message)
    for fixed, chinese in _shapes():
        if (values := _values(message, fixed)) is not None:
            return chinese.format(*(to_chinese(value) if " " in value else value for value in values))
    return message


def translator() -> Callable[[str], str]:
    """`core`, for work that runs outside the page's own thread, such as preparing a download."""
    return to_chinese if language() == "zh" else str
