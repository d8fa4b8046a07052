"""What a run has to show. Validation comes first; the test score only on request."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.evaluation.evaluation import REFIT, Evaluation, stored_scores
from textcls_core.runs.status import Status
from textcls_core.runs.summary import RunSummary
from textcls_ui.charts import plots
from textcls_ui.parts import experiment, html, live_run, names, pickers
from textcls_ui.parts.measures import cross_validation, test_asked, test_title, validation_title
from textcls_ui.shell import navigation
from textcls_ui.shell.translations import core, m, t


def show(summary: RunSummary, curves: bool) -> None:
    run = summary.run
    remarks = [names.settings(summary.changes), core(summary.unfinished)]
    if summary.plan and summary.plan.grid:
        preset = summary.job.preset
        remarks.insert(0, f"{t('Preset')} {core(pickers.PRESET_TITLES.get(preset, preset))}")
    if summary.checkpoint and summary.checkpoint.header.is_from_hub:
        html.made_by(summary.checkpoint)
    else:
        html.source(summary.job.data, names.run(summary), " · ".join(filter(None, remarks)))

    def draw(status: Status) -> None:
        if summary.plan:
            experiment.show(summary, summary.plan)
        elif not status.active and (checkpoint := RunSummary.of(run).checkpoint):
            _model(checkpoint, run.number)
        elif status.history:
            st.metric(t("Validation accuracy"), f"{status.history[-1].validation_accuracy:.1%}")
        if curves and (status.losses or status.history):
            plots.curves(status.history, status.losses)

    live_run.follow(run, draw)


def validation_scores(checkpoint: Checkpoint) -> DeltaGenerator:
    """Their row, which has room for more."""
    row = st.container(horizontal=True, gap="large")
    if validation := checkpoint.card.validation:
        row.metric(validation_title(checkpoint), f"{validation.accuracy:.1%}", width="content")
        row.metric(t("Validation macro F1"), f"{validation.macro_f1:.1%}", width="content")
    return row


def _model(checkpoint: Checkpoint, number: int) -> None:
    card = checkpoint.card
    if card.cross_validation:
        cross_validation(card.cross_validation)
    scores = validation_scores(checkpoint)
    if card.test and test_asked(str(number)) and (test := stored_scores(checkpoint)):
        scores.metric(test_title(checkpoint), f"{test.accuracy:.1%}", width="content")
        if left_out := Evaluation.stored(checkpoint).left_out:
            st.caption(core(left_out))
    if card.refit:
        st.caption(core(REFIT))
    if not (listed := pickers.as_listed(checkpoint)):
        return
    st.caption(m("It is in every model picker, as {name}.", name=pickers.model_title(listed)))
    chosen = pickers.choices_of(listed)
    with st.container(horizontal=True):
        navigation.button(t("Classify with it"), "Classify", chosen, key=f"classify:{number}", type="primary")
        navigation.button(t("Evaluate it"), "Evaluate", chosen, key=f"evaluate:{number}")
        if card.test:
            navigation.button(t("Compare it"), "Compare", chosen | {"against": []}, key=f"compare:{number}")
