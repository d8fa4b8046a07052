"""The way in to a classroom server: its address, and the code that it asks for."""

import hashlib
import ipaddress
import os
import secrets
import socket
import time
import unicodedata
from contextlib import suppress
from urllib.parse import urlsplit

import segno
import streamlit as st

from textcls_ui.shell import navigation, visitor
from textcls_ui.shell.translations import m, t

_SECONDS_AFTER_A_MISS = 1


def _pass(word: str) -> str:
    """What this visitor's browser keeps, to show that they knew the code."""
    plain = unicodedata.normalize("NFKC", word).strip().casefold()
    return hashlib.sha256(f"{visitor.owner()} {plain}".encode(errors="replace")).hexdigest()


def is_our_host(host: str) -> bool:
    """A number, or this computer's own name. Any other could be a web page's, pointed at this computer."""
    with suppress(ValueError):
        return bool(ipaddress.ip_address(host))
    own = socket.gethostname().lower()
    return host in ("localhost", own, f"{own.partition('.')[0]}.local") or host == socket.getfqdn().lower()


def check_host() -> None:
    """Where Streamlit's own list admits any host, as a classroom's must: the numbers change with the network.

    A demo has nothing private, so it answers to any name.
    """
    host = urlsplit(f"//{st.context.headers.get('host', 'localhost')}").hostname or ""
    if not visitor.in_demo() and "*" in (st.get_option("server.allowedHosts") or ["*"]) and not is_our_host(host):
        st.error(
            m(
                "This app does not answer to the name {host}. Open it by its address in numbers. Its owner can list "
                "other names in STREAMLIT_SERVER_ALLOWED_HOSTS.",
                host=host,
            )
        )
        st.stop()


def ask_for_code() -> None:
    """It ends the page here, unless no code is set or the visitor has given it."""
    if not (visitor.in_classroom() and (code := os.environ.get("TEXTCLS_CODE"))):
        return
    shown = st.session_state.get("admitted") or st.context.cookies.get(visitor.PASS_COOKIE)
    if secrets.compare_digest(str(shown).encode(errors="replace"), _pass(code).encode()):
        return
    st.title("TextCls Lab", anchor=False)
    with st.form("door", width=420):
        word = st.text_input(t("The code that your teacher gave you"), type="password", max_chars=200)
        pressed = st.form_submit_button(t("Come in"), type="primary")
    if pressed and secrets.compare_digest(_pass(word), _pass(code)):
        st.session_state["admitted"] = _pass(code)
        st.rerun()
    if pressed:
        time.sleep(_SECONDS_AFTER_A_MISS)
        st.error(t("That is not the code."))
    st.stop()


def _on_the_network() -> str:
    """This computer's address. Connecting a UDP socket sends nothing: it only picks the interface."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # reserved for documentation
        return probe.getsockname()[0]
    return socket.gethostname()


def own_address() -> str:
    """Of the front page, as this browser reached it: with any path that a proxy puts before the pages."""
    url = urlsplit(str(st.context.url or "http://localhost"))
    base, _, last = url.path.rstrip("/").rpartition("/")
    return f"{url.scheme}://{url.netloc}{base if last in navigation.PAGES else url.path.rstrip('/')}"


def address() -> str:
    """For other devices. Where this browser came straight to localhost, they need this computer's number."""
    url = urlsplit(own_address())
    if url.hostname in ("localhost", "127.0.0.1", "0.0.0.0", "::1") and url.port == st.get_option("server.port"):
        return f"{url.scheme}://{_on_the_network()}:{url.port}{url.path}"
    return own_address()


def show_address() -> None:
    if st.button(t("Show the address"), icon=":material/qr_code:", type="tertiary"):

        @st.dialog(t("Open this on your own device"))
        def dialog() -> None:
            st.image(segno.make_qr(address()).png_data_uri(scale=14), width="stretch")
            st.code(address(), None)

        dialog()
