"""Sentences for users. Each is an English string that remembers its template, so that the app can translate it."""

import re
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any, Self

Gettext = Callable[[str], str]  # an English template → the same in another language


class Message(str):
    """`Message("Run {number} was deleted.", number=3)`. A value may be another Message; a user's text never is.

    Write the template as one literal, since Babel reads it from the source.
    """

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str, /, **values: Any) -> Self:
        message = super().__new__(cls, template.format(**values))
        message.template = template
        message.values = values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), self.values


def joined(parts: Iterable[str], separator: str = " ") -> Message:
    """`separator.join(parts)`, with each part still translatable."""
    values = {f"part{number}": part for number, part in enumerate(parts)}
    template = separator.join(f"{{{name}}}" for name in values)
    return Message(template, **values)


def plain(value: object) -> str:
    """Return the text without the control codes that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(value))


def message_of(problem: BaseException) -> str:
    """What an error or a warning says. `str(problem)` would forget the template."""
    said = problem.args[0] if problem.args else None
    return said if isinstance(said, Message) else str(problem)


def translate(text: Any, gettext: Gettext) -> Any:
    """A Message in the language of `gettext`. Anything else is left as it is."""
    if not isinstance(text, Message) or not text.template:
        return text
    values = {name: translate(value, gettext) for name, value in text.values.items()}
    return gettext(text.template).format(**values)


def to_stored(text: Any) -> Any:
    """A JSON value from which `from_stored` makes the Message again."""
    if isinstance(text, Message):
        return {"template": text.template, "values": {name: to_stored(value) for name, value in text.values.items()}}
    if isinstance(text, bool) or text is None:
        return text
    if isinstance(text, Real):
        return int(text) if isinstance(text, Integral) else float(text)
    return str(text)


def from_stored(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    return Message(stored["template"], **{name: from_stored(value) for name, value in stored["values"].items()})
