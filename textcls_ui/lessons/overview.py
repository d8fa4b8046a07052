"""The whole course at a glance: its parts, a card for each lesson, and the way on. opening.js follows its links."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from textcls_core.course.lessons import Entry
from textcls_core.course.progress import CourseProgress
from textcls_core.system.templating import render
from textcls_ui.shell.translations import language, t

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def title(entry: Entry) -> str:
    return f"{entry.number}. {entry.lesson.title}"


def _address(**choices: str) -> str:
    return "?" + urlencode({"lang": language()} | choices, errors="replace")


def _draw(macro: str, width: Any, **values: Any) -> None:
    st.html(f"<style>{_STYLE}</style>")
    st.html(render("course.html", macro, "textcls_ui", **values), width=width)


def link() -> None:
    """It leads from a lesson to the course."""
    _draw("way_back", "content", address=_address(), words=t("All lessons"))


def _card(entry: Entry, progress: CourseProgress) -> dict[str, Any]:
    """A picture is shown as an image, in which a browser runs no script."""
    picture = entry.picture()
    steps = [number in progress.of(entry.name).predictions for number in entry.lesson.questions]
    return {
        "name": entry.name,
        "address": _address(lesson=entry.name),
        "title": title(entry),
        "summary": entry.lesson.summary,
        "picture": b64encode(picture).decode() if picture else "",
        "steps": steps,
        "steps_in_words": t("Steps done: {done} of {count}", done=sum(steps), count=len(steps)),
        "finished": progress.has_finished(entry),
    }


def show(entries: Sequence[Entry], progress: CourseProgress) -> None:
    cards = {entry.name: _card(entry, progress) for entry in entries}
    parts: dict[str, list[dict[str, Any]]] = {}
    for entry in entries:
        parts.setdefault(entry.lesson.part or t("More lessons"), []).append(cards[entry.name])
    finished = sum(card["finished"] for card in cards.values())
    coming = progress.next_among(entries)
    has_begun = any(place.predictions for place in progress.places.values())
    words = {
        "go": t("Continue") if has_begun else t("Start the course"),
        "all_done": t("You have finished the course. You can do any lesson again."),
        "finished": t("Lessons finished: {done} of {count}", done=finished, count=len(entries)),
    }
    coming_card = cards[coming.name] if coming else None
    _draw("course", "stretch", parts=parts, coming=coming_card, share=finished / len(entries), words=words)
