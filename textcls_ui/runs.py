"""The Runs page: the table of runs, the chosen ones side by side, and what can be done with each."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from textcls_core.checkpoints.archive import as_zip
from textcls_core.job import Job
from textcls_core.runs import classroom
from textcls_core.runs.importing import import_zip
from textcls_core.runs.run import LONGEST_TITLE, Run, runs
from textcls_core.runs.summary import RunSummary, differences, overview, summaries
from textcls_core.system.messages import Message
from textcls_ui.charts import plots, zooming
from textcls_ui.charts.palette import COLOURS
from textcls_ui.parts import deleting, exports, files, html, measures, names, outcomes, pickers
from textcls_ui.shell import choices, navigation, notices, visitor, widgets
from textcls_ui.shell.translations import core, inert, t
from textcls_ui.train import options, sweep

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
    titles = {number: _title(summary) for number, summary in found.items()}
    numbers = widgets.multiselect(t("Runs to look at"), "runs", titles, list(found)[:2], _MOST_CHOSEN)
    choices.pin("runs", *numbers)
    _together([found[number] for number in numbers])
    for number in numbers:
        with st.container(border=True, key=f"run-{number}"), notices.guarded():
            _actions(found[number])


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
        owner=table["owner"].map(_owner_title),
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


def _owner_title(owner: str) -> str:
    return t("visitor {tag}", tag=visitor.tag(owner)) if owner else t("you")


def _title(summary: RunSummary) -> str:
    owner = summary.manifest.owner
    return names.run(summary) if owner == visitor.owner() else f"{names.run(summary)} · {_owner_title(owner)}"


def _actions(summary: RunSummary) -> None:
    run = summary.run
    manifest = summary.manifest
    checkpoint = summary.checkpoint
    outcomes.show(summary, watch=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = choices.widget_key(f"title:{run.number}", manifest.title, partial(notices.attempt, run.rename))
        st.text_input(t("Name"), manifest.title, LONGEST_TITLE, key)
        _way_to_its_form(summary)
        if checkpoint:
            file_name = f"{manifest.title or pickers.short_name(checkpoint)}.zip"
            files.download(
                t("Download"),
                partial(as_zip, checkpoint),
                file_name,
                key=f"zip:{run.number}:{file_name}",
                on_click="rerun",
            )  # which says so if the run is gone
        if not summary.status.active:
            deleting.button(_title(summary), t("Its model and its results go with it."), _delete, run)
    if summary.plan:
        return
    if job := summary.recipe:
        with st.expander(t("The same from a terminal, or in Python")):
            if job.retired:
                st.caption(inert(core(_without_retired(job))))
            st.code(job.command(), "bash", wrap_lines=True)
            st.code(job.python(), "python", wrap_lines=True)
    elif checkpoint and checkpoint.card.command:
        with st.expander(t("The command that trained it")):
            st.code(checkpoint.card.command, "bash", wrap_lines=True)


def _without_retired(job: Job) -> str:
    return Message(
        "This run had options that can no longer be set: {names}. A new run uses today's values, so its model will "
        "differ.",
        names=", ".join(job.retired),
    )


def _way_to_its_form(summary: RunSummary) -> None:
    """Draw the button that opens the page on which such a run is set up. No form holds a comparison of two runs."""
    plan = summary.plan
    number = str(summary.run.number)
    if plan and plan.study:
        chosen = {"study": [plan.study], "result": ["small"], f"small:{plan.study}": [number]}
        navigation.button(t("Open it on Studies"), "Studies", chosen, key=f"open:{number}")
    elif plan and plan.splits.sizes:
        chosen = {"task": [plan.job.data], "comparison": ["curve"], f"curve:{plan.job.data}": [number]}
        navigation.button(t("Open it on Compare"), "Compare", chosen, key=f"open:{number}")
    elif (plan.grid or len(plan.arms) == 1) if plan else summary.recipe:
        st.button(t("Run again with changes"), f"again:{number}", on_click=notices.on_press(_again, summary.run))


def _again(run: Run) -> None:
    """Open Train on this run's settings."""
    summary = RunSummary.of(run)
    job = summary.recipe or summary.job
    if summary.corpus_was_replaced(visitor.owner()):
        notices.later(Message("The corpus {name!r} is no longer the one that this run was started on.", name=job.data))
    prefix = options.prefix(job.model, job.preset if job.preset in classroom.PRESETS or visitor.is_local() else "quick")
    for option in choices.under(prefix):
        choices.forget(prefix + option)
    files.held().pop("unlabelled", None)
    chosen = {
        "task": [summary.job.data],
        "train": [job.model],
        "preset": [job.preset],
        "seed": [str(job.seed)],
        "mode": ["folds" if summary.plan and summary.plan.splits.folds else "run"],
        "refit": [str(job.refit)],
        "teacher": [job.teacher] if job.teacher else [],
        "unlabelled": [job.unlabelled] if job.unlabelled else [],
    }
    chosen |= {prefix + option: [str(value)] for option, value in job.changes.items()}
    if job.retired:
        notices.later(_without_retired(job))
    elif job.changes != job.options and visitor.is_local():
        notices.later(Message("The preset has changed since this run. The form has the run's own values."), "info")
    if summary.plan and summary.plan.grid:
        chosen |= sweep.choices_of(summary.plan)
    if not summary.manifest.imported and summary.manifest.owner == visitor.owner():
        chosen["run"] = [str(run.number)]
    navigation.go("Train", chosen)


def _delete(run: Run) -> None:
    name = names.run(RunSummary.of(run))
    run.delete()
    for choice in ("run", "runs"):
        choices.drop(choice, str(run.number))
    notices.later(Message("Deleted {name}.", name=name), "success")


def import_model() -> None:
    box = f"import:{st.session_state.get('imports', 0)}"
    if upload := st.file_uploader(t("Import a model that was downloaded from this page"), "zip", key=box):
        classroom.check_room_for_run(visitor.owner())
        with st.spinner(t("Working…")):
            held = files.Files.of([upload])
            run = import_zip(held.path, visitor.owner())
            st.session_state["imports"] = st.session_state.get("imports", 0) + 1  # empties the uploader
        choices.remember("runs", str(run.number))
        st.rerun()
