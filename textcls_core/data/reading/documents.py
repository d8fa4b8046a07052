"""Refusing a file that has the name of a table but is something else, as after a download that went wrong."""

import re

from textcls_core.data.reading.decoding import TextFile
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_CHARACTERS_READ = 5000
_PROLOGUE = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
_BEGINNINGS = {
    rf"{_PROLOGUE}<(?:!doctype html|html|head|body)[\s>]": Message("a web page"),
    r"\s*<\?xml\s": Message("an XML document"),
    r"\{\\rtf\d": Message("a rich text (RTF) document"),
    r"version https://git-lfs\.github\.com/": Message("a Git LFS pointer"),
}
_CELL_AFTER_A_PAGE = re.compile(r"</html>[\t,;]\S", re.IGNORECASE)


def _is_table_of_pages(source: TextFile) -> bool:
    return bool(_CELL_AFTER_A_PAGE.search(next(source.lines())))


def check_is_no_document(source: TextFile) -> None:
    start = source.start()[:_CHARACTERS_READ]
    for beginning, kind in _BEGINNINGS.items():
        if re.match(beginning, start, re.IGNORECASE | re.DOTALL) and not _is_table_of_pages(source):
            raise TextClsError(
                Message(
                    "{name} is {kind}, and not a table of texts. Download the data file itself, or save the texts as "
                    "CSV or xlsx.",
                    name=source.file.name,
                    kind=kind,
                )
            )
