"""Telling what kind of file or folder a path is, and handing it to its reader."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from textcls_core.data.reading.decoding import GUESSED_ENCODINGS, ZIP_NAME_ENCODINGS, File, TextFile, encoding_of
from textcls_core.data.reading.delimited import read_delimited
from textcls_core.data.reading.folders import contents, read_class_folders
from textcls_core.data.reading.json_files import is_json, read_json
from textcls_core.data.reading.names import mentions_labels, split_in
from textcls_core.data.reading.parquet import read_parquet
from textcls_core.data.reading.table import ClassList, Reading, ReadingError, Row, Table, check_unpacked, some_of
from textcls_core.data.reading.workbook import read_workbook, sheets_of
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined

SUFFIXES = ("csv", "tsv", "txt", "tab", "xlsx", "xlsm", "json", "jsonl", "ndjson", "parquet", "zip")
_CLASS_LISTS = ("class.txt", "classes.txt")
_ZIP_BYTES = b"PK\x03\x04"  # with which an xlsx workbook begins too
_UTF8_NAME = 0x800  # a zip's flag
_CHARACTERS_READ = 5000
_PROLOGUE = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
_BEGINNINGS = {
    rf"{_PROLOGUE}<(?:!doctype html|html|head|body)[\s>]": Message("a web page"),
    r"\s*<\?xml\s": Message("an XML document"),
    r"\{\\rtf\d": Message("a rich text (RTF) document"),
    r"version https://git-lfs\.github\.com/": Message("a Git LFS pointer"),
}
_CELL_AFTER_A_PAGE = re.compile(r"</html>[\t,;]\S", re.IGNORECASE)


def open_table(path: Path, reading: Reading) -> Table:
    if not path.exists():
        raise TextClsError(Message("There is no file or folder {path}.", path=path))
    try:
        if path.is_dir():
            return _folder(path, path.resolve().name, reading)
        if path.suffix.lower() == ".zip":
            return _folder(zipfile.Path(open_zip(path)), path.name, reading)
        table = _file(path, reading)
        return table if path.name in _CLASS_LISTS else _with_class_list(table, path.parent, reading)
    except OSError as error:
        raise TextClsError(
            Message("Could not read {path}: {cause}.", path=error.filename or path, cause=error.strerror)
        ) from error


def sheet_names(path: Path) -> list[str]:
    """Of a workbook, empty sheets included. Any other path has none."""
    is_workbook = path.is_file() and path.suffix.lower() != ".zip" and _first_bytes(path) == _ZIP_BYTES
    return list(sheets_of(path)) if is_workbook else []


def check_belong_together(names: Sequence[str]) -> None:
    """Several files are one corpus only if their names give their splits."""
    tables = [name for name in names if name not in _CLASS_LISTS]
    if len(set(names)) < len(names) or (len(tables) > 1 and not any(map(split_in, tables))):
        raise TextClsError(
            Message(
                "These files cannot be read together: {names}. Remove all but one. Several files are read as one "
                "corpus only if they are named train, dev and test.",
                names=some_of(names),
            )
        )


def open_zip(path: Path) -> zipfile.ZipFile:
    """A zip that is whole and within the limits. It is read in place, never unpacked."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            check_unpacked(members, path.name)
            if damaged := archive.testzip():
                raise TextClsError(
                    Message("{damaged} in {name} is damaged. Make the zip again.", damaged=damaged, name=path.name)
                )
        # Windows writes names in its own code page, and macOS in UTF-8, both without saying so.
        unmarked = (member.filename for member in members if not member.flag_bits & _UTF8_NAME)
        parts = " ".join(sorted({part for name in unmarked for part in name.split("/") if not part.isascii()}))
        return zipfile.ZipFile(path, metadata_encoding=encoding_of(parts.encode("cp437"), ZIP_NAME_ENCODINGS))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise TextClsError(
            Message("{name} is not a whole zip, or it has a password. Make the zip again.", name=path.name)
        ) from error


def _first_bytes(file: File) -> bytes:
    with file.open("rb") as stream:
        return stream.read(4)


def _file(file: File, reading: Reading) -> Table:
    magic = _first_bytes(file)
    suffix = file.suffix.lower()
    if magic in (b"\xd0\xcf\x11\xe0", b"%PDF") or suffix in (".ods", ".numbers"):
        raise TextClsError(
            Message(
                "{name} is in a format that cannot be read, or has a password. Save it as xlsx or CSV.", name=file.name
            )
        )
    if magic == _ZIP_BYTES:
        return read_workbook(file, reading)
    if magic == b"PAR1":
        return read_parquet(file)
    source = TextFile(file, reading.encoding)
    check_is_no_document(source)
    table = read_json(source) if is_json(source) else read_delimited(source, reading)
    encoding = source.decoding.encoding
    if encoding in GUESSED_ENCODINGS and reading.encoding is None:
        note = Message(
            "{name} was read as {encoding}. If its texts look wrong, name another encoding. Marks such as Ã© or â€™ "
            "mean utf-8 with a few damaged bytes.",
            name=file.name,
            encoding=encoding,
        )
        table.notes.append(note)
    return replace(table, encoding=encoding)


def _with_class_list(table: Table, folder: File, reading: Reading) -> Table:
    """A class.txt names the numbered labels of the headerless files beside it."""
    for name in _CLASS_LISTS:
        if not table.has_header and (folder / name).is_file():
            lines = TextFile(folder / name, reading.encoding).lines()
            return replace(table, class_list=ClassList(name, [line.strip() for line in lines if line.strip()]))
    return table


def _folder(folder: File, name: str, reading: Reading) -> Table:
    items = [item for item in contents(folder) if item.name not in _CLASS_LISTS]
    folders = [item for item in items if item.is_dir()]
    files = [item for item in items if item.is_file() and item.suffix.lower()[1:] in SUFFIXES[:-1]]
    files = [file for file in files if not file.stem.lower().startswith(("readme", "licen"))]
    splits = [(split, file) for file in files if (split := split_in(file.name))]
    if len(splits) > 1:
        parts = [(split, _file(file, reading)) for split, file in splits]
        return _noting_unread(_with_class_list(_joined(name, parts), folder, reading), files)
    if len(folders) == 1 and not files:  # a zip of a folder
        return (
            _folder(folders[0], name, reading)
            if _is_wrapper(folders[0])
            else read_class_folders(name, folders, reading.encoding)
        )
    if len(folders) > 1 and not splits:
        return read_class_folders(name, folders, reading.encoding)
    if splits or len(files) == 1:
        table = _with_class_list(_file(splits[0][1] if splits else files[0], reading), folder, reading)
        return _noting_unread(table, files) if splits else table
    found = (
        Message("several files ({names})", names=", ".join(file.name for file in files[:4]))
        if files
        else Message("no file of texts")
    )
    raise TextClsError(
        Message(
            "{name} holds {found}. Give one file, a folder for each class, or files named train, dev and test.",
            name=name,
            found=found,
        )
    )


def _noting_unread(table: Table, files: list[File]) -> Table:
    if unread := [file.name for file in files if not split_in(file.name)]:
        note = Message("Not read, since they are not named train, dev or test: {names}.", names=some_of(unread))
        return replace(table, notes=[*table.notes, note])
    return table


def _is_wrapper(folder: File) -> bool:
    """Whether a lone folder holds a corpus, rather than the texts of one class."""
    items = contents(folder)
    return len(items) <= 2 or any(item.is_dir() or split_in(item.name) for item in items)


def _joined(name: str, parts: list[tuple[str, Table]]) -> Table:
    """One table of several files, with the split that each file's name gives."""
    columns = [column for column in {column: None for _, part in parts for column in part.columns} if column != "split"]
    first = parts[0][1]
    if labels := [part.name for _, part in parts if len(part.columns) == 1 and mentions_labels(part.name)]:
        raise TextClsError(
            Message(
                "{name} keeps its labels in files of their own ({names}). Put each label on the line of its text, "
                "with a tab between them.",
                name=name,
                names=some_of(labels),
            )
        )
    if odd := [part.name for _, part in parts if part.has_header != first.has_header]:
        cause = Message(
            "Only one of {name} and {first} seems to have a header. Give each file the same form.",
            name=first.name,
            first=odd[0],
        )
        raise ReadingError(cause, "header")

    @cache
    def within(file: str, place_of: Callable[[int], str]) -> Callable[[int], str]:
        return lambda number: joined([file, place_of(number)], ", ")

    def rows() -> Iterator[Row]:
        for split, part in parts:
            for row in part.rows():
                cells = dict(zip(part.columns, row.cells, strict=False))
                surplus = row.cells[len(part.columns) :]
                place_of = within(part.name, row.place_of)
                yield row._replace(place_of=place_of, cells=[*map(cells.get, columns), split, *surplus])

    tables = [part for _, part in parts]
    return replace(
        first,
        name=name,
        columns=[*columns, "split"],
        rows=rows,
        titles=[joined([table.name, place], ", ") for table in tables for place in table.titles],
        encoding=" + ".join(dict.fromkeys(table.encoding for table in tables if table.encoding)),
        label_columns=[column for table in tables for column in table.label_columns],
        notes=[note for table in tables for note in table.notes],
    )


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
