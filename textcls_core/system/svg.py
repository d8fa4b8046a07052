"""Text in an SVG, which can neither measure nor wrap it."""

import re
import unicodedata

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_PIECES = re.compile(r"[!-~]{1,30} *|.", re.DOTALL)  # a line may break after a Latin word, or any other character


def _ems(character: str) -> float:
    """Roughly a character's width in Arial, as a share of the font's size."""
    if unicodedata.combining(character) or character in "\u200d\ufe0f":
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in "iljtfI.,:;!'|() ":
        return 0.3
    if character in "mwMW@%":
        return 0.85
    return 0.68 if character.isupper() else 0.56


def text_width(text: str, size: float) -> float:
    return size * max(0.3, sum(map(_ems, text)))


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines = [""]
    for piece in _PIECES.findall(text):
        if lines[-1] and text_width(lines[-1] + piece, size) > width:
            lines.append("")
        lines[-1] += piece
    return lines


def for_xml(text: str) -> str:
    """The characters that XML forbids become spaces."""
    return _NOT_XML.sub(" ", text)
