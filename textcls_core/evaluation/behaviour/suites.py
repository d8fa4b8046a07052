"""Tests that are written as templates and word lists. docs/checks.md describes the file."""

import math
import random
import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path

from textcls_core.data.reading.decoding import TextFile
from textcls_core.evaluation.behaviour.cases import Case, Tests
from textcls_core.evaluation.behaviour.suite_lines import SLOT, Section, read_sections
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

MOST_BYTES = 100_000
MOST_SECTIONS = 50
MOST_CASES = 200  # in one section
MOST_CHARACTERS = 2000  # in one text
_SHARED = "words"
_SETTINGS = ("template", "expect", "swap")
_OPENED_SLOT = re.compile(r"[{｛]\s*\w")
Words = Mapping[str, list[str]]


def read_suite(path: Path) -> Tests:
    if not path.is_file():
        raise TextClsError(Message("There is no file {name}.", name=path))
    if path.stat().st_size > MOST_BYTES:
        raise _too_large()
    return parse_suite("".join(TextFile(path, None).lines()))


def _too_large() -> TextClsError:
    return TextClsError(
        Message(
            "A suite can have {sections} tests, and {size:,} bytes. Split it into several.",
            sections=MOST_SECTIONS,
            size=MOST_BYTES,
        )
    )


def parse_suite(text: str) -> Tests:
    """Sections whose names are the same up to a / are parts of one test."""
    if len(text) > MOST_BYTES:
        raise _too_large()
    sections = read_sections(text)
    shared = sections.pop(_SHARED, {})
    if not sections:
        raise TextClsError(Message("There is no test here. A test begins with [its name]."))
    if len(sections) > MOST_SECTIONS:
        raise _too_large()
    tests: Tests = {}
    all_slots: set[str] = set()
    for name, own in sections.items():
        section = shared | own
        _check_lines(section)
        cases = _cases(name, {key: entry.value for key, entry in section.items()})
        tests.setdefault(name.partition(" / ")[0].strip(), []).extend(cases)
        slots = {slot.lower() for slot in SLOT.findall(section["template"].value)}
        _check_all_used(own, slots)
        all_slots |= slots
    _check_all_used(shared, all_slots)
    return tests


def _check_lines(section: Section) -> None:
    """A line in the wrong place would otherwise become a word, or a text that nobody meant."""
    for name, entry in section.items():
        for place, (number, text) in enumerate(entry.lines):
            if name != "template":
                if (place and name in _SETTINGS) or (name != "swap" and SLOT.search(text)):
                    cause = Message(
                        "Line {number} looks like a template, but it belongs to {name}. Put it below template = ….",
                        number=number,
                        name=name,
                    )
                    raise TextClsError(cause)
            elif _OPENED_SLOT.search(SLOT.sub("", text)):
                cause = Message(
                    "Line {number} has a gap that cannot be read. A gap is one word in curly brackets.", number=number
                )
                raise TextClsError(cause)
            elif place == MOST_CASES:
                cause = Message(
                    "Line {number} is past the limit of {limit} templates in one section.",
                    number=number,
                    limit=MOST_CASES,
                )
                raise TextClsError(cause)


def _check_all_used(section: Section, slots: set[str]) -> None:
    for name, entry in section.items():
        if name not in slots and name not in _SETTINGS:
            raise TextClsError(
                Message(
                    "Line {number} is never used, because no template has a gap named {name}. Put more templates on "
                    "indented lines below the first.",
                    number=entry.number,
                    name=name,
                )
            )


def _cases(name: str, values: dict[str, str]) -> list[Case]:
    templates = [line for line in values.pop("template", "").split("\n") if line]
    expected = values.pop("expect", "")
    swapped = values.pop("swap", "").strip("{}").lower()
    if not templates or bool(expected) == bool(swapped):
        raise TextClsError(
            Message("The test {test!r} needs a line template = …, and either expect = … or swap = ….", test=name)
        )
    words = {slot: _listed(value) for slot, value in values.items()}
    draw = random.Random(0)
    cases = []
    for template in templates:
        slots = list(dict.fromkeys(slot.lower() for slot in SLOT.findall(template)))
        if missing := [slot for slot in slots if not words.get(slot)]:
            raise TextClsError(
                Message("The test {test!r} has no words for {slot}. Add a line {slot} = …", test=name, slot=missing[0])
            )
        if swapped and (swapped not in slots or len(words[swapped]) < 2):
            raise TextClsError(
                Message(
                    "The test {test!r} swaps {slot}. Each template must use it, and it needs two words or more.",
                    test=name,
                    slot=swapped,
                )
            )
        if len(template) + sum(max(map(len, words[slot.lower()])) for slot in SLOT.findall(template)) > MOST_CHARACTERS:
            raise TextClsError(
                Message("The test {test!r} makes texts of over {limit:,} characters.", test=name, limit=MOST_CHARACTERS)
            )
        for chosen in _choices({slot: words[slot] for slot in slots}, max(1, MOST_CASES // len(templates)), draw):
            if swapped:
                other = draw.choice([word for word in words[swapped] if word != chosen[swapped]])
                cases.append(Case(_filled(template, chosen), original=_filled(template, chosen | {swapped: other})))
            else:
                cases.append(Case(_filled(template, chosen), expected))
    return list(dict.fromkeys(cases))


def _listed(value: str) -> list[str]:
    return list(dict.fromkeys(word.strip() for word in re.split("[,，、\n]", value) if word.strip()))


def _choices(words: Words, most: int, draw: random.Random) -> list[dict[str, str]]:
    """Every way to fill the slots, or a sample of them."""
    if math.prod(map(len, words.values())) <= most:
        return [dict(zip(words, chosen, strict=True)) for chosen in product(*words.values())]
    sample: dict[tuple[str, ...], None] = {}
    while len(sample) < most:
        sample[tuple(map(draw.choice, words.values()))] = None
    return [dict(zip(words, chosen, strict=True)) for chosen in sample]


def _filled(template: str, chosen: Mapping[str, str]) -> str:
    return SLOT.sub(lambda slot: chosen[slot[1].lower()], template)
