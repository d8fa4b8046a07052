"""A background run as it goes, and when it has ended."""

from collections.abc import Callable

import streamlit as st

from textcls_core import TextClsError
from textcls_core.runs import queue
from textcls_core.runs.run import Run
from textcls_core.runs.status import Status
from textcls_core.system.progress import duration
from textcls_ui.parts import plain_names
from textcls_ui.shell import notices
from textcls_ui.shell.translations import core, inert, t

_SECONDS_PER_POLL = 1


def follow(run: Run, draw: Callable[[Status], None] = lambda status: None) -> None:
    """Polls while the run is active, and then draws the whole page again."""
    status = run.status()
    if not status.active:
        _ended(run, status)
        draw(status)
        return
    unshown = [status]  # the page's own pass never reruns: that would drop a press of any button further down

    @st.fragment(run_every=_SECONDS_PER_POLL)
    def poll() -> None:
        try:
            now = unshown.pop() if unshown else run.status()
        except TextClsError:  # deleted
            st.rerun()
        if not now.active:
            st.rerun()
        with notices.guarded():
            _going(run, now)
            draw(now)

    poll()


def doing(status: Status) -> str:
    """Name the work that an active run is at."""
    waiting = {"starting": t("Starting…"), "queued": t("Waiting for an earlier run to end…")}
    return waiting.get(status.state, f"{core(status.stage)}…")


def _going(run: Run, status: Status) -> None:
    text = doing(status)
    if status.seconds_left is not None and status.state == "running":
        text += " " + t("about {time} left", time=duration(status.seconds_left))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fraction = status.fraction if status.state == "running" else 0.0
        st.progress(fraction, inert(t("Stopping…") if run.stop_asked else text))
        st.button(
            t("Stop run {number}", number=run.number),
            on_click=notices.on_press(run.stop),
            icon=":material/stop:",
            disabled=run.stop_asked,
        )
    notices.warn(map(plain_names.in_message, status.warnings))


def _ended(run: Run, status: Status) -> None:
    if status.state == "failed":
        st.error(inert(plain_names.in_message(status.error)))
    elif status.state == "stopped":
        st.info(t("Stopped. The best epoch so far is kept.") if run.has_model else t("Stopped before its end."))
    elif status.state == "interrupted":
        st.warning(
            t("This run was interrupted, perhaps by a crash, a restart or a full disk. What it had learned is kept.")
        )
    if status.state != "finished":
        label = t("Resume run {number}", number=run.number)
        st.button(label, on_click=notices.on_press(queue.resume, run), icon=":material/play_arrow:")
    notices.warn(map(plain_names.in_message, status.warnings))
