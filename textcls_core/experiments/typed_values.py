"""Reading a list of values as people type it, where a comma may also stand inside a number."""

import re

_GAP = re.compile(r",\s+|，(?!0\d\d\b)|[;；、]")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_BEFORE_A_GROUP_WITH_A_ZERO = re.compile(r"(?<![\d.])[1-9]\d{0,2}(?:[,，]0\d\d)+(?![\d.])")


def typed_values(text: str) -> list[str]:
    """Both `250, 1,500` and `250,1,000` are two values. `100,200,300` is three, since nothing else parts them."""
    pieces = [piece.strip(" ,") for piece in _GAP.split(text) if piece.strip(" ,")]
    values = []
    for piece in pieces:
        if len(pieces) > 1 and _THOUSANDS.fullmatch(piece):
            values.append(piece.replace(",", ""))
        else:
            piece = _BEFORE_A_GROUP_WITH_A_ZERO.sub(lambda number: re.sub("[,，]", "", number[0]), piece)
            values += [value.strip() for value in piece.split(",") if value.strip()]
    return values
