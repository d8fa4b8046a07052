"""The diagram of a network, and the stage that was clicked."""

from functools import partial
from pathlib import Path

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.stages import Trace
from textcls_core.models.base.stages import Stage
from textcls_ui.charts import matrices, plots
from textcls_ui.inside.details import DETAILS, rows_shown
from textcls_ui.parts import html
from textcls_ui.shell import choices, notices, resources, scripts, widgets
from textcls_ui.shell.translations import core, inert, t

_NUMBERS = 300


def show(checkpoint: Checkpoint, text: str) -> None:
    html.made_by(checkpoint)
    trained = resources.model(checkpoint).trained_
    if not trained.spec.can("stages"):
        st.info(t("This model has no stages to show. Choose another in the box above."))
        return
    key = ("trace", resources.identity(checkpoint), text)
    trace = resources.cached(key, lambda _: Trace(trained, text), resources.TABLES)
    notices.warn(trace.instance.answer.warnings)
    stage = _pick_stage(trace)
    with st.container(border=True):
        st.markdown(f"**{inert(core(stage.title))}** · {inert(core(stage.purpose))}")
        if stage.equation:
            st.latex(stage.equation)
        if stage.code:
            st.code(stage.code, "python")
            if trained.spec.family.as_published:
                st.caption(t("This code is written for the paper's model. Other models and options differ a little."))
        _values(checkpoint, trace, stage)


def _pick_stage(trace: Trace) -> Stage:
    """It opens on the first that has a closer look."""
    titles = {name: core(stage.title) for name, stage in trace.stages.items()}
    first = next((name for name, stage in trace.stages.items() if stage.detail), next(iter(titles)))
    (current,) = widgets.chosen(t("Stage"), "stage", titles, [first])
    parameters = {name: t("{count:,} parameters", count=stage.parameters) for name, stage in trace.stages.items()}
    key = choices.widget_key("stage", current, partial(choices.remember, "stage"), read=lambda state: state["stage"])
    data = {"html": html.part("diagram", columns=trace.columns, current=current, titles=titles, parameters=parameters)}
    scripts.mount(Path(__file__).with_name("diagram.js"), key, data, {"stage": current})
    return trace.stages[current]


def _values(checkpoint: Checkpoint, trace: Trace, stage: Stage) -> None:
    if stage.name == "output":
        html.answer(checkpoint, trace.probabilities)
    if stage.detail:
        DETAILS[stage.detail](checkpoint, trace)
    if stage.name == "output":
        return
    rows, numbers = stage.values.shape
    heading = t("Its output: {rows} × {numbers} numbers", rows=rows, numbers=numbers)
    st.markdown(f"**{heading}**")
    if not rows:
        return
    part = rows_shown(rows, stage.name)
    names = [core(name) for name in stage.rows[part]]
    plots.show(matrices.activations(stage.values[part, :_NUMBERS], names), core(stage.title))
    if numbers > _NUMBERS:
        st.caption(t("The first {count} numbers of each row are drawn.", count=_NUMBERS))
