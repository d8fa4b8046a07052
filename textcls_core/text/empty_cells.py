"""Telling a cell that says nothing from a text."""

import re

from textcls_core.text.normalise import normalise, without_escapes

# A web address, an e-mail address or a @name. Chinese may follow one without a space.
ADDRESS = re.compile(
    r"(?:https?://|www\.)[!-~]+"
    r"|(?<![a-z0-9.+_-])[a-z0-9.+_-]*@[a-z0-9._-]+"
    r"|(?<![a-z0-9.-])[a-z0-9.-]+\.(?:com|org|net|cn|ly|co|be)/[!-~]*",
    re.IGNORECASE,
)
_WORD = re.compile(r"[a-zA-Z]{2}|[^\W\d_a-zA-Z]")  # one Latin letter, as in "x" or "Q3", is a code
# What spreadsheets, databases and survey tools write in a cell that has no value.
_MISSING = re.compile(
    r"[<\[(#]?(?:n[/.]?a\.?|nan|null|none|nil|undefined)[>\])]?|[<\[(](?:missing|deleted|removed|blank|empty)[>\])]"
    r"|#(?:value!|ref!|name\?|div/0!|num!|null!|error!)|\((?:空|跳过)\)",
    re.IGNORECASE,
)


def has_words(text: str) -> bool:
    """A cell has no words if it is blank, or holds only numbers, signs, addresses or a code such as N/A."""
    plain = normalise(without_escapes(text)[0]).strip()
    return not _MISSING.fullmatch(plain) and bool(_WORD.search(ADDRESS.sub(" ", plain)))
