"""Evening out a text's spelling, in such a way that each character can be found again in the text as typed."""

import html
import json
import re
import unicodedata
from collections.abc import Callable
from functools import cache

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
HAN_CHARACTER = re.compile(f"[{HAN}]")
_INVISIBLE_CHARACTERS = "\xad\u034f\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_INVISIBLE = re.compile(f"[{_INVISIBLE_CHARACTERS}]")
_HIDDEN = re.compile(
    rf"{_INVISIBLE.pattern}|\u200d(?=\w)|(?P<entity>&(?:#\d{{1,6}}|#[xX][0-9a-fA-F]{{1,5}}|[A-Za-z]{{2,8}});)"
    r"|(?P<path>:(?<=\b[A-Za-z]:)\\(?!n[\\A-Z\s])\S+)|(?P<code>(?:\\u[0-9a-fA-F]{4}){1,2})"
    r"|(?P<space>\\{1,2}(?:[nrt]|xa0)|_x000[9AD]_)|\\{1,2}(?P<mark>['\"])"
)
_SIGN_OF_HIDDEN = re.compile(rf"[\\&_\u200d{_INVISIBLE_CHARACTERS}]")  # whatever _HIDDEN finds has one of these
_MARKUP = re.compile(
    r"</?(?:br|p|div|span|a|b|i|u|em|strong|li|ul|ol|hr|img|font)(?:\s+[\w-]+=[^<>]{0,300})?\s*/?>"
    r"|&nbsp;?|&(?:amp|quot|lt|gt|apos|#\d{1,6});",
    re.IGNORECASE,
)


@cache
def _to_simplified() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character the first time it is met."""

    def __missing__(self, code: int) -> str:
        typed = chr(code)
        folded = unicodedata.normalize("NFKC", typed)
        if typed.isspace() or (unicodedata.category(typed) in ("Cc", "Cf", "Cs") and typed != "\u200d"):
            folded = " "
        elif HAN_CHARACTER.match(folded):
            folded = _to_simplified()(_to_simplified()(folded))  # a few variants take two steps
        self[code] = folded if len(folded) == 1 else typed
        return self[code]


_FOLDING = _Folding({ord("’"): "'", ord("‘"): "'"})


def normalise(text: str) -> str:
    """A text of the same length: Simplified, half-width, with spaces for markup, line breaks and control codes."""
    return _MARKUP.sub(lambda match: " " * len(match[0]), text.translate(_FOLDING))


def _plainly(found: re.Match[str]) -> str:
    hidden = found[0]
    if found["path"]:
        return hidden
    if found["entity"]:
        meant = html.unescape(hidden)
        return meant if meant.isalpha() or meant in "'’‘\xad" else hidden
    if found["code"]:
        return json.loads(f'"{hidden}"')
    return " " if found["space"] else found["mark"] or ""


def without_escapes(text: str) -> tuple[str, list[int] | None]:
    """The text as a reader sees it, and where each of its characters starts in the text as typed, if any has moved.

    Invisible characters go, and an escape such as \\n, \\u00e9 or &#39; becomes its character.
    """
    if not _SIGN_OF_HIDDEN.search(text) or not _HIDDEN.search(text):  # the first search is far quicker
        return text, None
    parts = []
    places: list[int] = []
    done = 0
    for found in _HIDDEN.finditer(text):
        meant = _INVISIBLE.sub("", _plainly(found))
        parts += [text[done : found.start()], meant]
        places += range(done, found.start() + len(meant))
        done = found.end()
    return "".join([*parts, text[done:]]), [*places, *range(done, len(text) + 1)]
