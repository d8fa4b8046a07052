"""The picture of a network, and beside it the stage that was clicked."""

from functools import partial
from hashlib import sha256
from pathlib import Path

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.picture import MOST_CELLS, Picture, ribbon_stage
from textcls_core.explain.stages import Trace
from textcls_core.models.base.stages import Stage
from textcls_ui.charts import palette
from textcls_ui.inside import heads
from textcls_ui.inside.details import DETAILS
from textcls_ui.inside.wording import picture_words
from textcls_ui.parts import html, pickers
from textcls_ui.shell import choices, notices, resources, scripts, widgets
from textcls_ui.shell.translations import core, inert, label_namer, language, t, translator

_SCRIPT = Path(__file__).with_name("picture") / "picture.js"
_COLOURS = {
    "for": palette.FOR,
    "against": palette.AGAINST,
    "attention": palette.VIOLET,
    "positive": palette.POSITIVE,
    "negative": palette.NEGATIVE,
}


def show(checkpoint: Checkpoint, text: str) -> None:
    trained = resources.trained(checkpoint)
    if not trained.spec.can("stages"):
        html.made_by(checkpoint)
        st.info(t("This model has no stages to show. Choose another in the box above."))
        return
    off = heads.switched_off(checkpoint)
    key = ("trace", resources.identity(checkpoint), text, off, language())

    def traced(_: object) -> tuple[Trace, dict[str, object]]:
        trace = Trace(trained, text, off)
        return trace, Picture(trace, translator(), label_namer(checkpoint.card.corpus)).as_json()

    trace, picture = resources.cached(key, traced, resources.TRACES)
    stages = trace.stages | {(ribbons := ribbon_stage(trace)).name: ribbons}
    opened = widgets.chosen(t("Stage"), "stage", {name: core(stage.title) for name, stage in stages.items()}, [])
    with st.container(horizontal=True):
        with st.container():
            _picture(checkpoint, picture, sha256(ascii(key).encode()).hexdigest(), opened[0] if opened else "")
        if opened:
            with st.container(border=True, width=390, height=580, key="panel"):
                _panel(checkpoint, trace, stages[opened[0]])
    notices.warn(trace.instance.answer.warnings)
    html.made_by(checkpoint, t("heads switched off: {count}", count=len(off)) if off else "")
    st.caption(
        t(
            "Each strip is a vector: green cells are positive numbers, and pink ones negative. A long vector is drawn "
            "from {count} of its numbers. Violet is attention. Orange ribbons are for the answer, and blue ones "
            "against it.",
            count=MOST_CELLS,
        )
    )


def _picture(checkpoint: Checkpoint, picture: dict[str, object], identity: str, opened: str) -> None:
    data = {
        "html": html.part("picture"),
        "id": identity,
        "picture": picture,
        "opened": opened,
        "colours": _COLOURS,
        "words": picture_words(),
        "title": f"{pickers.model_title(checkpoint)} ({checkpoint.name})",
        "file": f"inside-{pickers.short_name(checkpoint)}",
    }
    key = choices.widget_key("stage", opened, partial(choices.remember, "stage"), read=lambda state: state["stage"])
    scripts.mount(_SCRIPT, key, data, {"stage": opened})


def _panel(checkpoint: Checkpoint, trace: Trace, stage: Stage) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.markdown(f"**{inert(core(stage.title))}**", width="content")
        st.button(t("Close"), icon=":material/close:", type="tertiary", on_click=choices.forget, args=("stage",))
    st.markdown(inert(core(stage.purpose)))
    if stage.equation:
        st.latex(stage.equation)
    if stage.code:
        st.code(stage.code, "python", wrap_lines=True, height=190 if len(stage.code) > 330 else "content")
        if trace.trained.spec.family.as_published:
            st.caption(t("This code is written for the paper's model. Other models and options differ a little."))
    if stage.parameters:
        st.caption(t("This stage has {count:,} parameters.", count=stage.parameters))
    if stage.name == "output":
        html.answer(checkpoint, trace.probabilities)
    if stage.detail:
        with notices.guarded():
            DETAILS[stage.detail](checkpoint, trace)
