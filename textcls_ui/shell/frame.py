"""What surrounds every page: the menu, the language, the device, and the last stop for a user's mistake."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.system.starting import collect_garbage_seldom
from textcls_ui.shell import choices, demo, door, hints, memory, navigation, notices, scripts, sharing, visitor, widgets
from textcls_ui.shell.translations import LANGUAGES, core, language, language_of_tag, t

_HERE = Path(__file__).parent
_LOGO = (_HERE / "logo.svg").read_text(encoding="utf-8")
_PYTORCH_IS_LOADED = threading.Event()


@contextmanager
def page(name: str, with_pytorch: bool = True) -> Iterator[None]:
    """A page that has something to show before PyTorch has loaded calls `load_pytorch` itself."""
    collect_garbage_seldom()
    demo.close_the_server()
    st.html(f"<style>{scripts.STYLE}</style>")
    unseen = st.container(key="unseen")
    with unseen:
        memory.resume(name)
    choices.start_page()
    navigation.read_address(name)
    memory.receive()
    if name != "Lessons" and not choices.get("in-lesson"):
        choices.forget("lesson")  # so that the menu leads to the whole course
    title = core(navigation.PAGES[name].title)
    st.set_page_config(f"{title} · TextCls Lab", _LOGO, layout="wide", initial_sidebar_state=210)
    with unseen:
        memory.keep()
        visitor.keep_key()
        scripts.mount(_HERE / "navigation.js", "navigation", {})
        scripts.mount(_HERE / "saving.js", "saving", {})
        scripts.mount(
            _HERE / "too_long.js", "too-long", {"words": t("That is too long for this box, so it was not added.")}
        )
        hints.translate()
    door.check_host()
    door.ask_for_code()
    _heading(name)
    notices.reserve_place()
    with st.sidebar:
        _menu(name)
    if not demo.has_page(name):
        st.info(t("This page is not part of the demo. To use your own data, install TextCls Lab on your computer."))
        st.stop()
    with notices.guarded():
        if with_pytorch:
            load_pytorch()
        with demo.limited():
            if demo.is_spent():
                st.warning(core(demo.SPENT))
                st.button(t("Try again"))
                st.stop()
            yield
        with title_row():
            sharing.draw(name)
    choices.finish_taking_over()
    with unseen:
        navigation.write_address(name)
        memory.keep_again()
        _release_downloads()


def _release_downloads() -> None:
    """Tell downloading.js that the page is drawn, and with which of its questions in hand."""
    answered = st.session_state.get("downloading", {}).get("asked")
    afresh = secrets.token_hex(4)  # the script runs only when its data changes
    scripts.mount(_HERE / "downloading.js", "downloading", {"answered": answered, "run": afresh}, {"asked": None})


def load_pytorch() -> None:
    with st.spinner(t("Starting…")):
        from textcls_ui.shell.pytorch import pick_device
    _PYTORCH_IS_LOADED.set()
    pick_device()


def has_pytorch() -> bool:
    return _PYTORCH_IS_LOADED.is_set()


def _heading(name: str) -> None:
    """The page's title, among the links to its other tabs."""
    heading = st.container(horizontal=True, vertical_alignment="center", key="heading")
    with heading.container(horizontal=True, vertical_alignment="center", width="content", key="tabs"):
        for tab in navigation.tabs_of(name):
            if tab == name:
                st.title(core(navigation.PAGES[tab].title), anchor=False, width="content")
            elif demo.has_page(tab):
                st.page_link(navigation.PAGES[tab].script, label=core(navigation.PAGES[tab].title))
    with heading:
        st.caption(core(navigation.PAGES[name].purpose))
        if name != "Lessons" and choices.get("in-lesson"):
            navigation.link("Lessons", t("Back to the lesson"))
    st.session_state["title_row"] = heading


def title_row() -> DeltaGenerator:
    """Where a page puts a switch that changes all of it."""
    return st.session_state["title_row"]


def _menu(name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="brand"):
        st.image(_LOGO, width=30, alt="")
        st.subheader("TextCls Lab", anchor=False, width="content")
    with st.container(key="menu"):
        for group, entries in navigation.MENU.items():
            if not (entries := [entry for entry in entries if demo.has_page(entry[0])]):
                continue
            st.caption(core(group))
            for entry in entries:
                with st.container(key="open-entry") if name in entry else nullcontext():
                    navigation.link(entry[0])
    if asked := language_of_tag(choices.first("lang")):
        choices.remember("lang", asked)
    widgets.segments(t("Language"), "lang", LANGUAGES, language())
    if visitor.in_demo():
        st.caption(t("This is a public demo. It stores nothing that you type."))
    elif not visitor.is_local():
        st.caption(t("You are visitor {tag}.", tag=visitor.tag(visitor.owner())))
    if visitor.in_classroom() or visitor.in_demo():
        door.show_address()
