"""The interface's language, from the gettext catalogues in locale/. English is written where it is used."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st
from babel.messages.pofile import read_po

from textcls_core.data.label_names import label_name
from textcls_core.system.messages import Gettext, Message, translate
from textcls_ui.shell import choices

LANGUAGES = {"en": "English", "zh": "中文"}
LOCALES = Path(__file__).parents[1] / "locale"

_MARKDOWN = re.compile(r"[\\`*\[\]<>$~|#!&]|(?<![^\W_])_|_(?![^\W_])|^\s*[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_AUTOMATIC = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)|(?<=[-=])(?=[->])|(?<=[<>])(?=[-=])", re.IGNORECASE)


@cache
def gettext_of(language: str) -> Gettext:
    """The catalogue is read as it is written, so there is nothing to compile."""
    if language == "en":
        return str
    with (LOCALES / language / "LC_MESSAGES" / "messages.po").open("rb") as file:
        translations = {entry.id: str(entry.string) for entry in read_po(file) if entry.string and not entry.fuzzy}
    return lambda template: translations.get(template, template)


def language_of_tag(tag: str) -> str | None:
    """`zh` for zh-CN, zh_TW or ZH. None for a language that the interface does not have."""
    primary = re.split("[-_]", tag)[0].lower()
    return primary if primary in LANGUAGES else None


def language() -> str:
    """The chosen one, or else the browser's."""
    return language_of_tag(choices.first("lang")) or language_of_tag(str(st.context.locale)) or "en"


def t(message: str, /, **values: Any) -> str:
    """The interface's own message, as plain text."""
    return core(Message(message, **values))


def m(message: str, /, **values: Any) -> str:
    """The same, for an element that reads Markdown, when the values may be a user's."""
    return inert(t(message, **values))


def core(message: str) -> str:
    """A message that the core made, as plain text."""
    return translate(message, gettext_of(language()))


def inert(text: object) -> str:
    """Markdown that shows exactly this text. A word joiner breaks up what Streamlit would make a link or an emoji."""
    return _MARKDOWN.sub(
        lambda match: match[0][:-1] + "\\" + match[0][-1], _AUTOMATIC.sub("\u2060", " ".join(str(text).split()))
    )


def translator() -> Callable[[str], str]:
    """`core` with the language looked up once: for many messages, or for work outside the page's own thread."""
    return partial(translate, gettext=gettext_of(language()))


def label_namer(corpus: str | None) -> Callable[[Any], str]:
    """How the labels of a corpus are shown."""
    translated = translator()
    return lambda label: translated(label_name(corpus, label))
