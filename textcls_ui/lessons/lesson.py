"""A lesson, step by step. A step's explanation shows once the user has predicted, and asks for it."""

import streamlit as st

from textcls_core.course.lessons import Link, Step, lesson_files, read_lesson
from textcls_core.system.errors import TextClsError
from textcls_ui.shell import choices, navigation, widgets
from textcls_ui.shell.translations import inert, language, m, t

_KEPT_BY_A_LINK = ("lang", "lesson")


def show() -> None:
    files, titles = lesson_files(language()), {}
    for name, path in files.items():
        try:
            titles[name] = read_lesson(path).title
        except TextClsError:  # it says why when it is opened
            titles[name] = path.name
    choices.forget("in-lesson")
    with st.container(width=820):
        name = widgets.select(t("Lesson"), "lesson", titles)
        lesson = read_lesson(files[name])
        st.markdown(lesson.introduction)
        for number, step in enumerate(lesson.steps, start=1):
            with st.container(border=True):
                _step(step, name, number)
        if later := list(files)[list(files).index(name) + 1 :]:
            st.button(m("Next: {title}", title=titles[later[0]]), on_click=choices.remember, args=("lesson", later[0]))


def _step(step: Step, lesson: str, number: int) -> None:
    name = f"{lesson}:{number}"
    st.subheader(f"{number}\\. {step.title}", anchor=False)
    st.markdown(step.question)
    predicted = True
    if step.predictions:
        titles = {str(index): prediction for index, prediction in enumerate(step.predictions)}
        predicted = widgets.radio(t("Your prediction"), f"prediction:{name}", titles) is not None
    with st.container(horizontal=True):
        for index, link in enumerate(step.links):
            _link(link, lesson, f"link:{name}:{index}")
        if step.explanation and not choices.get(f"explained:{name}"):
            why = None if predicted else t("Make your prediction first.")
            shown = {"on_click": choices.remember, "args": (f"explained:{name}", "yes")}
            st.button(t("What happened?"), f"explain:{name}", why, disabled=not predicted, **shown)  # type: ignore[arg-type]
    if choices.get(f"explained:{name}"):
        st.success(step.explanation)


def _link(link: Link, lesson: str, key: str) -> None:
    """The page opens as the link's URL would open it in a new tab, whatever was chosen there before."""
    page = link.page or "Classify"
    if page not in navigation.PAGES:
        st.warning(m("This link leads to no page of the app: {name}", name=page))
        return
    chosen = {name: link.choices.get(name, []) for name in choices.LINKED if name not in _KEPT_BY_A_LINK}
    chosen |= {"lesson": [lesson], "in-lesson": ["yes"]}
    navigation.button(inert(link.label), page, chosen, key=key, type="primary", icon=":material/play_arrow:")
