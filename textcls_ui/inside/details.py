"""The closer looks, by the name that a stage gives as its `detail`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.splits import text_hash
from textcls_core.explain import details
from textcls_core.explain.stages import Trace
from textcls_core.models.families.cahan.stages import sentence_step
from textcls_core.models.families.cgga.stages import gate_parts
from textcls_core.models.families.classic.stages import term_table
from textcls_core.models.families.gcn.stages import neighbourhood, paths
from textcls_core.models.families.wca_dcnn.stages import betas, filter_phrases, word_pairs
from textcls_core.system.devices import running_on
from textcls_ui.charts import matrices, plots, zooming
from textcls_ui.charts.palette import GREY, INK
from textcls_ui.inside import heads
from textcls_ui.parts import exports, html, results
from textcls_ui.shell import widgets
from textcls_ui.shell.translations import core, label_namer, m, t

_ROWS = 24


def _gate(checkpoint: Checkpoint, trace: Trace) -> None:
    if not (parts := gate_parts(trace)):
        return
    if not trace.stages["gate"].is_changed:
        st.caption(
            t(
                "First come the two halves of GTRU. Then come their product, and what the other gates would make of "
                "the same two convolutions."
            )
        )
    first = widgets.slider(t("From token"), "from:gate", 1, max(1, len(trace.words) - _ROWS + 1), 1) - 1
    rows = slice(first, first + _ROWS)
    own = trace.trained.network.options.activation.upper()
    for name, values in parts.items():
        mark = t("(this model)") if name == own else ""
        st.markdown(f"`{name}` {mark}")
        plots.show(matrices.activations(values[rows], trace.words[rows]), name)


def _heatmap(checkpoint: Checkpoint, trace: Trace, method: str | None = None) -> None:
    if not heads.switched_off(checkpoint, trace.trained):  # a heatmap is of the whole model
        html.heatmap(checkpoint, results.explained(checkpoint, trace.text, method), heads=True, gates=False)


def _neighbours(checkpoint: Checkpoint, trace: Trace) -> None:
    if not (words := details.known_words(trace)):
        return
    name = f"neighbours:{text_hash(' '.join(words))}"
    word = widgets.select(t("Nearest neighbours of"), name, {word: word for word in words}, max(words, key=len))
    with running_on(trace.trained.device):
        table = details.word_map(trace, word)
    kinds = {"chosen": t("chosen"), "neighbour": t("neighbour"), "in the text": t("in the text")}
    scale = alt.Scale(domain=[-0.04, 1.04], nice=False)
    base = alt.Chart(table.assign(kind=table["kind"].map(kinds), label_x=1.15), height=520).encode(
        alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-0.04, 1.7], nice=False)), alt.Y("y:Q", axis=None, scale=scale)
    )
    dots = base.mark_circle(size=70, opacity=1).encode(plots.colour("kind", list(kinds.values())))
    leaders = base.mark_rule(color=GREY, opacity=0.35).encode(x2="label_x", y2="label_y")
    labels = base.mark_text(dx=7, align="left", fontSize=14, color=INK).encode(
        x="label_x:Q", y="label_y:Q", text="word:N"
    )
    plots.show(leaders + dots + labels, t("Map of the vectors"))
    near = table[table["kind"] == "neighbour"]
    cosine = {t("Cosine"): st.column_config.NumberColumn(format="%.2f")}
    exports.table(
        pd.DataFrame({t("Word"): near["word"], t("Cosine"): near["cosine"]}), "neighbours", column_config=cosine
    )


def _betas(trace: Trace) -> None:
    with running_on(trace.trained.device):
        st.markdown("β₁ = {:.3f}, β₂ = {:.3f}".format(*betas(trace)))


def _word_channel(checkpoint: Checkpoint, trace: Trace) -> None:
    if getattr(trace.trained.options, "pair_channel", False):
        _betas(trace)
    _neighbours(checkpoint, trace)


def _pairs(checkpoint: Checkpoint, trace: Trace) -> None:
    _betas(trace)
    table = word_pairs(trace)
    names: dict[str, Any] = {
        "word": t("Word"),
        "tag": t("Part of speech"),
        "alpha": st.column_config.NumberColumn("α", format="%.3f"),
        "pair": t("Symbol looked up"),
    }
    exports.table(table.assign(tag=table["tag"].map(core)), "pairs", column_config=names, height=280)


def _phrases(checkpoint: Checkpoint, trace: Trace) -> None:
    table = filter_phrases(trace)
    strength = st.column_config.ProgressColumn(
        t("Response"), format="%.2f", max_value=float(table["response"].max()) if len(table) else 1
    )
    names: dict[str, Any] = {
        "filter": t("Filter"),
        "width": t("Width"),
        "phrase": t("The phrase that it picked"),
        "response": strength,
    }
    exports.table(table, "filters", column_config=names, height=320)


def _sentences(checkpoint: Checkpoint, trace: Trace) -> None:
    number = widgets.slider(t("Step through the sentences"), "sentence", 1, len(trace.last("sentences")), 1)
    step = sentence_step(trace, number - 1)
    st.caption(t("This sentence later gets {weight:.1%} of the sentence attention.", weight=step.weight))
    gates = None if "gate" in trace.network.changes.ideas else (0, 1)  # a user's λ may have any size
    shown = {"weight": (t("Word weight"), ".0%", None), "gate": (t("Gate λ"), ".2f", gates)}
    for field, (title, form, domain) in shown.items():
        if field in step.words:
            table = pd.DataFrame({"name": step.words["word"], "value": step.words[field]})
            plots.show(plots.bars(table, title, form, domain), title)
    if step.contexts is not None:
        heading = t("The context so far. It starts at zero.")
        st.markdown(f"**{heading}**")
        names = [f"c{number}" for number in range(1, len(step.contexts) + 1)]
        plots.show(
            matrices.activations(step.contexts[-_ROWS:], names[-_ROWS:]), t("The context so far. It starts at zero.")
        )


def _graph(checkpoint: Checkpoint, trace: Trace) -> None:
    with running_on(trace.trained.device):
        nodes, edges = neighbourhood(trace)
    kinds = {"text": t("this text"), "word": t("its heaviest words"), "neighbour": t("their strongest neighbours")}
    nodes = nodes.assign(word=nodes["word"].mask(nodes["kind"] == "text", kinds["text"]))
    plots.show(zooming.word_graph(nodes, edges, kinds), t("The text in the graph"))
    st.caption(t("Point at the middle of an edge for its weight."))


def _paths(checkpoint: Checkpoint, trace: Trace) -> None:
    (label, _), (rival, _) = trace.instance.answer.ranked[:2]
    with running_on(trace.trained.device):
        parts = paths(trace, *map(trace.trained.labels.index, (label, rival)))
    name = label_namer(checkpoint.card.corpus)
    values = np.array(list(parts.values())) / trace.trained.temperature
    st.markdown(
        m(
            "Where the answer comes from: {label} leads {rival} by {lead:.2f} in log-odds, the sum of these parts.",
            label=name(label),
            rival=name(rival),
            lead=values.sum(),
        )
    )
    with st.container(horizontal=True):
        for part, value in zip(parts, values, strict=True):
            st.metric(core(part), f"{value:+.2f}", width="content")
    st.caption(
        t(
            "What goes round the graph is a plain bag of words. Attention reads the words' states, so its part can "
            "carry something of the graph too."
        )
    )


def _terms(checkpoint: Checkpoint, trace: Trace) -> None:
    with running_on(trace.trained.device):
        table, weights_KC = term_table(trace)
    table = table.assign(term=table["term"].map(core), weight=weights_KC[:, trace.instance.predicted])
    table["product"] = table["value"] * table["weight"]
    label = label_namer(checkpoint.card.corpus)(trace.instance.answer.label)
    st.markdown(
        m("The products add up to {total:.3f}, the score of {label}.", total=table["product"].sum(), label=label)
    )
    titles = {"value": t("Value x"), "weight": t("Weight w"), "product": t("Product")}
    columns: dict[str, Any] = {"term": t("Term"), "count": t("Count")}
    columns |= {name: st.column_config.NumberColumn(title, format="%.3f") for name, title in titles.items()}
    largest_first = table.sort_values("product", key=abs, ascending=False)[list(columns)]
    exports.table(largest_first, "terms", column_config=columns, height=320)


DETAILS: dict[str, Callable[[Checkpoint, Trace], None]] = {
    "neighbours": _neighbours,
    "contribution": partial(_heatmap, method="contribution"),
    "occlusion": partial(_heatmap, method="occlusion"),
    "gate": _gate,
    "heads": _heatmap,
    "word_channel": _word_channel,
    "pair_channel": _pairs,
    "max": _phrases,
    "word_attention": _sentences,
    "attention": _heatmap,
    "node": _graph,
    "paths": _paths,
    "terms": _terms,
    "self_attention": heads.show,
}
