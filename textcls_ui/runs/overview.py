"""The table of runs, and the chosen ones side by side."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from textcls_core.runs.run import runs
from textcls_core.runs.summary import RunSummary, differences, overview, summaries
from textcls_ui.charts import plots, zooming
from textcls_ui.charts.palette import COLOURS
from textcls_ui.parts import exports, html, measures, names, pickers
from textcls_ui.runs import actions
from textcls_ui.shell import choices, navigation, notices, visitor, widgets
from textcls_ui.shell.translations import core, t

_MOST_CHOSEN = 8
_NAME_WIDTH = 150  # pixels. One long name would otherwise push the scores out of sight


def _state_titles() -> dict[str, str]:
    return {
        "starting": t("starting"),
        "queued": t("queued"),
        "running": t("running"),
        "finished": t("finished"),
        "stopped": t("stopped"),
        "failed": t("failed"),
        "interrupted": t("interrupted"),
    }


def show() -> None:
    owner = visitor.owner()
    visible = runs(owner=owner)
    with_visitors = (
        not owner and len(runs()) > len(visible) and widgets.toggle(t("Include classroom visitors' runs"), "visitors")
    )
    found = summaries(runs() if with_visitors else visible)
    if not found:
        widgets.chosen(t("Runs to look at"), "runs", {}, [])
        html.steps(
            {
                t("Train a model"): t("Choose a corpus and a model on Train, and press Start training."),
                t("Change one thing"): t("Change one option, or only the seed, and train again."),
                t("Compare the runs"): t("Their curves and their settings will stand side by side here."),
            }
        )
        navigation.button(t("Train your first model"), "Train", {}, type="primary")
        return
    _table(list(found.values()), with_visitors)
    titles = {number: actions.title(summary) for number, summary in found.items()}
    numbers = widgets.multiselect(t("Runs to look at"), "runs", titles, list(found)[:2], _MOST_CHOSEN)
    choices.pin("runs", *numbers)
    _together([found[number] for number in numbers])
    for number in numbers:
        with st.container(border=True, key=f"run-{number}"), notices.guarded():
            actions.show(found[number])


def _table(found: Sequence[RunSummary], with_owners: bool) -> None:
    """The scores come before the settings, so that a small screen shows them."""
    text = st.column_config.TextColumn
    columns: dict[str, Any] = {"run": "#"}
    columns["name"] = text(t("Name"), width=_NAME_WIDTH) if any(one.manifest.title for one in found) else t("Name")
    columns["model"] = text(t("Model"), width=_NAME_WIDTH)
    columns |= plots.percent_columns({"validation": t("Validation accuracy")})
    if measures.test_asked("table"):
        columns["test"] = st.column_config.NumberColumn(t("Test accuracy"), format=exports.PERCENT_FORMAT, width=110)
    columns["state"] = t("State")
    if with_owners:
        columns["owner"] = t("Owner")
    columns |= {"corpus": text(t("Corpus"), width=_NAME_WIDTH), "changes": text(t("Changes"), width=_NAME_WIDTH)}
    columns |= {"kind": t("Kind"), "preset": t("Preset"), "seed": t("Seed")}
    columns["parameters"] = st.column_config.NumberColumn(t("Parameters"), format="localized")
    columns["seconds"] = t("Seconds")
    table = overview(found)
    table = table.assign(
        owner=table["owner"].map(actions.owner_title),
        corpus=table["corpus"].map(names.corpus),
        model=[names.models_of(one) for one in found],
        changes=table["changes"].map(names.settings),
        kind=[core(one.kind_title) for one in found],
        state=table["state"].map(_state_titles()),
        preset=[core(pickers.PRESET_TITLES.get(preset, preset)) for preset in table["preset"]],
    )
    exports.table(table[list(columns)], "runs", scores=True, column_config=columns)


def _together(chosen: Sequence[RunSummary]) -> None:
    curves = {
        t("Validation accuracy"): "validation_accuracy",
        t("Training loss"): "train_loss",
        t("Validation loss"): "validation_loss",
    }
    colours = {names.run(summary): COLOURS[(summary.run.number - 1) % len(COLOURS)] for summary in chosen}
    for column, (title, field) in zip(st.columns(3), curves.items(), strict=True):
        if rows := [(epoch.epoch, getattr(epoch, field), names.run(run)) for run in chosen for epoch in run.history]:
            with column:
                plots.show(zooming.curves(rows, title, "accuracy" in field, colours), title)
    models = [run for run in chosen if not run.plan]
    if len(models) > 1:
        table = differences(models)
        heading = t("What differs") if len(table) else t("These runs have the same settings.")
        st.markdown(f"**{heading}**")
        if len(table):
            table = table.rename(index=names.option, columns={run.name: names.run(run) for run in models})
            exports.table(table.rename_axis(t("Setting")).reset_index(), "differences")
