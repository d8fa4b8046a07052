"""Who is looking: the local user, or a visitor, whose browser keeps a random key.

The local user sits at this computer, and uses an app that is no classroom server and no demo. In a class, that is the
teacher. Everyone else is a visitor.
"""

import hashlib
import ipaddress
import os
import re
import secrets
from collections.abc import Mapping
from urllib.parse import urlsplit

import streamlit as st

from textcls_core.checkpoints.run_folder import TAG_LENGTH
from textcls_ui.shell import choices

COOKIE = "textcls_visitor"
PASS_COOKIE = "textcls_pass"
_A_YEAR = 365 * 24 * 3600
_PROXY_HEADER = re.compile(r"forwarded|^via$|(real|client|connecting)-ip$", re.IGNORECASE)


def in_classroom() -> bool:
    return bool(os.environ.get("TEXTCLS_CLASSROOM"))


def in_demo() -> bool:
    return os.environ.get("TEXTCLS_DEMO", "").lower() not in ("", "0", "false", "no")


def _is_loopback(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_on_this_computer(address: str | None, headers: Mapping[str, str]) -> bool:
    """A proxy connects from this computer too. It adds a header, or the page's Origin or Host has its own name."""
    headers = {name.lower(): value for name, value in headers.items()}
    places = [f"//{headers.get('host', 'localhost')}", headers.get("origin", "//localhost")]
    hosts = [address or "localhost", *(urlsplit(place).hostname for place in places)]
    return all(map(_is_loopback, hosts)) and not any(map(_PROXY_HEADER.search, headers))


def is_local() -> bool:
    address = st.context.ip_address  # None for this computer, and no string under AppTest
    is_private = not (in_classroom() or in_demo())
    return is_private and is_on_this_computer(address if isinstance(address, str) else None, st.context.headers)


def _key() -> str:
    if "visitor" not in st.session_state:
        kept = st.context.cookies.get(COOKIE)
        valid = isinstance(kept, str) and re.fullmatch("[0-9a-f]{32}", kept)
        st.session_state["visitor"] = kept if valid else secrets.token_hex(16)
    return st.session_state["visitor"]


def owner() -> str:
    """What a visitor's runs and corpora are filed under. The key itself is never stored."""
    return "" if is_local() else hashlib.sha256(_key().encode()).hexdigest()[:24]


def tab() -> str:
    """An id of this browser tab. It is a choice, and so outlasts a reload."""
    choices.pin("tab", secrets.token_hex(16))
    return choices.first("tab")


def tag(owner: str) -> str:
    """How a visitor is named, to themselves and to the teacher."""
    return owner[:TAG_LENGTH]


def set_cookie(name: str, value: str) -> None:
    """Both must be the app's own words or digits."""
    cookie = f"{name}={value}; max-age={_A_YEAR}; path=/; SameSite=Lax"
    st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def keep_key() -> None:
    if not is_local():
        set_cookie(COOKIE, _key())
        if admitted := st.session_state.get("admitted"):
            set_cookie(PASS_COOKIE, admitted)
