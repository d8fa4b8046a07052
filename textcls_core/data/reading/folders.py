"""Folders, on disk or inside a zip, with a folder for each class and a file for each text."""

from collections import Counter
from collections.abc import Iterator

from textcls_core.data.reading.decoding import (
    FOLDER_ENCODINGS,
    File,
    checked,
    encoding_of,
    encoding_question,
    not_valid,
)
from textcls_core.data.reading.names import split_named
from textcls_core.data.reading.table import Row, Table, some_of
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_NOT_TEXT = (".pdf", ".doc", ".docx", ".xls", ".xlsx", ".png", ".jpg", ".jpeg", ".gif", ".zip", ".csv", ".tsv")


def contents(folder: File) -> list[File]:
    """What a user put there, without what the system did."""
    shown = [item for item in folder.iterdir() if not item.name.startswith((".", "~$")) and item.name not in _CLUTTER]
    return sorted(shown, key=lambda item: item.name)


def _files_under(folder: File, place: str) -> Iterator[tuple[str, File]]:
    for item in contents(folder):
        yield from _files_under(item, f"{place}/{item.name}") if item.is_dir() else [(f"{place}/{item.name}", item)]


def _encodings(files: dict[str, File]) -> dict[str, str]:
    """Unicode proves itself. Otherwise a folder has one encoding, and a file that seems to differ is damaged."""
    found = {place: encoding_of(file.read_bytes(), FOLDER_ENCODINGS) for place, file in files.items()}
    older = Counter(name for name in found.values() if name and not name.startswith("utf"))
    usual = older.most_common(1)[0][0] if older else "utf-8"
    if odd := [place for place, name in found.items() if name is None or (name in older and name != usual)]:
        problem = Message("Most files are {usual}, but not {names}.", usual=usual, names=some_of(odd))
        raise encoding_question(problem, usual)
    return {place: name for place, name in found.items() if name}


def _are_splits(folders: list[File]) -> bool:
    """A class may be called train, but then it holds texts and no folders."""
    named = [folder for folder in folders if split_named(folder.name)]
    return len(named) == len(folders) or any(item.is_dir() for folder in named for item in contents(folder))


def read_class_folders(name: str, folders: list[File], encoding: str | None) -> Table:
    """`folders` are the classes, or they are train, dev and test, each with the classes inside."""
    split = _are_splits(folders)
    classes = [
        (f"{top.name}/{folder.name}" if split else folder.name, folder, [top.name] if split else [])
        for top in folders
        for folder in (contents(top) if split else [top])
        if folder.is_dir()
    ]
    found = [
        (place, file, [folder.name, *rest]) for at, folder, rest in classes for place, file in _files_under(folder, at)
    ]
    texts = {place: file for place, file, _ in found if file.suffix.lower() not in _NOT_TEXT}
    if not texts:
        raise TextClsError(
            Message(
                "The folders in {name} hold no text files. Give a folder for each class, a file for each text.",
                name=name,
            )
        )
    encodings = dict.fromkeys(texts, checked(encoding)) if encoding else _encodings(texts)
    place_of = [place for place, _, _ in found].__getitem__

    def rows() -> Iterator[Row]:
        for number, (place, file, rest) in enumerate(found):
            if place not in texts:
                yield Row(number, [place, None, *rest], Message("a file that is not text"), place_of=place_of)
                continue
            try:
                text = file.read_text(encoding=encodings[place], errors="replace" if encoding else "strict")
            except UnicodeError as error:
                raise not_valid(place, encodings[place].removesuffix("-sig")) from error
            yield Row(number, [place, text, *rest], place_of=place_of)

    columns = ["file", "text", "label", "split"] if split else ["file", "text", "label"]
    table = Table(name, Message("a folder for each class"), columns, rows)
    table.encoding = Counter(encodings.values()).most_common(1)[0][0].removesuffix("-sig")
    return table
