"""What the pages draw as HTML. Every piece of a user's text goes through `escape`."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.label_names import NO_LABEL
from textcls_core.explain.explanation import Explanation
from textcls_core.explain.heatmap import Heatmap, escape
from textcls_core.models.answers import UNSURE, labels_reached
from textcls_ui.parts import pickers
from textcls_ui.shell.translations import core, inert, label_namer, t, translator

_BARS = 5
_LONG = 900  # characters, beyond which a heatmap scrolls in its own box


def source(corpus: str, model: str = "", more: str = "") -> None:
    """The line above every result, which names what made it."""
    named = f'<b class="tc-corpus">{escape(corpus)}</b>'
    if model:
        named = t("{model}, trained on {corpus}", model=f'<b class="tc-model">{escape(model)}</b>', corpus=named)
    st.html(f'<div class="tc-source">{named}{" · " * bool(more)}{escape(more)}</div>')


def made_by(checkpoint: Checkpoint, more: str = "") -> None:
    taught = t("with a teacher") if checkpoint.card.teacher else ""
    source(pickers.task_of(checkpoint), pickers.model_title(checkpoint), " · ".join(filter(None, [taught, more])))


def answer(
    checkpoint: Checkpoint,
    probabilities: Mapping[Any, float],
    before: Mapping[Any, float] | None = None,
    bars: bool = True,
) -> None:
    """The label and the likeliest bars. With `before`, in its order and with each bar's change."""
    name = label_namer(checkpoint.card.corpus)
    best = max(probabilities, key=probabilities.__getitem__)
    thresholds, order = checkpoint.header.thresholds, before or probabilities
    given = labels_reached(probabilities, thresholds) if thresholds else [best]
    labels = dict.fromkeys([*sorted(order, key=lambda label: -order[label])[:_BARS], *given] if bars else [])
    rows = ""
    for label in labels:
        change = f" ({100 * (probabilities[label] - before[label]):+.1f})" if before else ""
        bar = f'<div class="tc-bar"><div style="width:{probabilities[label]:.1%}"></div></div>'
        rows += f"<span>{escape(name(label))}</span>{bar}<span>{probabilities[label]:.1%}{change}</span>"
    said = ", ".join(f"{escape(name(label))} <small>{probabilities[label]:.1%}</small>" for label in given)
    headline = f'<div class="tc-answer">{said or core(NO_LABEL)}</div>'
    unsure = probabilities[best] < checkpoint.unsure_below
    if unsure:
        word, lean = t("Unsure"), t("leans {label}, {share:.1%}", label=name(best), share=probabilities[best])
        headline = f'<div class="tc-answer tc-unsure">{word} <small>{escape(lean)}</small></div>'
    st.html(f'{headline}<div class="tc-bars">{rows}</div>')
    if unsure and bars and not before:
        st.caption(core(UNSURE))


def heatmap_of(checkpoint: Checkpoint, explanation: Explanation, **settings: Any) -> Heatmap:
    return Heatmap(explanation, translate=translator(), label_name=label_namer(checkpoint.card.corpus), **settings)


def markup(heatmap: Heatmap) -> str:
    is_long = heatmap.explanation.tokens[-1].end > _LONG
    return f'<div class="tc-scroll">{heatmap.html()}</div>' if is_long else heatmap.html()


def heatmap(checkpoint: Checkpoint, explanation: Explanation, heads: bool = False, **settings: Any) -> None:
    """With what its colours mean; with `heads`, followed by one for each head."""
    whole = heatmap_of(checkpoint, explanation, **settings)
    for one in whole.with_heads() if heads else [whole]:
        if caption := one.caption():
            st.caption(caption)
        st.html(markup(one))
    st.caption(inert(core(explanation.meaning)))


def quote(text: str, longest: int = 500) -> None:
    st.html(f'<div class="tc-quote">{escape(text[:longest].strip())}{"…" * (len(text) > longest)}</div>')
