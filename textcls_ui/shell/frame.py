"""What surrounds every page: the menu, the language, the device, and the last stop for a user's mistake."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from textcls_ui.shell import choices, door, memory, navigation, notices, scripts, visitor, widgets
from textcls_ui.shell.translations import LANGUAGES, core, language, language_of_tag, t


@contextmanager
def page(name: str) -> Iterator[None]:
    choices.collect()
    navigation.read_address(name)
    memory.receive()
    title, purpose = core(navigation.PAGES[name].title), core(navigation.PAGES[name].purpose)
    st.set_page_config(f"{title} · TextCls Lab", "🔎", layout="wide", initial_sidebar_state=210)
    st.html(f"<style>{scripts.STYLE}</style>")
    unseen = st.container(key="unseen")
    with unseen:
        memory.keep()
        visitor.keep_key()
        scripts.mount(Path(__file__).with_name("saving.js"), "saving", {})
    door.check_host()
    door.ask_for_code()
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        st.title(title, anchor=False, width="content")
        st.caption(purpose)
        if name != "Lessons" and choices.get("in-lesson"):
            navigation.link("Lessons", t("Back to the lesson"))
    notices.reserve_place()
    with st.sidebar:
        _menu()
    with notices.guarded():
        with st.spinner(t("Starting…")):
            from textcls_ui.shell.resources import pick_device  # it loads PyTorch
        pick_device()
        yield
    with unseen:
        navigation.write_address(name)


def _menu() -> None:
    st.subheader("TextCls Lab", anchor=False)
    with st.container(key="menu"):
        for group, pages in navigation.MENU.items():
            st.caption(core(group))
            for page in pages:
                navigation.link(page)
    if asked := language_of_tag(choices.first("lang")):
        choices.remember("lang", asked)
    widgets.segments(t("Language"), "lang", LANGUAGES, language())
    if not visitor.is_teacher():
        st.caption(t("You are visitor {tag}.", tag=visitor.tag(visitor.owner())))
    if visitor.in_classroom():
        door.show_address()
