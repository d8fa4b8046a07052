"""The core's messages name models and options by their ids. A page shows the names that its form has."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from textcls_core import TextClsError
from textcls_core.system.messages import Message, message_of
from textcls_ui.parts import names
from textcls_ui.shell.translations import gettext_of, language

_WORD = re.compile(r"\{[^{}]*\}|[a-z][a-z0-9_]*(=?)")  # a placeholder is matched too, so that it is left alone
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)


def _option(word: re.Match[str]) -> str:
    """An id such as `layers` is also an ordinary word, so it is replaced only where it is given a value."""
    name = word[0].removesuffix("=")
    if name not in names.OPTIONS or not (word[1] or "_" in name):
        return word[0]
    return f"“{names.option(name)}”{' = ' if word[1] else ''}"


def _value(placeholder: str, value: object, template: str) -> object:
    if isinstance(value, Message):
        return in_message(value)
    if placeholder == "name" and "{name}" in template and str(value) in names.MODELS:
        return names.model(str(value))
    given = _ASSIGNMENT.fullmatch(value) if isinstance(value, str) and placeholder.startswith("part") else None
    return f"“{names.option(given[1])}” = {given[2]}" if given and given[1] in names.OPTIONS else value


def in_message(message: str) -> str:
    """The message in the user's language, with plain names. A user's own text in it stays as it is."""
    if not isinstance(message, Message) or not message.template:
        return message
    template = _WORD.sub(_option, gettext_of(language())(message.template))
    return template.format(**{name: _value(name, value, template) for name, value in message.values.items()})


@contextmanager
def in_errors() -> Iterator[None]:
    try:
        yield
    except TextClsError as error:
        error.args = (in_message(message_of(error)),)
        raise
