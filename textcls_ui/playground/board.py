"""The knobs beside the tries that they have led to."""

import secrets
from pathlib import Path

import pandas as pd
import streamlit as st

from textcls_core.course import first_tries
from textcls_core.course.playground import REVIEWS, Setup
from textcls_core.course.turns import Try, Turns
from textcls_ui.charts import plots
from textcls_ui.parts import exports
from textcls_ui.playground import knobs, pictures
from textcls_ui.shell import choices, demo, notices, scripts, visitor
from textcls_ui.shell.translations import core, inert, t

_SECONDS_OF_A_TRY = 3
_KEPT = 8  # tries of one task
_MOST_UNFINISHED = 3  # tries of one tab, so that nobody fills a classroom's queue
_SECONDS_PER_POLL = 0.25
_SECONDS_PER_POLL_IN_LINE, _NEXT_IN_LINE = 1.5, 2


@st.cache_resource(show_spinner=False)
def turns() -> Turns:
    return Turns()


@st.cache_resource(show_spinner=False, max_entries=1000)
def _tries_of(tab: str) -> dict[tuple[str, str], list[tuple[int, Try]]]:
    """By task and language, each with its number. They are kept here so that they outlast a reload."""
    return {}


def show() -> None:
    turns()  # it warms up while the user reads
    if not any(choices.get(name) for name in ("toy", "network", "kernel_size")):
        choices.remember("kernel_size", str(first_tries.KERNEL_SIZE))
    left, right = st.columns([1, 2.7], gap="large")
    with left:
        setup = knobs.pick()
        everything = _tries_of(visitor.tab())
        tries = everything.setdefault((setup.task, setup.language), [])
        unfinished = [one.setup for some in everything.values() for _, one in some if not one.ended]
        with st.container(horizontal=True):
            if st.button(t("Play"), type="primary", icon=":material/play_arrow:", width="stretch"):
                _play(setup, tries, unfinished)
            if tries and st.button(t("Clear the tries"), type="tertiary"):
                tries[:] = [(number, one) for number, one in tries if not one.ended]
    with right:
        if not tries:
            _before_playing(setup)
        elif tries[-1][1].ended and choices.get("in-lesson") and tries[-1][1].setup != setup:
            st.info(t("Press Play to try this setup. Your earlier tries will be drawn beside it."))
        elif tries[-1][1].ended:
            _draw(tries)
            _table(tries)
        else:
            _follow(tries)
    with st.container(key="unseen-progress"):
        scripts.mount(Path(__file__).with_name("in_view.js"), "in-view", {"press": st.session_state.get("played")})


def _play(setup: Setup, tries: list[tuple[int, Try]], unfinished: list[Setup]) -> None:
    """A try waits its turn behind those that have not ended. A double click makes only one."""
    st.session_state["played"] = secrets.token_hex(4)
    if setup in unfinished:
        st.toast(t("This try has started already."))
    elif len(unfinished) >= _MOST_UNFINISHED:
        st.toast(t("{count} tries are waiting already. Try again soon.", count=len(unfinished)))
    else:
        demo.charge(_SECONDS_OF_A_TRY)
        number = tries[-1][0] + 1 if tries else 1
        tries.append((number, turns().join(setup)))
        del tries[:-_KEPT]


def _before_playing(setup: Setup) -> None:
    """A lesson asks for a prediction, which an example would give away."""
    if setup.task != REVIEWS and not choices.get("in-lesson"):
        _draw([(0, first_tries.first_try(setup.task, setup.language))])
    st.info(t("Press Play. Then move one knob and press it again: earlier tries stay here to compare."))


def _follow(tries: list[tuple[int, Try]]) -> None:
    """Far back in the queue it polls slowly, and draws no chart."""
    last, first_pass = tries[-1][1], [True]
    far_back = turns().ahead_of(last) > _NEXT_IN_LINE

    @st.fragment(run_every=_SECONDS_PER_POLL_IN_LINE if far_back else _SECONDS_PER_POLL)
    def poll() -> None:
        ahead = turns().ahead_of(last)
        if not (first_pass and first_pass.pop()) and (last.ended or (far_back and ahead <= _NEXT_IN_LINE)):
            st.rerun()
        if ahead:
            pictures.score(_title(*tries[-1]), [])
            st.info(t("You are number {place} in the queue.", place=ahead), icon=":material/hourglass_top:")
        else:
            with notices.guarded():
                _draw(tries)

    poll()


def _title(number: int, one: Try) -> str:
    return f"{pictures.name_of(number)} · {knobs.described(one.setup)}"


def _draw(tries: list[tuple[int, Try]]) -> None:
    number, last = tries[-1]
    frames = list(last.frames)
    pictures.score(_title(number, last), frames)
    pictures.curves(tries, frames)
    if frames:
        pictures.examples(last.setup, frames[-1])
    if last.error:
        st.error(inert(core(last.error)))


def _table(tries: list[tuple[int, Try]]) -> None:
    rows = [
        (number, knobs.described(one.setup), end.validation_accuracy, end.train_loss, end.validation_loss)
        for number, one in reversed(tries)
        if one.frames and (end := one.frames[-1].epoch)
    ]
    titles = ["#", t("Network"), t("Validation accuracy"), t("Training loss"), t("Validation loss")]
    columns = plots.percent_columns({titles[2]: titles[2]})
    columns |= {title: st.column_config.NumberColumn(format="%.3f") for title in titles[3:]}
    exports.table(pd.DataFrame(rows, columns=titles), "tries", scores=True, column_config=columns)
    with st.expander(t("The same from a terminal, or in Python")):
        job = tries[-1][1].setup.job()
        st.code(job.command(), "bash", wrap_lines=True)
        st.code(job.python(), "python", wrap_lines=True)
