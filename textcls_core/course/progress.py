"""How far a student has come. It is written short enough for a cookie, so the server stores nothing."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from textcls_core.course.lessons import Entry
from textcls_core.upgrading.course_progress import COOKIE_OF_0_3, REPLACED_SINCE_0_3

COOKIE = "textcls_course_2"
MOST_LESSONS = 100
UNKNOWN = 35  # stands for the prediction of a step that was run, and whose question has changed since
_ENTRY = re.compile(r"([0-9a-f]{6})\.(\d{1,3})\.([0-9a-z_]{0,60})")
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def key_of(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]


@dataclass
class Place:
    step: int = 0  # that is open
    predictions: dict[int, int] = field(default_factory=dict)  # for each step that was run: what they predicted


@dataclass
class CourseProgress:
    places: dict[str, Place] = field(default_factory=dict)  # by `key_of` a lesson's name, the last one opened last

    @classmethod
    def read(cls, written: str) -> Self:
        return cls(
            {
                key: Place(int(step), {number: int(mark, 36) for number, mark in enumerate(marks) if mark != "_"})
                for key, step, marks in _ENTRY.findall(written)
            }
        )

    @classmethod
    def from_cookies(cls, cookies: Mapping[str, str]) -> Self:
        if COOKIE in cookies:
            return cls.read(str(cookies[COOKIE]))
        progress = cls.read(str(cookies.get(COOKIE_OF_0_3, "")))
        for name, steps in REPLACED_SINCE_0_3.items():
            predictions = progress.of(name).predictions
            predictions.update({step: UNKNOWN for step in steps if step in predictions})
        return progress

    def written(self) -> str:
        def marks(place: Place) -> str:
            steps = range(max(place.predictions, default=-1) + 1)
            return "".join(
                _DIGITS[min(place.predictions[step], UNKNOWN)] if step in place.predictions else "_" for step in steps
            )

        return "-".join(
            f"{key}.{place.step}.{marks(place)}" for key, place in list(self.places.items())[-MOST_LESSONS:]
        )

    def of(self, name: str) -> Place:
        return self.places.get(key_of(name), Place())

    def open(self, name: str) -> Place:
        self.places[key_of(name)] = place = self.places.pop(key_of(name), Place())
        return place

    def take_in(self, newer: "CourseProgress", open_lesson: str | None) -> None:
        """Catch up with another tab. The open lesson stays at its step, and each `Place` stays the same object."""
        for key, theirs in newer.places.items():
            place = self.places.pop(key, Place())
            self.places[key] = place
            place.predictions = theirs.predictions
            if open_lesson is None or key != key_of(open_lesson):
                place.step = theirs.step

    def has_finished(self, entry: Entry) -> bool:
        """A lesson with no questions is finished once it has been opened."""
        place = self.places.get(key_of(entry.name))
        return place is not None and all(number in place.predictions for number in entry.lesson.questions)

    def next_among(self, entries: Sequence[Entry]) -> Entry | None:
        """Return the lesson that was opened last, or else the next one after it that is not finished."""
        by_key = {key_of(entry.name): number for number, entry in enumerate(entries)}
        last = next((by_key[key] for key in reversed(self.places) if key in by_key), 0)
        return next((entry for entry in [*entries[last:], *entries[:last]] if not self.has_finished(entry)), None)
