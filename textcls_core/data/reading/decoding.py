"""Bytes to text."""

import codecs
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BufferedReader, StringIO
from itertools import chain
from pathlib import Path

from textcls_core.data.reading.table import ReadingError, check_cell
from textcls_core.system.messages import Message, joined

File = Path | zipfile.Path

COMMON_ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp1252", "cp932", "cp949", "cp1251")
_SURE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
GUESSED_ENCODINGS = ("cp1252", "cp932", "cp949", "cp1251")  # the user is told of these, since many bytes fit them
FOLDER_ENCODINGS = (*_SURE_ENCODINGS, "cp1252")  # one text is too short to tell more apart
ZIP_NAME_ENCODINGS = ("utf-8", "gb18030", "big5hkscs", "cp437")
SAMPLE_BYTES = 4_000_000
_BYTES_AT_ONCE = 2**18
_LINE_END = re.compile(r"(?<!\r)\r++\n")


def is_damaged(text: str) -> bool:
    return "\0" in text or "\ufffd" in text


def encoding_of(sample: bytes, candidates: tuple[str, ...] = _SURE_ENCODINGS + GUESSED_ENCODINGS) -> str | None:
    """None for bytes that are not text."""
    import chardet

    found = chardet.detect(
        sample, max_bytes=SAMPLE_BYTES, include_encodings=candidates, no_match_encoding="utf-8", compat_names=False
    )["encoding"]
    is_ascii = found in ("ascii", *GUESSED_ENCODINGS) and sample.isascii()
    return "utf-8" if is_ascii else found  # ASCII is UTF-8, and the rest of the file may need the rest of it


def encoding_question(problem: str, likely: str = "utf-8") -> ReadingError:
    advice = Message("Name the encoding to read it all the same: bytes that do not fit it are then marked.")
    others = [name for name in COMMON_ENCODINGS if name != likely]
    return ReadingError(joined([problem, advice]), "encoding", [likely, *others])


def not_valid(name: str, encoding: str) -> ReadingError:
    problem = Message("Part of {name} is not valid {encoding}.", name=name, encoding=encoding)
    return encoding_question(problem, encoding)


def checked(encoding: str) -> str:
    try:
        b"a".decode(encoding, "replace")
    except (LookupError, UnicodeError):
        cause = Message("There is no encoding {encoding!r}.", encoding=encoding)
        raise ReadingError(cause, "encoding", COMMON_ENCODINGS) from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


@dataclass(frozen=True)
class Decoding:
    """How a file or a stream is read. Only under an encoding that the user named may bytes be damaged."""

    name: str
    codec: str
    is_named: bool
    lone_return: str  # a line's end in an old Mac's file. In any other it is a stray character, and becomes a space

    @classmethod
    def of(cls, name: str, sample: bytes, encoding: str | None) -> "Decoding":
        if not (codec := checked(encoding) if encoding else encoding_of(sample)):
            raise encoding_question(Message("{name} does not look like a text file.", name=name))
        return cls(name, codec, bool(encoding), "\n" if sample.count(b"\r") > 10 * sample.count(b"\n") + 1 else " ")

    @property
    def encoding(self) -> str:
        """As users call it."""
        return self.codec.removesuffix("-sig")

    def decoded(self, parts: Iterable[bytes]) -> Iterator[str]:
        try:
            yield from codecs.iterdecode(parts, self.codec, "replace" if self.is_named else "strict")
        except UnicodeError as error:
            raise not_valid(self.name, self.encoding) from error

    def blocks(self, parts: Iterable[bytes]) -> Iterator[str]:
        """Whole lines, as soon as they have come. Each line's end is `\\n`."""
        unfinished: list[str] = []
        length = 0  # of the line so far, less the part in which it began
        for text in self.decoded(parts):
            lines, end, rest = text.rpartition("\n")
            if end:
                yield self.evened("".join([*unfinished, lines, end]))
                unfinished = []
            unfinished.append(rest)
            ends_a_line = "\n" in text or (self.lone_return == "\n" and "\r" in text)
            length = 0 if ends_a_line else length + len(text)
            check_cell(length, self.name)
        yield self.evened("".join(unfinished))

    def evened(self, text: str) -> str:
        if "\r" in text:
            text = text.replace("\r\n", "\n")  # the usual case, which the pattern would make slow
        return _LINE_END.sub("\n", text).replace("\r", self.lone_return) if "\r" in text else text


class TextFile:
    """A text file that can be read many times."""

    def __init__(self, file: File, encoding: str | None) -> None:
        with file.open("rb") as stream:
            sample = stream.read(SAMPLE_BYTES)
        self.file = file
        self.decoding = Decoding.of(file.name, sample, encoding)
        self.has_byte_order_mark = sample.startswith(codecs.BOM_UTF8)

    def _parts(self) -> Iterator[bytes]:
        with self.file.open("rb") as stream:
            yield from iter(partial(stream.read, _BYTES_AT_ONCE), b"")

    def start(self) -> str:
        """This is its first quarter of a megabyte or so, however long its lines are."""
        return self.decoding.evened(next(self.decoding.decoded(self._parts()), ""))

    def whole(self) -> str:
        """JSON may be one line of any length."""
        return self.decoding.evened("".join(self.decoding.decoded(self._parts())))

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(map(StringIO, self.decoding.blocks(self._parts())))


def arriving_lines(stream: BufferedReader, name: str, encoding: str | None) -> Iterator[list[str]]:
    """The lines that have come, without waiting for more. The first bytes that are not ASCII tell the encoding."""
    parts = iter(partial(stream.read1, SAMPLE_BYTES), b"")
    start = b""
    for part in parts:
        start += part
        if encoding or not start.isascii() or b"\0" in start:
            break
        lines, end, start = start.rpartition(b"\n")
        yield from map(_lines_in, Decoding.of(name, b"", "ascii").blocks([lines + end]))
    yield from map(_lines_in, Decoding.of(name, start, encoding).blocks(chain([start], parts)))


def _lines_in(block: str) -> list[str]:
    return [line.removesuffix("\n") for line in StringIO(block)]
