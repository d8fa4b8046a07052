"""The one owner of everything that a user has chosen or typed. A choice is a name and a list of stable ids.

Widgets own nothing. The browser rebuilds them when it likes, so each is drawn on every run with the choice as its
default, and under a new key whenever it would show something else. What a user did to them is collected before
anything is drawn. That takes no callback, which Streamlit skips when a second click interrupts the first.
"""

import secrets
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

import streamlit as st

# The choices that stand in the URL.
LINKED = (
    "lang",
    "task",
    "model",
    "against",
    "example",
    "input",
    "way",
    "asked",
    "uncorrected",
    "view",
    "method",
    "label",
    "words",
    "within",
    "stage",
    "versus",
    "on",
    "detail",
    "data",
    "check",
    "train",
    "preset",
    "mode",
    "run",
    "runs",
    "study",
    "result",
    "comparison",
    "checked",
    "claim",
    "corpus",
    "lesson",
    "assignment",
    "auto",
    "pool",
    "step",
    "toy",
    "script",
    "network",
    "kernel_size",
    "layers",
    "dropout",
    "token_dropout",
    "positions",
    "start",
    "sentences",
    "sentence",
)
LINKED_KINDS = ("heads:", "label:", "struck:")  # and those whose names start so, which belong to one model or text
# What the user has typed never stands in the URL. Only a link from the button Share can set it.
TYPED = ("text", "own-classes", "prompt", "prompt-examples", "phrase")


@dataclass
class _Widget:
    key: str
    value: Any  # what the browser shows
    looks: Any  # whatever else the browser holds of it, such as the titles of its options
    read: Callable[[Any], Any]  # Streamlit's state of the widget → its value
    store: Callable[[Any], None]

    def entered(self) -> Any:
        """Its value in the browser now, which is `value` unless the user has changed it."""
        return self.read(st.session_state[self.key]) if self.key in st.session_state else self.value


@dataclass(frozen=True)
class Box:
    """A box of options, as the browser last showed it."""

    values: list[str]
    default: list[str]
    options: frozenset[str]
    above: dict[str, list[str]]  # what the widgets before it showed


@dataclass
class _Session:
    choices: dict[str, list[str]] = field(default_factory=dict)
    widgets: dict[str, _Widget] = field(default_factory=dict)
    boxes: dict[str, Box] = field(default_factory=dict)  # since the user came to this page
    shown: dict[str, list[str]] = field(default_factory=dict)  # on this page, with defaults filled in
    unmet: dict[str, list[str]] = field(default_factory=dict)  # choices of something missing → what is left of each
    insisted: set[str] = field(default_factory=set)  # choices that a link made, or that were on screen
    counts: Counter[str] = field(default_factory=Counter)  # of the names that were numbered on this page
    inherited: dict[str, str] = field(default_factory=dict)  # the `keys` of a lost session, until a page is drawn


_this_thread = threading.local()  # Streamlit runs a page in a thread that serves no other session


def _session() -> _Session:
    """Every translated word asks for it, and `st.session_state` is slow to read."""
    if not hasattr(_this_thread, "session"):
        _this_thread.session = st.session_state.setdefault("choices", _Session())
    return _this_thread.session


def everything() -> dict[str, list[str]]:
    return _session().choices


def boxes() -> dict[str, Box]:
    return _session().boxes


def shown_so_far() -> dict[str, list[str]]:
    return dict(_session().shown)


def get(name: str) -> list[str]:
    return everything().get(name, [])


def first(name: str, default: str = "") -> str:
    return next(iter(get(name)), default)


def remember(name: str, *values: str) -> None:
    everything()[name] = list(values)
    if name in boxes():
        boxes()[name] = replace(boxes()[name], values=list(values))


def forget(name: str) -> None:
    everything().pop(name, None)
    boxes().pop(name, None)


def pin(name: str, *values: str) -> None:
    """Make a default the choice, so that the page says so if it is deleted."""
    everything().setdefault(name, list(values))


def drop(name: str, value: str) -> None:
    """Take one value out of a choice."""
    _keep_only(name, [other for other in get(name) if other != value])


def _keep_only(name: str, values: list[str]) -> None:
    if values:
        remember(name, *values)
    else:
        forget(name)


def under(prefix: str) -> dict[str, str]:
    """The choices whose names start with `prefix`, by the rest of their names."""
    return {name.removeprefix(prefix): first(name) for name in everything() if name.startswith(prefix)}


def mark_shown(name: str, values: list[str]) -> None:
    _session().shown[name] = values


def mark_unmet(name: str, left: list[str]) -> None:
    """The choice is kept, since another page may have what it names, until the user changes something here."""
    _session().unmet[name] = left


def insist_on(names: Iterable[str]) -> None:
    """The page says so if it cannot show these choices. Any other gives way in silence, as the user's clicks go on."""
    _session().insisted = set(names)


def insisted() -> set[str]:
    return _session().insisted


def _kind(name: str) -> str:
    """The name up to and with its first colon."""
    kind, colon, _ = name.partition(":")
    return kind + colon


def is_linked(name: str) -> bool:
    return name in LINKED or _kind(name) in LINKED_KINDS


def is_typed(name: str) -> bool:
    return _kind(name) in TYPED


def linked() -> dict[str, list[str]]:
    """What this page's URL should say."""
    shown = _session().shown
    names = [*LINKED, *(name for name in shown if _kind(name) in LINKED_KINDS)]
    return {name: shown[name] for name in names if shown.get(name)}


def collect() -> None:
    """Take in what the user has entered since the last run."""
    session = _session()
    for name, widget in list(session.widgets.items()):
        if widget.key not in st.session_state:
            del session.widgets[name]
        elif (value := widget.entered()) != widget.value:
            while session.unmet:
                _keep_only(*session.unmet.popitem())
            session.insisted.clear()
            session.shown.clear()
            widget.store(value)
            widget.value = value


def start_page() -> None:
    """Every run of a page starts with this. It insists on what was shown, unless the user has changed something."""
    collect()
    session = _session()
    session.insisted |= session.shown.keys() - session.unmet.keys()
    session.shown = {}
    session.unmet = {}
    session.counts = Counter()


@dataclass(frozen=True)
class Bookmark:
    """How far a page had been drawn."""

    shown: dict[str, list[str]]
    counts: Counter[str]


def bookmark() -> Bookmark:
    return Bookmark(shown_so_far(), _session().counts.copy())


def return_to(place: Bookmark) -> None:
    """A fragment starts with this when it runs without its page."""
    _session().shown = dict(place.shown)
    _session().counts = place.counts.copy()


def numbered(name: str) -> str:
    """A key for something that holds no choice, and may be on the page several times."""
    _session().counts[name] += 1
    return f"{name}:{_session().counts[name]}"


def widget_key(
    name: str,
    value: Any,
    store: Callable[[Any], None],
    looks: Any = None,
    read: Callable[[Any], Any] = lambda state: state,
) -> str:
    """The key for a widget that is about to be drawn with `value` as its default. `store` gets the user's changes."""
    widgets = _session().widgets
    drawn = widgets.get(name)
    inherited = _session().inherited
    if drawn and (drawn.value, drawn.looks) == (value, looks):
        key = drawn.key
    elif not drawn and inherited and (digest := _digest(name, value, looks)) in inherited:
        key = inherited[digest]
    else:
        key = f"choice-{secrets.token_hex(6)}"
    widgets[name] = _Widget(key, value, looks, read, store)
    return key


def _digest(name: str, value: Any, looks: Any) -> str:
    return sha256(ascii((name, value, looks)).encode()).hexdigest()[:16]


def keys() -> dict[str, str]:
    """Each widget's key, by a digest of its name and of what it shows."""
    session = _session()
    drawn = {_digest(name, one.value, one.looks): one.key for name, one in session.widgets.items()}
    return session.inherited | drawn


def take_over(chosen: dict[str, list[str]], their_keys: dict[str, str]) -> None:
    """Go on from a session that was lost. Under their old keys, the browser's widgets keep what is entered in them."""
    everything().update(chosen)
    _session().inherited = their_keys


def finish_taking_over() -> None:
    """What was entered in an inherited widget can be read only once it is drawn, so the page then runs again."""
    session = _session()
    if session.inherited:
        session.inherited = {}
        if any(widget.entered() != widget.value for widget in session.widgets.values()):
            st.rerun()
