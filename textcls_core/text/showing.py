"""Showing a text that was taken from a web page. What is stored, hashed and classified stays as it is."""

import html
import re
from html.entities import html5

from textcls_core.text.normalise import without_escapes

_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,6};|#[xX][0-9a-fA-F]{1,5};|([A-Za-z]{2,8};))")


def _character(entity: re.Match[str]) -> str:
    is_unknown = entity[1] and entity[1] not in html5
    return entity[0] if is_unknown else html.unescape(entity[0])


def as_shown(text: str) -> str:
    """A <br> becomes a space, and an entity such as &#32431; its character. The result is still plain text."""
    return _ENTITY.sub(_character, _LINE_BREAK.sub(" ", text))


def as_read(text: str) -> str:
    """This is the most readable text that our models read as they read the original. A hub model may not."""
    return _LINE_BREAK.sub(" ", without_escapes(text)[0])
