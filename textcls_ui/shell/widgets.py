"""Streamlit's widgets, drawn from choices. Each takes a choice's name, and returns what is chosen.

`titles` are the options: a stable id → what the user reads.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, count
from typing import Any, TypeVar

import streamlit as st

from textcls_ui.shell import choices, notices
from textcls_ui.shell.translations import t

Number = TypeVar("Number", int, float)
Titles = Mapping[str, str]
# Typing keeps the options' order. The fuzzy default ranks a description that mentions "svm" above the SVM.
_TYPING: dict[str, Any] = {"filter_mode": "contains"}


def chosen(label: str, name: str, titles: Titles, default: Sequence[str], most: int = 1) -> list[str]:
    """A choice among options. If a link or a deletion leaves it naming something that is not here, the page says so.

    Lists change between two runs of a page, when a run ends or another tab deletes something. A button must still act
    on what was shown. So a box keeps what it shows while that is there, and otherwise the press is dropped.
    """
    before = choices.boxes().get(name)
    above = choices.shown_so_far()
    before = before if before and before.above == above else None  # if not, the user has changed what it depends on
    if before and name not in choices.everything() and _has_only_grown(before, default):
        wanted = before.values
    else:
        wanted = list(dict.fromkeys(choices.get(name)))[:most]
    found = [value for value in wanted if value in titles]
    values = found or list(default)
    choices.boxes()[name] = choices.Box(values, list(default), frozenset(titles), above)
    if before and any(value not in titles and value in before.options for value in before.values):
        choices.pin(name, *before.values)
        choices.insisted().add(name)
        st.rerun()  # which drops a press of any button further down
    if missing := [value[:80] for value in wanted if value not in titles]:
        choices.mark_unmet(name, found)
        if name in choices.insisted():
            notices.missing(label, missing, [titles[value] for value in values if not found])
    choices.mark_shown(name, values)
    return values


def _has_only_grown(before: choices.Box, default: Sequence[str]) -> bool:
    """Whether the default is as it was, or has moved to an option that is new."""
    return list(default) == before.default or not before.options.issuperset(default)


def _distinct(titles: Titles) -> Titles:
    """Streamlit tells options apart by their titles."""
    distinct: dict[str, str] = {}
    for value, title in titles.items():
        numbered = (f"{title} ({number})" for number in count(2))
        distinct[next(one for one in chain([title], numbered) if one not in distinct)] = value
    return {value: title for title, value in distinct.items()}


def _store(name: str, value: object) -> None:
    if value is None:
        choices.forget(name)
    else:
        choices.remember(name, str(value))


def _key(name: str, value: object, looks: object = None) -> str:
    return choices.widget_key(name, value, partial(_store, name), looks)


def _selectbox(label: str, name: str, titles: Titles, value: str | None, **settings: Any) -> None:
    index = None if value is None else list(titles).index(value)
    titles = _distinct(titles)
    st.selectbox(label, list(titles), index, titles.__getitem__, _key(name, value, titles), **settings | _TYPING)


def select(label: str, name: str, titles: Titles, default: str | None = None, **settings: Any) -> str:
    (value,) = chosen(label, name, titles, [next(iter(titles)) if default is None else default])
    _selectbox(label, name, titles, value, **settings)
    return value


def select_or_none(label: str, name: str, titles: Titles, default: str | None = None, **settings: Any) -> str | None:
    values = chosen(label, name, titles, [] if default is None else [default])
    value = values[0] if values else None
    _selectbox(label, name, titles, value, **settings)
    return value


def segments(label: str, name: str, titles: Titles, default: str | None = None, **settings: Any) -> str:
    (value,) = chosen(label, name, titles, [default or next(iter(titles))])
    titles = _distinct(titles)
    key = _key(name, value, titles)
    st.segmented_control(
        label, list(titles), default=value, format_func=titles.__getitem__, required=True, key=key, **settings
    )
    return value


def radio(label: str, name: str, titles: Titles) -> str | None:
    """It starts with nothing chosen."""
    value = choices.first(name) if choices.first(name) in titles else None
    index = None if value is None else list(titles).index(value)
    titles = _distinct(titles)
    st.radio(label, list(titles), index, titles.__getitem__, _key(name, value, titles))
    return value


def tabs(name: str, titles: Titles) -> str:
    """Unlike `st.tabs`, only the open tab is computed, and it is in the URL."""
    return segments(t("View"), name, titles, label_visibility="collapsed")


def show_tab(name: str, views: Mapping[str, tuple[str, Callable[..., None]]], *arguments: object) -> None:
    """`views` are an id → its title and what draws it."""
    opened = tabs(name, {view: title for view, (title, _) in views.items()})
    _, draw = views[opened]
    draw(*arguments)


def multiselect(
    label: str, name: str, titles: Titles, default: Sequence[str], most: int | None = None, **settings: Any
) -> list[str]:
    """Emptied, the box stays empty and names the default that is in use, so that the next pick replaces it."""
    titles = _distinct(titles)
    values = chosen(label, name, titles, default, most or len(titles))
    in_box = [] if choices.everything().get(name) == [] else values
    key = choices.widget_key(name, in_box, lambda picked: choices.remember(name, *picked), (titles, most))
    placeholder = ", ".join(titles[value] for value in values) or t("Choose")
    settings |= {"max_selections": most, "placeholder": placeholder, "select_all": False}
    st.multiselect(label, list(titles), in_box, titles.__getitem__, key, **settings | _TYPING)
    return values


def toggle(label: str, name: str, default: bool = False, **settings: Any) -> bool:
    value = choices.first(name, str(default)).lower() in ("true", "1")
    choices.mark_shown(name, ["true"] if value else [])
    st.toggle(label, value, _key(name, value), **settings)
    return value


def text(label: str, name: str, default: str = "", widget: Callable[..., Any] = st.text_input, **settings: Any) -> str:
    value = choices.first(name, default)
    widget(label, value, key=_key(name, value), **settings)
    return value


def _number(name: str, default: Number) -> Number:
    try:
        return type(default)(choices.first(name))
    except ValueError:
        return default


def number(label: str, name: str, default: Number, **settings: Any) -> Number:
    """It has no bounds, since a box with bounds shows a number that it never sends. The caller checks the value."""
    value = _number(name, default)
    st.number_input(label, value=value, key=_key(name, value), **settings)
    return value


def slider(label: str, name: str, low: Number, high: Number, default: Number, **settings: Any) -> Number:
    value = min(high, max(low, _number(name, default)))
    choices.mark_shown(name, [str(value)])
    if low < high:
        st.slider(label, low, high, value, key=_key(name, value, (low, high)), **settings)
    return value


def page_of(name: str, total: int, per_page: int) -> slice:
    """Which of `total` things to show."""
    pages = max(1, -(-total // per_page))
    page = min(max(_number(name, 1), 1), pages)
    if pages > 1:
        st.number_input(t("Page, of {pages}", pages=pages), value=page, key=_key(name, page), width=160)
    return slice((page - 1) * per_page, page * per_page)
