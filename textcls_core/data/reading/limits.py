"""How large a table may be, and how much a packed file may unpack to. An xlsx workbook is a zip too."""

import zipfile
from collections.abc import Sequence

from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

MAX_UNPACKED_BYTES = 2 * 2**30
MAX_ZIPPED_FILES = 200_000
MAX_COLUMNS = 5000


def check_width(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        raise TextClsError(Message("{name} is past the limit of {limit:,} columns.", name=name, limit=MAX_COLUMNS))


def check_unpacked(members: Sequence[zipfile.ZipInfo], name: str) -> None:
    """By the sizes that the zip declares: `zipfile` never gives more bytes than those."""
    if len(members) > MAX_ZIPPED_FILES or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise TextClsError(
            Message("{name} is past the limit of {limit:,} files or 2 GB unpacked.", name=name, limit=MAX_ZIPPED_FILES)
        )
