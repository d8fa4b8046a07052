"""A run in the view of training, over the user's previous one, and what the change between them did."""

from typing import Any

import streamlit as st

from textcls_core.explain.timeline import Timeline
from textcls_core.runs import queue
from textcls_core.runs.change import Change
from textcls_core.runs.status import Status
from textcls_core.runs.summary import RunSummary
from textcls_ui.parts import live_run, names, pickers
from textcls_ui.shell import choices, notices
from textcls_ui.shell.translations import core, inert, t
from textcls_ui.watching import view

_MOST_NAMED = 3  # changes


def _training(summary: RunSummary, status: Status) -> view.Training:
    history = status.history if status.active else summary.history
    return view.Training(names.run(summary), Timeline.read(summary.run.timeline_file), history, status.losses)


def watch(summary: RunSummary, status: Status, previous: RunSummary | None) -> None:
    training = _training(summary, status)
    if status.active or training.timeline.snapshots or training.history or training.losses:
        view.show(
            f"run {summary.run.number} {summary.manifest.created}",
            training,
            summary.job.data,
            earlier=[_training(previous, previous.status)] if previous else [],
            waiting=live_run.doing(status) if status.active else "",
        )


def _value(name: str, value: Any) -> str:
    if name == "model":
        return names.model(value)
    if name == "preset":
        return core(pickers.PRESET_TITLES.get(value, value))
    return names.value(value) or t("none")


def _title(name: str) -> str:
    return {"model": t("Model"), "preset": t("Preset")}.get(name) or names.option(name)


def what_changed(change: Change) -> None:
    number = change.before.run.number
    parts = [
        f"{_title(name)} {_value(name, old)} → {_value(name, new)}" for name, (old, new) in change.settings.items()
    ]
    if len(parts) > _MOST_NAMED:
        parts = [t("{count} settings differ from #{number}", count=len(parts), number=number)]
    changed = t(", ").join(parts) or t("The same settings as #{number}", number=number)
    about = t(
        "This sets the run against #{number}, on the validation texts. In brackets is the 95% interval: the range in "
        "which the gain would probably lie on other texts.",
        number=number,
    )
    st.markdown(
        t("**{changed}**: {effect}", changed=inert(changed), effect=inert(core(change.effect()))), help=inert(about)
    )
    checkpoint = change.after.checkpoint
    if not change.is_only_luck and checkpoint and not checkpoint.header.thresholds:
        key = f"repeat:{number}:{change.after.run.number}"
        st.button(
            t("Repeat both with three seeds"),
            key,
            on_click=notices.on_press(_repeat, change),
            icon=":material/casino:",
            type="tertiary",
        )


def _repeat(change: Change) -> None:
    def name(summary: RunSummary, side: int) -> str:
        if len(change.settings) > 1 or "model" in change.settings:
            return names.run(summary)
        ((setting, values),) = change.settings.items()
        return f"#{summary.run.number} ({_title(setting)} {_value(setting, values[side])})"

    run = queue.start_experiment(change.repeated(name(change.before, 0), name(change.after, 1)))
    choices.remember("run", str(run.number))
    choices.forget("runs")
