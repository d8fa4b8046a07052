"""The Lessons page: the whole course, or the lesson that is open."""

from pathlib import Path
from typing import Any

import streamlit as st

from textcls_core.course.lessons import course
from textcls_core.course.progress import COOKIE, MOST_LESSONS, CourseProgress
from textcls_ui.lessons import lesson, overview
from textcls_ui.shell import choices, scripts, widgets
from textcls_ui.shell.translations import language, t

_HERE = Path(__file__).parent


def show() -> None:
    entries = {entry.name: entry for entry in course(language())}
    choices.forget("in-lesson")
    if asked := _news_from("opening"):
        choices.forget("lesson")
        if asked.get("lesson"):
            choices.remember("lesson", str(asked["lesson"]))
    titles = {name: overview.title(entry) for name, entry in entries.items()}
    name = next(iter(widgets.chosen(t("Lesson"), "lesson", titles, [])), None)
    progress = _progress(name)
    opened = ""
    if name:
        place = progress.open(name)
        place.step = max(0, min(place.step, len(entries[name].lesson.steps) - 1))
        opened = f"{name} {place.step}"
    with st.container(key="unseen-progress"):
        _keep(progress)
        scripts.mount(_HERE / "opening.js", "opening", {}, {"news": None})
        scripts.mount(_HERE / "top.js", "top", {"step": opened})
    if name:
        lesson.show(entries[name], list(entries.values()), progress)
    else:
        overview.show(list(entries.values()), progress)


def _news_from(script: str) -> dict[str, Any] | None:
    """Return what a script has sent, once. Streamlit repeats it in every later run."""
    news = st.session_state.get(script, {}).get("news")
    if not isinstance(news, dict) or news.get("id") == st.session_state.get(f"heard from {script}"):
        return None
    st.session_state[f"heard from {script}"] = news.get("id")
    return news


def _progress(open_lesson: str | None) -> CourseProgress:
    """The server sees the cookie only as it was when this tab connected. progress.js sends it when it has changed."""
    if "course" not in st.session_state:
        st.session_state["course"] = CourseProgress.from_cookies(st.context.cookies)
        st.session_state["course_at_first"] = st.session_state["course"].written()
    progress: CourseProgress = st.session_state["course"]
    news = _news_from("progress")
    if news and news.get("over") == progress.written():  # if not, it lacks the last press, and will be sent again
        progress.take_in(CourseProgress.read(str(news.get("stored"))), open_lesson)
    return progress


def _keep(progress: CourseProgress) -> None:
    data = {
        "cookie": COOKIE,
        "most": MOST_LESSONS,
        "atFirst": st.session_state["course_at_first"],
        "now": progress.written(),
    }
    scripts.mount(_HERE / "progress.js", "progress", data, {"news": None})
