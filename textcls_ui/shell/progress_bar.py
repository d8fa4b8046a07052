"""The core's reports of progress, as a bar."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from textcls_core.system.progress import Progress, ProgressCallback
from textcls_ui.shell import demo
from textcls_ui.shell.translations import core, inert, t

_QUIET_SECONDS = 0.25


@contextmanager
def progress_bar() -> Iterator[ProgressCallback]:
    """A bar that appears only if the work takes a while."""
    place = st.empty()
    shown = time.monotonic()
    stage = ""

    def on_progress(now: Progress) -> None:
        nonlocal shown, stage
        demo.charge()
        if time.monotonic() - shown > _QUIET_SECONDS or (not now.total and now.stage != stage):
            shown = time.monotonic()
            stage = now.stage
            place.progress(now.fraction, inert(core(now.stage)) + "…")

    try:
        yield on_progress
    finally:
        place.empty()


@contextmanager
def working(is_quick: bool = False) -> Iterator[ProgressCallback]:
    """A spinner and a bar appear if the work takes a while. For quick work, they would cost as much as the work."""
    if is_quick:
        yield lambda now: demo.charge()
        return
    with st.spinner(t("Working…")), progress_bar() as on_progress:
        yield on_progress
