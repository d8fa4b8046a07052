"""A model's diagram, with its downloads."""

from functools import partial

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.diagram.families import diagram_of
from textcls_core.explain.diagram.figure import as_svg, as_thumbnail
from textcls_core.models.base.options import Options
from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.registry import checkpoint_spec
from textcls_ui.parts import exports, html, names
from textcls_ui.shell import choices
from textcls_ui.shell.translations import core, t, translator

_ENLARGED = 680  # pixels


def show(spec: ModelSpec, options: Options) -> None:
    """The model need not be trained. The figure takes the width of the container that it is in."""
    drawn = partial(as_svg, diagram_of(spec, options), names.model(spec.name), translator())
    key = choices.numbered("diagram")
    with st.container(gap=None):
        html.figure(drawn("page"))
        with st.container(horizontal=True, horizontal_alignment="right"):
            for theme, label in (("light", t("Light SVG")), ("dark", t("Dark SVG"))):
                file = f"{spec.name}-{theme}.svg"
                st.download_button(
                    label, partial(drawn, theme), file, "image/svg+xml", f"{theme}:{key}", **exports.LOOKS
                )


def in_brief(spec: ModelSpec, options: Options) -> None:
    """For a narrow column of knobs. The whole diagram is one click away."""
    diagram = diagram_of(spec, options)
    with st.container(gap=None):
        html.figure(as_thumbnail(diagram, t("Diagram of the model")))
        if diagram.reach:
            st.markdown(core(diagram.reach))
    with st.popover(t("Enlarge the diagram"), type="tertiary"), st.container(width=_ENLARGED):
        show(spec, options)


def of_checkpoint(checkpoint: Checkpoint) -> None:
    spec = checkpoint_spec(checkpoint.header.model, checkpoint.name)
    show(spec, spec.stored_options(checkpoint.header.options))
