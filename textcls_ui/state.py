"""Choices that follow the user from page to page, and stand in the URL so that a link repeats them."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st


def _choices() -> dict[str, list[str]]:
    return st.session_state.setdefault("choices", {})


def remember(name: str, *values: str) -> None:
    _choices()[name] = list(values)


def chosen(name: str, options: Sequence[str], default: Sequence[str]) -> list[str]:
    """From the URL if that has changed, else as last chosen, else the default."""
    linked, seen = st.query_params.get_all(name), st.session_state.setdefault("linked", {})
    if linked and linked != seen.get(name):
        _choices()[name] = seen[name] = linked
    return [value for value in dict.fromkeys(_choices().get(name, [])) if value in options] or list(default)


def unavailable(name: str, options: Sequence[str]) -> list[str]:
    """What a link that was just opened asks for, but is not here."""
    linked = st.query_params.get_all(name)
    return (
        [value for value in linked if value not in options]
        if linked != st.session_state.get("linked", {}).get(name)
        else []
    )


def _show(widget: Callable[..., Any], label: str, name: str, values: list[str], many: bool, **arguments: Any) -> None:
    key = f"{name}:{many}:{st.session_state.get('language')}"

    def changed() -> None:
        remember(name, *(st.session_state[key] if many else [st.session_state[key]]))

    if st.session_state.get(key) != (value := values if many else values[0]):
        st.session_state[key] = value
    widget(label, key=key, on_change=changed, **arguments)
    link(name, values)


def translated(key: str) -> str:
    """The key of a box whose options are translated. A browser holds its choice by name, so that is set anew."""
    session, language = st.session_state, st.session_state["language"]
    if session.get(f"{key}:language") != language and key in session:
        session[key] = session[key]
    session[f"{key}:language"] = language
    return key


def link(name: str, values: list[str]) -> None:
    """Put a choice in the URL."""
    st.session_state["linked"][name] = values
    if st.query_params.get_all(name) != values:
        st.query_params[name] = values


def choose(
    widget: Callable[..., Any],
    label: str,
    name: str,
    options: Sequence[str],
    shown: Callable[[str], Any] = str,
    default: str | None = None,
    **arguments: Any,
) -> str:
    """A widget that picks one option."""
    values = chosen(name, options, [default or options[0]])[:1]
    names = {option: shown(option) for option in options}
    _show(widget, label, name, values, False, options=options, format_func=names.get, **arguments)
    return values[0]


def choose_some(
    label: str, name: str, options: Sequence[str], shown: Callable[[str], Any], default: Sequence[str], most: int
) -> list[str]:
    """Emptied, the box stays empty while the default is used, so that the next pick replaces it."""
    values = chosen(name, options, default)[:most]
    names = {option: shown(option) for option in options}
    boxed = [] if _choices().get(name) == [] else values
    settings = {"format_func": names.get, "max_selections": most, "placeholder": names[values[0]], "select_all": False}
    _show(st.multiselect, label, name, boxed, True, options=options, **settings)
    return values
