"""What a run has to show. Validation comes first; the test score only on request."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.evaluation.evaluation import REFIT, Evaluation, stored_scores
from textcls_core.runs.change import Change, previous_run
from textcls_core.runs.status import Status
from textcls_core.runs.summary import RunSummary
from textcls_ui.parts import experiment, html, live_run, names, pickers
from textcls_ui.parts.measures import cross_validation, test_asked, test_title, validation_title
from textcls_ui.shell import navigation, visitor
from textcls_ui.shell.translations import core, m, t
from textcls_ui.watching import runs as watched_runs


def show(summary: RunSummary, watch: bool) -> None:
    """With `watch`, a model is shown as it learns."""
    if summary.plan or not watch:
        _source(summary)
    previous = None if summary.plan or summary.manifest.imported else previous_run(summary)

    def draw(status: Status) -> None:
        if summary.plan:
            experiment.show(summary, summary.plan)
            return
        ended = None if status.active else RunSummary.of(summary.run)
        checkpoint = ended.checkpoint if ended else None
        if checkpoint and checkpoint.card.cross_validation:
            cross_validation(checkpoint.card.cross_validation)
        scores = validation_scores(checkpoint) if checkpoint else None
        if watch:
            if scores and ended and previous and status.state == "finished":
                with scores.container(gap="xsmall"):
                    watched_runs.what_changed(Change(previous, ended))
            watched_runs.watch(summary, status, previous)
            _source(summary)
        elif status.active and status.history:
            st.metric(t("Validation accuracy"), f"{status.history[-1].validation_accuracy:.1%}")
        if checkpoint and scores:
            _more_scores(
                checkpoint, summary.run.number, st.container(horizontal=True, gap="large") if watch else scores
            )
            _ways_on(checkpoint, summary, previous, watch)

    live_run.follow(summary.run, draw)


def _source(summary: RunSummary) -> None:
    remarks = [names.settings(summary.changes), core(summary.unfinished)]
    if summary.plan and summary.plan.grid:
        preset = summary.job.preset
        remarks.insert(0, t("Preset") + " " + core(pickers.PRESET_TITLES.get(preset, preset)))
    if summary.checkpoint and summary.checkpoint.header.is_from_hub:
        html.made_by(summary.checkpoint)
    else:
        html.source(summary.job.data, names.run(summary), " · ".join(filter(None, remarks)))


def validation_scores(checkpoint: Checkpoint) -> DeltaGenerator:
    """Return the row of the validation accuracy, which has room for more."""
    row = st.container(horizontal=True, gap="medium", vertical_alignment="center")
    if validation := checkpoint.card.validation:
        row.metric(validation_title(checkpoint), f"{validation.accuracy:.1%}", width="content")
    return row


def _more_scores(checkpoint: Checkpoint, number: int, row: DeltaGenerator) -> None:
    card = checkpoint.card
    if card.validation:
        row.metric(t("Validation macro F1"), f"{card.validation.macro_f1:.1%}", width="content")
    if card.test and test_asked(str(number)) and (test := stored_scores(checkpoint)):
        row.metric(test_title(checkpoint), f"{test.accuracy:.1%}", width="content")
        if left_out := Evaluation.stored(checkpoint).left_out:
            st.caption(core(left_out))
    if card.refit:
        st.caption(core(REFIT))


def _ways_on(checkpoint: Checkpoint, summary: RunSummary, previous: RunSummary | None, is_watched: bool) -> None:
    if not (listed := pickers.as_listed(checkpoint)):
        return
    number = summary.run.number
    st.caption(m("It is in every model picker, as {name}.", name=pickers.model_title(listed)))
    chosen = pickers.choices_of(listed)
    rival = pickers.as_listed(previous.checkpoint) if previous and previous.checkpoint else None
    against = [pickers.short_name(rival)] if rival and pickers.task_of(rival) == pickers.task_of(listed) else []
    with st.container(horizontal=True):
        navigation.button(t("Classify with it"), "Classify", chosen, key=f"classify:{number}", type="primary")
        navigation.button(t("Evaluate it"), "Evaluate", chosen, key=f"evaluate:{number}")
        if checkpoint.card.test:
            navigation.button(t("Compare it"), "Compare", chosen | {"against": against}, key=f"compare:{number}")
        if not is_watched and summary.manifest.owner == visitor.owner() and summary.run.timeline_file.is_file():
            navigation.button(t("Watch it learn"), "Train", {"run": [str(number)]}, key=f"watch:{number}")
