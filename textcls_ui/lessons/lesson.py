"""A lesson, one step at a time: predict, run, and read why."""

from pathlib import Path
from typing import Any

import streamlit as st

from textcls_core.course.lessons import Lesson, Link, Step, lesson_files, read_lesson
from textcls_core.course.progress import MOST_LESSONS, CourseProgress, Place
from textcls_core.system.errors import TextClsError
from textcls_ui.lessons import views
from textcls_ui.shell import choices, navigation, notices, scripts, widgets
from textcls_ui.shell.translations import inert, language, m, t

_COOKIE = "textcls_course"
_TEXT_WIDTH = 820


def _cookie_at_first() -> str:
    """The server sees the cookie only as it was when this tab connected."""
    return st.session_state.setdefault("course_at_first", str(st.context.cookies.get(_COOKIE, "")))


def _progress() -> CourseProgress:
    return st.session_state.setdefault("course", CourseProgress.read(_cookie_at_first()))


def _keep(progress: CourseProgress) -> None:
    data = {"cookie": _COOKIE, "most": MOST_LESSONS, "atFirst": _cookie_at_first(), "now": progress.written()}
    scripts.mount(Path(__file__).with_name("progress.js"), "progress", data)


def show() -> None:
    files = lesson_files(language())
    progress = _progress()
    titles = {}
    finished = 0
    for number, (name, path) in enumerate(files.items(), start=1):
        try:
            lesson = read_lesson(path)
            is_done = bool(progress.of(name).predictions) and progress.of(name).has_finished(lesson)
            titles[name] = f"{number}. {lesson.title}"
            if is_done:
                titles[name] += " ✓"
                finished += 1
        except TextClsError:  # it says why when it is opened
            titles[name] = path.name
    choices.forget("in-lesson")
    with st.container(horizontal=True, vertical_alignment="center"):
        last = progress.last_among(list(files))
        name = widgets.select(t("Lesson"), "lesson", titles, last, label_visibility="collapsed", width=380)
        lesson = read_lesson(files[name])
        place = progress.open(name)
        place.step = max(0, min(place.step, len(lesson.steps) - 1))
        _step_tabs(lesson, name, place)
        st.progress(
            finished / len(files), t("Lessons finished: {done} of {count}", done=finished, count=len(files)), 200
        )
    with st.container(key="unseen-progress"):
        _keep(progress)
        scripts.mount(Path(__file__).with_name("top.js"), "top", {"step": f"{name} {place.step}"})
    if place.step == 0:
        st.container(width=_TEXT_WIDTH).markdown(lesson.introduction)
    if lesson.steps:
        _step(lesson.steps[place.step], name, place)
    _way_on(lesson, name, place, titles)


def _go_to(place: Place, step: int) -> None:
    place.step = step


def _step_tabs(lesson: Lesson, name: str, place: Place) -> None:
    def title(number: int) -> str:
        right = lesson.steps[number].right
        predicted = place.predictions.get(number)
        mark = "" if predicted is None else " ✓" if right in (None, predicted) else " ✗"
        return f"{number + 1}{mark}"

    if titles := {number: title(number) for number in range(len(lesson.steps))}:
        key = choices.widget_key(f"step of {name}", place.step, lambda step: _go_to(place, step or 0), titles)
        looks: dict[str, Any] = {"required": True, "key": key, "label_visibility": "collapsed"}
        st.segmented_control(t("Step"), list(titles), default=place.step, format_func=titles.__getitem__, **looks)


def _way_on(lesson: Lesson, name: str, place: Place, titles: dict[str, str]) -> None:
    is_done = not lesson.steps or place.step in place.predictions or not lesson.steps[place.step].explanation
    later = list(titles)[list(titles).index(name) + 1 :]
    looks = "primary" if is_done else "tertiary"
    settings: dict[str, Any] = {"key": f"next:{name}:{place.step}", "type": looks}
    with st.container(horizontal=True):
        if place.step + 1 < len(lesson.steps):
            st.button(t("Next step"), on_click=notices.on_press(_go_to, place, place.step + 1), **settings)
            return
        if later:
            st.button(
                m("Next: {title}", title=titles[later[0]]),
                on_click=notices.on_press(choices.remember, "lesson", later[0]),
                **settings,
            )
        if place.predictions:
            st.button(t("Do this lesson again"), on_click=notices.on_press(_start_again, name, place), type="tertiary")


def _start_again(name: str, place: Place) -> None:
    for step in place.predictions:
        choices.forget(f"prediction:{name}:{step}")
    place.step = 0
    place.predictions = {}


def _step(step: Step, lesson: str, place: Place) -> None:
    number = place.step
    name = f"{lesson}:{place.step}"
    with st.container(width=_TEXT_WIDTH):
        st.subheader(step.title, anchor=False)
        st.markdown(step.question)
        has_run = number in place.predictions or not (step.predictions or step.explanation)
        predicted = "0"
        if step.predictions and not has_run:
            titles = {str(index): prediction for index, prediction in enumerate(step.predictions)}
            predicted = widgets.radio(t("Your prediction"), f"prediction:{name}", titles) or ""
        with st.container(horizontal=True):
            for index, link in enumerate(step.links):
                _link(link, lesson, f"link:{name}:{index}")
            if not has_run:
                title = t("Run it") if step.views else t("What happened?")
                why = t("Make your prediction first.")
                st.button(
                    title,
                    f"run:{name}",
                    None if predicted else why,
                    on_click=notices.on_press(place.predictions.setdefault, number, int(predicted or 0)),
                    type="primary",
                    disabled=not predicted,
                )
    if not has_run:
        return
    facts = views.draw(step.views) if step.views else []
    with st.container(width=_TEXT_WIDTH):
        _verdict(step, place.predictions.get(number, 0))
        if step.explanation:
            explained = step.explained([{name: inert(fact) for name, fact in some.items()} for some in facts])
            st.container(border=True, key="explanation").markdown(explained)


def _verdict(step: Step, predicted: int) -> None:
    if predicted >= len(step.predictions):
        return
    said = step.predictions[predicted]
    if step.right is None:
        st.caption(t("You predicted: {said}", said=said))
    elif predicted == step.right:
        st.success(t("Your prediction was right: {said}", said=said), icon=":material/check_circle:")
    else:
        right = step.predictions[step.right]
        st.warning(
            t("You predicted: {said}. The answer is: {right}.", said=said, right=right), icon=":material/cancel:"
        )


def _link(link: Link, lesson: str, key: str) -> None:
    """The page opens as the link's URL would open it in a new tab, whatever was chosen there before."""
    page = link.page or "Classify"
    if page not in navigation.PAGES:
        st.warning(m("This link leads to no page of the app: {name}", name=page))
        return
    chosen = navigation.as_in_a_new_tab(link.choices) | {"lesson": [lesson], "in-lesson": ["yes"]}
    navigation.button(inert(link.label), page, chosen, key=key, icon=":material/open_in_new:")
