"""How far a student has come. It is written short enough for a cookie, so the server stores nothing."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Self

from textcls_core.course.lessons import Lesson

MOST_LESSONS = 100
_ENTRY = re.compile(r"([0-9a-f]{6})\.(\d{1,3})\.([0-9a-z_]{0,60})")
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def key_of(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]


@dataclass
class Place:
    step: int = 0  # that is open
    predictions: dict[int, int] = field(default_factory=dict)  # for each step that was run: what they predicted

    def has_finished(self, lesson: Lesson) -> bool:
        return all(number in self.predictions for number, step in enumerate(lesson.steps) if step.explanation)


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

    def written(self) -> str:
        def marks(place: Place) -> str:
            steps = range(max(place.predictions, default=-1) + 1)
            return "".join(
                _DIGITS[min(place.predictions[step], 35)] if step in place.predictions else "_" for step in steps
            )

        return "-".join(
            f"{key}.{place.step}.{marks(place)}" for key, place in list(self.places.items())[-MOST_LESSONS:]
        )

    def of(self, name: str) -> Place:
        return self.places.get(key_of(name), Place())

    def open(self, name: str) -> Place:
        self.places[key_of(name)] = place = self.places.pop(key_of(name), Place())
        return place

    def last_among(self, names: list[str]) -> str:
        by_key = {key_of(name): name for name in names}
        return next((by_key[key] for key in reversed(self.places) if key in by_key), names[0])
