"""What the values of a column look like. Guesses about the header and the columns rest on this."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from textcls_core.data.reading.names import split_named
from textcls_core.data.reading.table import Row, filled
from textcls_core.text.normalise import HAN, HAN_CHARACTER

_SAMPLE = 200
_ASCII_RUN = re.compile(r"[!-~]+")
_CODE = re.compile(r"\d|://|^www\.|.@")  # in an id, a date, a link or an address
_WORD = re.compile(rf"[^\W\d{HAN}]+(?:['’-][^\W\d{HAN}]+)*")
_LINK_OR_DATE = re.compile(r"https?://|www\.|\d{4}[-/.年]\d\d?[-/.月]\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d")


def count_words(value: str) -> float:
    """Ids, numbers and links count as none, and a Chinese character as half a word."""
    rest = _ASCII_RUN.sub(lambda run: " " if _CODE.search(run[0]) else run[0], value[:500])
    return len(_WORD.findall(rest)) + len(HAN_CHARACTER.findall(rest)) / 2


def is_number(value: str) -> bool:
    return value.lstrip("+-").replace(".", "", 1).isdecimal()


def is_code(value: str) -> bool:
    """A number, an id, a date or a link."""
    return bool(_CODE.search(value)) and count_words(value) < 2


@dataclass(frozen=True, eq=False)
class Column:
    place: int
    name: str
    cells: Sequence[Any]

    @cached_property
    def values(self) -> list[str]:
        """The cells that are not blank."""
        return filled(self.cells)

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.values)

    @cached_property
    def sample(self) -> list[str]:
        return self.values[:: 1 + len(self.values) // _SAMPLE]

    def mostly(self, test: Callable[[str], object]) -> bool:
        """The first two values have no say in a longer column, since they may be more rows of the header."""
        values = self.sample[2:] or self.sample
        return bool(values) and fmean(bool(test(value)) for value in values) > 0.9

    @property
    def share_filled(self) -> float:
        return len(self.values) / max(len(self.cells), 1)

    @property
    def is_mostly_empty(self) -> bool:
        return self.share_filled < 0.5

    @cached_property
    def words(self) -> float:
        """In a cell, on average. Lists, such as a tool's tokens, have none."""
        if not self.values or any(isinstance(cell, list | dict) for cell in self.cells):
            return 0
        return fmean(map(count_words, self.sample))

    @property
    def has_sentences(self) -> bool:
        return self.words >= 3

    @property
    def repeats(self) -> bool:
        """As labels do. Among a few rows, one repeat is enough."""
        count = len(self.values)
        return len(self.distinct) <= (count - 1 if count < 20 else count / 2)

    @property
    def has_short_repeats(self) -> bool:
        return self.repeats and not self.has_sentences

    @cached_property
    def has_numbers(self) -> bool:
        return self.mostly(is_number)

    @cached_property
    def has_codes(self) -> bool:
        return self.mostly(is_code)

    @property
    def has_links_or_dates(self) -> bool:
        return self.mostly(_LINK_OR_DATE.match)

    @property
    def has_splits(self) -> bool:
        return self.mostly(split_named)


def columns_of(names: Sequence[str], rows: Sequence[Row]) -> list[Column]:
    return [
        Column(place, name, [row.cells[place] if place < len(row.cells) else None for row in rows])
        for place, name in enumerate(names)
    ]
