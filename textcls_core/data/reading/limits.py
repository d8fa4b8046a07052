"""How large a table may be, and how much a packed file may unpack to. An xlsx workbook is a zip too."""

import zipfile
from collections.abc import Iterable, Sequence

from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

MAX_UNPACKED_BYTES = 2 * 2**30
MAX_ZIPPED_FILES = 200_000
MAX_COLUMNS = 5000
MAX_CELL_CHARACTERS = 10_000_000  # also of a line. A shorter text that is too long for a model costs only its own row


def check_cell(characters: int, name: str) -> None:
    if characters > MAX_CELL_CHARACTERS:
        raise TextClsError(
            Message(
                "{name} has a cell or a line that is past the limit of {limit:,} characters.",
                name=name,
                limit=MAX_CELL_CHARACTERS,
            )
        )


def check_cells(rows: Iterable[Sequence[object]], name: str) -> None:
    check_cell(max((len(cell) for cells in rows for cell in cells if isinstance(cell, str)), default=0), name)


def check_width(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        raise TextClsError(Message("{name} is past the limit of {limit:,} columns.", name=name, limit=MAX_COLUMNS))


def check_unpacked(members: Sequence[zipfile.ZipInfo], name: str) -> None:
    """By the sizes that the zip declares: `zipfile` never gives more bytes than those."""
    if len(members) > MAX_ZIPPED_FILES or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise TextClsError(
            Message("{name} is past the limit of {limit:,} files or 2 GB unpacked.", name=name, limit=MAX_ZIPPED_FILES)
        )
