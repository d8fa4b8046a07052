"""What can be done with one run: rename, repeat, download, delete. And the way back in for a download."""

from functools import partial

import streamlit as st

from textcls_core.checkpoints.archive import as_zip
from textcls_core.runs import classroom
from textcls_core.runs.importing import import_zip
from textcls_core.runs.run import LONGEST_TITLE, Run
from textcls_core.runs.summary import RunSummary
from textcls_core.system.messages import Message
from textcls_ui.parts import deleting, files, names, outcomes, pickers
from textcls_ui.shell import choices, navigation, notices, visitor
from textcls_ui.shell.translations import t
from textcls_ui.train import options, sweep


def owner_title(owner: str) -> str:
    return t("visitor {tag}", tag=visitor.tag(owner)) if owner else t("you")


def title(summary: RunSummary) -> str:
    owner = summary.manifest.owner
    return names.run(summary) if owner == visitor.owner() else f"{names.run(summary)} · {owner_title(owner)}"


def show(summary: RunSummary) -> None:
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
            deleting.button(title(summary), t("Its model and its results go with it."), _delete, run)
    if summary.plan:
        return
    if job := summary.recipe:
        with st.expander(t("The same from a terminal, or in Python")):
            st.code(job.command(), "bash", wrap_lines=True)
            st.code(job.python(), "python", wrap_lines=True)
    elif checkpoint and checkpoint.card.command:
        with st.expander(t("The command that trained it")):
            st.code(checkpoint.card.command, "bash", wrap_lines=True)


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
    prefix = options.prefix(
        job.model, job.preset if job.preset in classroom.PRESETS or visitor.is_teacher() else "quick"
    )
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
    if job.changes != job.options and visitor.is_teacher():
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
