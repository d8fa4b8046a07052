"""Every head of a transformer as a small picture, and switching heads off. heads.js draws them."""

import base64
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.details import Heads
from textcls_core.explain.stages import Trace
from textcls_core.models.answers import classify
from textcls_core.models.trained import TrainedModel
from textcls_ui.shell import choices, notices, resources, scripts, widgets
from textcls_ui.shell.translations import inert, label_namer, t

_POSITIONS = 40  # drawn at once

Off = tuple[tuple[int, int], ...]  # each a layer and a head, counted from 0


def _choice(checkpoint: Checkpoint) -> str:
    """Its one value lists the heads that are switched off, so that all of them fit in a link."""
    return f"heads:{checkpoint.name}"


def ids(off: Off) -> list[str]:
    return [f"{layer}.{head}" for layer, head in off]


def switched_off(checkpoint: Checkpoint, trained: TrainedModel) -> Off:
    """A link may name any heads. Those that the model does not have are left out."""
    layers, count = trained.network.attention_heads
    named = set(" ".join(choices.get(_choice(checkpoint))).split())
    off = tuple((layer, head) for layer in range(layers) for head in range(count) if f"{layer}.{head}" in named)
    choices.mark_shown(_choice(checkpoint), [" ".join(ids(off))] if off else [])
    return off


def switch_off(checkpoint: Checkpoint, heads: Iterable[object]) -> None:
    """All the others are switched on."""
    choices.remember(_choice(checkpoint), " ".join(map(str, heads)))


def sentence(off: Off) -> str:
    layers = [
        t(
            "layer {layer}, head {heads}",
            layer=layer + 1,
            heads=t(", ").join(str(h + 1) for one, h in off if one == layer),
        )
        for layer in dict.fromkeys(layer for layer, _ in off)
    ]
    return t("Switched off: {heads}.", heads=t("; ").join(layers))


def say_which_are_off(checkpoint: Checkpoint, trained: TrainedModel, text: str) -> None:
    if not (off := switched_off(checkpoint, trained)):
        return
    key = ("whole answer", resources.identity(checkpoint), text)
    answer = resources.cached(key, lambda _: classify(trained, [text])[0], resources.TRACES)
    whole = t(
        "With all heads on, the answer is “{label}”, {probability:.1%}.",
        label=label_namer(checkpoint.card.corpus)(answer.label),
        probability=answer.probabilities[answer.label],
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(inert(f"{sentence(off)} {whole}"), icon=":material/power_off:")
        st.button(t("Switch all on"), on_click=notices.on_press(switch_off, checkpoint, []))


def show(checkpoint: Checkpoint, trace: Trace) -> None:
    names = trace.stages["self_attention"].rows
    first = widgets.slider(t("From token"), "from:heads", 1, max(1, len(names) - _POSITIONS + 1), 1) - 1
    part = slice(first, first + _POSITIONS)
    off = switched_off(checkpoint, trace.trained)
    opened = trace.stages.get(choices.first("stage"))
    layer = opened.layer or 0 if opened else 0
    enlarged = f"head:{checkpoint.name}:{layer}"  # each layer's stage opens on one of its own heads
    chosen = [choices.first(enlarged, f"{layer}.0"), *ids(off)]

    def store(picked: list[object]) -> None:
        choices.remember(enlarged, str(picked[0]))
        switch_off(checkpoint, picked[1:])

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
    widget = choices.widget_key(_choice(checkpoint), chosen, store, read=lambda state: state["chosen"])
    scripts.mount(Path(__file__).with_name("heads.js"), widget, data, {"chosen": chosen})
    st.caption(
        t(
            "Each picture is one head: a row is a token, and shows where it looks. Click a picture to enlarge "
            "it, and point at a token to follow its attention. One head alone seldom matters, so try a whole layer."
        )
    )
    if len(names) > _POSITIONS:
        st.caption(t("{count} tokens are drawn at a time, so a row may add up to less than 100%.", count=_POSITIONS))
