"""A copy of the user's choices in their browser tab, so that neither a reload nor a lost connection loses any.

memory.js keeps the copy, and delivers it after a reload. reconnect.js sends it when the connection comes back.
"""

import secrets
from contextlib import suppress
from pathlib import Path

import streamlit as st
from pydantic import BaseModel, ValidationError

from textcls_ui.shell import choices, navigation, scripts

_SCRIPT = Path(__file__).with_name("memory.js")


class _Delivery(BaseModel):
    """What the tab has and this session lacks."""

    id: str
    choices: dict[str, list[str]]


class _Copy(BaseModel):
    """What another session needs to go on from where this one is."""

    session: str
    number: int  # a later copy has a higher one
    delivered: str | None
    choices: dict[str, list[str]]
    keys: dict[str, str]


def resume(page: str) -> None:
    """If this session is new and the browser's page is not, take the place of the session that drew it."""
    scripts.mount(Path(__file__).with_name("reconnect.js"), "reconnect", {}, {"copy": None})
    if navigation.has_arrived():
        return
    with suppress(ValidationError):  # the page is new too
        copy = _Copy.model_validate(st.session_state.get("reconnect", {}).get("copy"))
        st.session_state.update(session=copy.session, copies=copy.number, delivered=copy.delivered)
        choices.take_over(copy.choices, copy.keys)
        navigation.stay_on(page)


def receive() -> None:
    with suppress(ValidationError):  # the tab has sent nothing, or nothing that we wrote
        delivery = _Delivery.model_validate(st.session_state.get("memory", {}).get("delivery"))
        if delivery.id != st.session_state.get("delivered"):
            choices.everything().update(delivery.choices)
            st.session_state["delivered"] = delivery.id


def _data() -> dict[str, object]:
    st.session_state["copies"] = st.session_state.get("copies", 0) + 1
    copy = _Copy(
        session=st.session_state.setdefault("session", secrets.token_hex(8)),
        number=st.session_state["copies"],
        delivered=st.session_state.get("delivered"),
        choices=choices.everything(),
        keys=choices.keys(),
    )
    linked = [*choices.LINKED, *choices.LINKED_KINDS]
    if st.session_state.get("came_with_text"):
        linked += choices.TYPED
    return {"copy": copy.model_dump(), "linked": linked}


def keep() -> None:
    """Copy the choices before the page is drawn, since it may be slow or stop early."""
    scripts.mount(_SCRIPT, "memory", _data() | {"delivers": True}, {"delivery": None})


def keep_again() -> None:
    """Copy them after the page is drawn, with its widgets and whatever its buttons have changed."""
    scripts.mount(_SCRIPT, "memory-after", _data())
