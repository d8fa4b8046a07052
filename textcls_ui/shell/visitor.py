"""Who is looking. On a classroom server each browser keeps a random key; otherwise everyone is the teacher."""

import hashlib
import os
import re
import secrets

import streamlit as st

from textcls_ui.shell import choices

COOKIE, PASS_COOKIE = "textcls_visitor", "textcls_pass"
_A_YEAR = 365 * 24 * 3600


def in_classroom() -> bool:
    return bool(os.environ.get("TEXTCLS_CLASSROOM"))


def _key() -> str:
    if "visitor" not in st.session_state:
        kept = st.context.cookies.get(COOKIE)
        valid = isinstance(kept, str) and re.fullmatch("[0-9a-f]{32}", kept)
        st.session_state["visitor"] = kept if valid else secrets.token_hex(16)
    return st.session_state["visitor"]


def owner() -> str:
    """What a visitor's runs and corpora are filed under. The key itself is never stored."""
    return hashlib.sha256(_key().encode()).hexdigest()[:24] if in_classroom() else ""


def tab() -> str:
    """An id of this browser tab. It is a choice, and so outlasts a reload."""
    choices.pin("tab", secrets.token_hex(16))
    return choices.first("tab")


def tag(owner: str) -> str:
    """How a visitor is named, to themselves and to the teacher."""
    return owner[:6]


def set_cookie(name: str, value: str) -> None:
    """Both must be the app's own words or digits."""
    cookie = f"{name}={value}; max-age={_A_YEAR}; path=/; SameSite=Lax"
    st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def keep_key() -> None:
    if in_classroom():
        set_cookie(COOKIE, _key())
        if admitted := st.session_state.get("admitted"):
            set_cookie(PASS_COOKIE, admitted)
