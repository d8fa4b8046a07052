"""The one kind of button that destroys something."""

from collections.abc import Callable

import streamlit as st

from textcls_ui.shell import notices
from textcls_ui.shell.translations import m


def button(name: str, consequence: str, delete: Callable[..., None], *target: object) -> None:
    """It names its object, asks again, and is bound to `target` when it is drawn: it can never delete another."""
    with st.popover(m("Delete {name}", name=name), key=f"ask:{target}"):
        st.caption(consequence)
        label = m("Delete {name} for good", name=name)
        st.button(label, f"delete:{target}", on_click=notices.on_press(delete, *target), type="primary")
