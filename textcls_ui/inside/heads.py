"""Every head of a transformer as a small picture, and switching heads off. heads.js draws them."""

import base64
import re
from pathlib import Path

import numpy as np
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.heads import Heads
from textcls_core.explain.stages import Trace
from textcls_ui.shell import choices, resources, scripts, widgets
from textcls_ui.shell.translations import t

_POSITIONS = 40  # drawn at once


def _chosen(checkpoint: Checkpoint) -> list[str]:
    """The head that is enlarged, and then those that are switched off."""
    return [head for head in choices.get(f"heads:{checkpoint.name}") if re.fullmatch(r"\d{1,3}\.\d{1,3}", head)] or [
        "0.0"
    ]


def switched_off(checkpoint: Checkpoint) -> tuple[tuple[int, int], ...]:
    return tuple((int(layer), int(head)) for layer, head in (one.split(".") for one in _chosen(checkpoint)[1:]))


def show(checkpoint: Checkpoint, trace: Trace) -> None:
    names = trace.stages["self_attention"].rows
    first = widgets.slider(t("From token"), "from:heads", 1, max(1, len(names) - _POSITIONS + 1), 1) - 1
    part, name = slice(first, first + _POSITIONS), f"heads:{checkpoint.name}"
    chosen, off = _chosen(checkpoint), switched_off(checkpoint)
    key = ("heads", resources.identity(checkpoint), trace.text, off, first)
    heads = resources.cached(key, lambda _: Heads.of(trace.instance, off, part), resources.TRACES)
    st.markdown(
        t(
            "Heads switched off: {count}. The answer's log-odds moved by {change:+.2f}.",
            count=len(off),
            change=heads.change,
        )
    )
    layers, count = heads.weights_LATT.shape[:2]
    data = {
        "html": "",
        "tokens": names[part],
        "layers": layers,
        "heads": count,
        "roots": base64.b64encode(np.round(255 * np.sqrt(heads.weights_LATT)).astype(np.uint8).tobytes()).decode(),
        "chosen": chosen,
        "words": {
            "layer": t("Layer"),
            "head": t("Head"),
            "headOff": t("Switch this head off"),
            "headOn": t("Switch this head on"),
            "layerOff": t("Switch this layer's heads off"),
            "allOn": t("Switch all on"),
        },
    }
    widget = choices.widget_key(
        name, chosen, lambda picked: choices.remember(name, *map(str, picked)), read=lambda state: state["chosen"]
    )
    scripts.mount(Path(__file__).with_name("heads.js"), widget, data, {"chosen": chosen})
    st.caption(
        t(
            "Each picture is one head: a row is a token, and shows where it looks. Click a picture to enlarge "
            "it, and point at a token to follow its attention. One head alone seldom matters, so try a whole layer."
        )
    )
    if len(names) > _POSITIONS:
        st.caption(t("{count} tokens are drawn at a time, so a row may add up to less than 100%.", count=_POSITIONS))
