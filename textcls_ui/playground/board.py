"""The knobs beside the tries that they have led to. Moving a knob starts the next try."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import streamlit as st

from textcls_core.course import first_tries
from textcls_core.course.playground import Setup
from textcls_core.course.turns import Try, Turns
from textcls_core.models.registry import model_spec
from textcls_ui.charts import plots
from textcls_ui.parts import diagram, exports
from textcls_ui.playground import knobs, pictures
from textcls_ui.shell import choices, demo, notices, scripts, visitor
from textcls_ui.shell.translations import core, inert, t

_SECONDS_OF_A_TRY = 3
_KEPT = 8  # tries of one task
_SECONDS_PER_POLL = 0.5
_SECONDS_PER_POLL_IN_LINE = 1.5
_NEXT_IN_LINE = 2


@dataclass(frozen=True)
class Entry:
    """A try, as one tab lists it."""

    number: int
    one: Try
    key: str = field(default_factory=lambda: secrets.token_hex(4))  # of its view

    @property
    def name(self) -> str:
        return f"#{self.number} {knobs.described(self.one.setup)}"


@st.cache_resource(show_spinner=False)
def turns() -> Turns:
    return Turns()


@st.cache_resource(show_spinner=False, max_entries=1000)
def _entries_of(tab: str) -> dict[tuple[str, str], list[Entry]]:
    """By task and language. They are kept here so that they outlast a reload."""
    return {}


def show() -> None:
    turns()  # it warms up while the user reads
    if not any(choices.get(name) for name in ("toy", "network", "kernel_size")):
        choices.remember("kernel_size", str(first_tries.KERNEL_SIZE))
    left, right = st.columns([1, 2.7], gap="large")
    with left:
        setup = knobs.pick()
        job = setup.job()
        diagram.in_brief(model_spec(job.model), job.resolved())
    with right, notices.guarded(), st.container(key="tries"):
        entries = _with_a_try_of(setup)
        with st.container(key="unseen-progress"):
            scripts.mount(Path(__file__).with_name("in_view.js"), "in-view", {"key": entries[-1].key})
        if entries[-1].one.ended:
            _draw(entries)
            _table(entries)
        else:
            _follow(entries)


def _with_a_try_of(setup: Setup) -> list[Entry]:
    """Return this task's tries, of which the last has this setup. It replaces any of this tab's that has not ended."""
    tab = visitor.tab()
    everything = _entries_of(tab)
    entries = everything.setdefault((setup.task, setup.language), [])
    if entries and entries[-1].one.setup == setup:
        return entries
    if setup == first_tries.first_setup(setup.language):
        one = first_tries.first_try(setup.language)
    else:
        demo.charge(_SECONDS_OF_A_TRY)
        one = turns().join(setup, tab)
    for some in everything.values():
        if some and not some[-1].one.ended:
            turns().leave(some.pop().one, tab)
    same = [entry for entry in entries if entry.one.setup.trains_like(setup)]
    number = same[0].number if same else 1 + max((entry.number for entry in entries), default=0)
    entries[:] = [*(entry for entry in entries if entry not in same), Entry(number, one)][-_KEPT:]
    return entries


def _follow(entries: list[Entry]) -> None:
    """Far back in the queue it polls slowly."""
    last = entries[-1].one
    first_pass = [True]
    far_back = turns().ahead_of(last) > _NEXT_IN_LINE

    @st.fragment(run_every=_SECONDS_PER_POLL_IN_LINE if far_back else _SECONDS_PER_POLL)
    def poll() -> None:
        ahead = turns().ahead_of(last)
        if not (first_pass and first_pass.pop()) and (last.ended or (far_back and ahead <= _NEXT_IN_LINE)):
            st.rerun()
        with notices.guarded():
            _draw(entries, ahead)

    poll()


def _draw(entries: list[Entry], ahead: int = 0) -> None:
    *earlier, last = entries
    behind = [(entry.name, entry.one) for entry in earlier]
    pictures.watch(last.key, f"#{last.number}", last.one, behind, ahead, title=last.name, tall=True)
    if last.one.error:
        st.error(inert(core(last.one.error)))
        st.button(t("Try again"), on_click=notices.on_press(_forget, entries, [last]), type="primary")


def _forget(entries: list[Entry], unwanted: list[Entry]) -> None:
    entries[:] = [entry for entry in entries if entry not in unwanted]


def _table(entries: list[Entry]) -> None:
    rows = [
        (entry.number, knobs.described(entry.one.setup), end.accuracy, end.train_loss, end.validation_loss)
        for entry in reversed(entries)
        for end in entry.one.timeline.snapshots[-1:]
    ]
    titles = ["#", t("Network"), t("Validation accuracy"), t("Training loss"), t("Validation loss")]
    columns = plots.percent_columns({titles[2]: titles[2]})
    columns |= {title: st.column_config.NumberColumn(format="%.3f") for title in titles[3:]}
    exports.table(pd.DataFrame(rows, columns=titles), "tries", scores=True, column_config=columns)
    if len(entries) > 1:
        st.button(
            t("Clear the earlier tries"), on_click=notices.on_press(_forget, entries, entries[:-1]), type="tertiary"
        )
    with st.expander(t("The same from a terminal, or in Python")):
        job = entries[-1].one.setup.job()
        st.code(job.command(), "bash", wrap_lines=True)
        st.code(job.python(), "python", wrap_lines=True)
