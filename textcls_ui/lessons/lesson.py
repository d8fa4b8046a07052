"""A lesson, one step at a time: predict, run, and read why."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from textcls_core.course.lessons import Entry, Lesson, Link, Step, read_lesson
from textcls_core.course.progress import UNKNOWN, CourseProgress, Place
from textcls_ui.lessons import overview, views
from textcls_ui.shell import choices, navigation, notices, widgets
from textcls_ui.shell.translations import inert, m, t

_TEXT_WIDTH = 820
_NARROW_TEXT_WIDTH = 700  # beside a card
_CARD_WIDTH = 320


def show(entry: Entry, entries: Sequence[Entry], progress: CourseProgress) -> None:
    name = entry.name
    place = progress.of(name)
    titles = {one.name: overview.title(one) + (" ✓" if progress.has_finished(one) else "") for one in entries}
    with st.container(horizontal=True, vertical_alignment="center"):
        overview.link()
        widgets.select(t("Lesson"), "lesson", titles, label_visibility="collapsed", width=380)
        lesson = read_lesson(entry.path)
        _step_tabs(lesson, name, place)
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
        if predicted is None:
            return str(number + 1)
        was_wrong = right is not None and predicted not in (right, UNKNOWN)
        return f"{number + 1} {'✗' if was_wrong else '✓'}"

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
    beside = [view for view in step.views if view.page in views.BESIDE_THE_QUESTION]
    results = [view for view in step.views if view not in beside]
    with st.container(horizontal=True, gap="medium"):
        question = st.container(width=_NARROW_TEXT_WIDTH if beside else _TEXT_WIDTH)
        for view in beside:
            with st.container(border=True, width=_CARD_WIDTH):
                views.draw_one(view)
    with question:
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
                title = t("Run it") if results else t("What happened?")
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
    facts = views.draw(results)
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
