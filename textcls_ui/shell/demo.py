"""The public demo: the shipped models for strangers, with limits, and nothing that is stored."""

import ipaddress
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache

import streamlit as st

from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_ui.shell import visitor
from textcls_ui.shell.turns import Turns

PAGES = ("Classify", "Attention", "Inside", "Playground", "Lessons", "Evaluate", "Compare", "Studies")
MOST_CHARACTERS = 1000  # of a text
VISITOR_SECONDS = 20  # of the processor, in a minute
ADDRESS_SECONDS = 40  # a class may share one address
SPENT = Message("You have used your share of this demo's computer for now. Wait a few seconds, and try again.")
_this_run = threading.local()
_TURNS = Turns(longest=0.2)


@dataclass
class Allowance:
    """Seconds of work, which come back evenly over a minute."""

    each_minute: float
    used: float = 0
    when: float = field(default_factory=time.monotonic)

    def spend(self, seconds: float) -> float:
        """It gives what is left."""
        now = time.monotonic()
        self.used = max(0, self.used - (now - self.when) * self.each_minute / 60) + seconds
        self.when = now
        return self.each_minute - self.used


@lru_cache(20_000)
def _allowance(who: str, each_minute: float) -> Allowance:
    return Allowance(each_minute)


def public_address(connected: str | None, forwarded: str) -> str:
    """The visitor's own. A proxy on a private address is believed about the last hop. Empty if none is public."""
    for address in (connected, forwarded.rpartition(",")[2].strip()):
        with suppress(ValueError):
            if (found := ipaddress.ip_address(str(address))).is_global:
                return str(ipaddress.ip_network((found, 64), strict=False) if found.version == 6 else found)
    return ""


def has_page(name: str) -> bool:
    return name in PAGES or not visitor.in_demo()


def most_characters() -> int | None:
    return MOST_CHARACTERS if visitor.in_demo() else None


def check_text(text: str) -> None:
    if visitor.in_demo() and len(text) > MOST_CHARACTERS:
        raise TextClsError(Message("In this demo, a text can have {limit:,} characters.", limit=MOST_CHARACTERS))


def _spend(seconds: float) -> float:
    """With the work that this run of the page has done since it last paid. It gives what the visitor has left."""
    now = time.thread_time()
    seconds = seconds + now - getattr(_this_run, "paid", now)
    _this_run.paid = now
    return min(one.spend(seconds) for one in getattr(_this_run, "allowances", [Allowance(VISITOR_SECONDS)]))


def is_spent(seconds: float = 0) -> bool:
    return visitor.in_demo() and _spend(seconds) < 0


def charge(seconds: float = 0) -> None:
    """Refuse to go on, if the visitor has used their share."""
    if is_spent(seconds):
        raise TextClsError(SPENT)


@contextmanager
def limited() -> Iterator[None]:
    """Around the work of a page."""
    if not visitor.in_demo():
        yield
        return
    address = public_address(st.context.ip_address, st.context.headers.get("x-forwarded-for", ""))
    _this_run.allowances = [_allowance(visitor.owner(), VISITOR_SECONDS)]
    if address:
        _this_run.allowances.append(_allowance(address, ADDRESS_SECONDS))
    _this_run.paid = time.thread_time()
    try:
        with _TURNS.taken():
            yield
    finally:
        _spend(0)


def close_the_server() -> None:
    """What Streamlit would otherwise allow or show. A host may start it with no flags, so it is set from here."""
    if visitor.in_demo():
        st.config.set_option("server.maxUploadSize", 0)  # the public `st.set_option` refuses the server's options
        st.set_option("client.showErrorDetails", "none")
