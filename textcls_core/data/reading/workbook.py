"""Excel workbooks."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, time
from typing import Any

from textcls_core.data.reading.columns import choose
from textcls_core.data.reading.decoding import File
from textcls_core.data.reading.grid import from_grid
from textcls_core.data.reading.table import (
    EmptyTable,
    Formatted,
    Reading,
    ReadingError,
    SeveralFit,
    Table,
    check_unpacked,
)
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message


@contextmanager
def _opened(file: File) -> Iterator[Any]:
    import openpyxl

    try:
        with file.open("rb") as stream:
            check_unpacked(zipfile.ZipFile(stream).infolist(), file.name)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of styles and extensions that it does not read
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            yield book
    except (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, OSError) as error:
        raise TextClsError(
            Message("{name} is not a whole xlsx workbook. Open it and save it again.", name=file.name)
        ) from error


def _value(cell: Any) -> Any:
    from openpyxl.styles.numbers import is_datetime
    from openpyxl.utils.escape import unescape

    if cell.data_type == "e":  # #N/A and the like
        return None
    if isinstance(cell.value, str):
        return unescape(cell.value)
    if cell.value is None or cell.number_format in ("General", "@"):
        return cell.value
    is_day = (
        isinstance(cell.value, datetime)
        and cell.value.time() == time.min
        and is_datetime(cell.number_format.lower()) == "date"
    )
    return Formatted(cell.value.date() if is_day else cell.value, cell.number_format)


def _sheet(file: File, name: str, reading: Reading) -> Table:
    def grid() -> Iterator[tuple[int, list[Any]]]:
        with _opened(file) as book:
            book[name].reset_dimensions()  # some programs write a wrong size
            for number, cells in enumerate(book[name].iter_rows(), start=1):
                yield number, [_value(cell) for cell in cells]

    return from_grid(file.name, "xlsx", grid, reading, separated=False)


def _worth(table: Table) -> int:
    """2 for a sheet with texts and labels, 1 for one with texts alone."""
    for worth, labelled in ((2, True), (1, False)):
        try:
            choose(table, Reading(), labelled)
        except SeveralFit:
            return worth
        except TextClsError:
            continue
        return worth
    return 0


def sheets_of(file: File) -> dict[str, bool]:
    """Each sheet's name, and whether it is visible."""
    with _opened(file) as book:
        return {sheet.title: sheet.sheet_state == "visible" for sheet in book.worksheets}


def read_workbook(file: File, reading: Reading) -> Table:
    sheets = sheets_of(file)
    if reading.sheet is not None and reading.sheet not in sheets:
        cause = Message("{name} has no sheet {sheet!r}.", name=file.name, sheet=reading.sheet)
        raise ReadingError(cause, "sheet", list(sheets))
    tables = {}
    for name, visible in sheets.items():
        if name == reading.sheet or (visible and reading.sheet is None):
            with suppress(EmptyTable):
                tables[name] = _sheet(file, name, reading)
    if not tables and reading.sheet is not None and len(sheets) > 1:
        cause = Message("The sheet {sheet!r} is empty.", sheet=reading.sheet)
        raise ReadingError(cause, "sheet", [name for name in sheets if name != reading.sheet])
    if not tables:
        raise TextClsError(Message("{name} is empty.", name=file.name))
    worth = {name: _worth(table) if len(tables) > 1 else 0 for name, table in tables.items()}
    best = [name for name in tables if worth[name] == max(worth.values())]
    if len(best) > 1:
        raise SeveralFit(Message("Several sheets of {name} could hold the texts.", name=file.name), "sheet", best)
    return replace(tables[best[0]], sheet=best[0], sheets=list(sheets))
