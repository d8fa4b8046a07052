"""A copy of the user's choices in their browser tab, so that a reload loses none. memory.js is the other half."""

import secrets
from contextlib import suppress
from pathlib import Path

import streamlit as st
from pydantic import BaseModel, ValidationError

from textcls_ui.shell import choices, scripts


class _Delivery(BaseModel):
    """What the tab has and this session lacks."""

    id: str
    choices: dict[str, list[str]]


def receive() -> None:
    with suppress(ValidationError):  # the tab has sent nothing, or nothing that we wrote
        delivery = _Delivery.model_validate(st.session_state.get("memory", {}).get("delivery"))
        if delivery.id != st.session_state.get("delivered"):
            choices.everything().update(delivery.choices)
            st.session_state["delivered"] = delivery.id


def keep() -> None:
    data = {
        "session": st.session_state.setdefault("session", secrets.token_hex(8)),
        "delivered": st.session_state.get("delivered"),
        "choices": choices.everything(),
        "linked": [*choices.LINKED, *["text"] * st.session_state.get("came_with_text", False)],
        "run": secrets.token_hex(4),  # the script runs only when its data changes
    }
    scripts.mount(Path(__file__).with_name("memory.js"), "memory", data, {"delivery": None})
