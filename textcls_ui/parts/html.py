"""What the pages draw as HTML. The markup is in templates/parts.html."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.label_names import NO_LABEL
from textcls_core.explain.explanation import Explanation
from textcls_core.explain.heatmap import Heatmap
from textcls_core.models.answers import UNSURE, labels_reached
from textcls_core.system.templating import render
from textcls_core.text.showing import as_shown
from textcls_ui.parts import names, pickers
from textcls_ui.shell.translations import core, inert, label_namer, t, translator

_BARS = 5
_SHORT = 250  # characters
_LONG = 900  # characters, beyond which a heatmap scrolls in its own box


def part(macro: str, **values: Any) -> str:
    return render("parts.html", macro, "textcls_ui", **values)


def source(corpus: str, model: str = "", more: str = "", model_id: str = "", wording: str = "") -> None:
    """The line beside every result, which names what made it."""
    trained_on = wording or t("{model}, trained on {corpus}", model="{model}", corpus="{corpus}")
    titles = {"corpus_title": names.corpus(corpus), "model_title": model}
    st.html(part("source", corpus=corpus, model=model_id or model, trained_on=trained_on, more=more, **titles))


def made_by(checkpoint: Checkpoint, more: str = "") -> None:
    wording = t("{model}, from the hub", model="{model}") if checkpoint.header.is_from_hub else ""
    source(pickers.task_of(checkpoint), pickers.model_title(checkpoint), more, pickers.short_name(checkpoint), wording)


def steps(titled: Mapping[str, str]) -> None:
    """What to do on a page that has nothing to show yet. Each step has a title and a sentence."""
    st.html(part("steps", steps=titled))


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
    changes = {label: probabilities[label] - before[label] if before else None for label in labels}
    rows = [(name(label), probabilities[label], changes[label]) for label in labels]
    headline = [(name(label), f"{probabilities[label]:.1%}") for label in given] or [(core(NO_LABEL), "")]
    unsure = probabilities[best] < checkpoint.unsure_below
    if unsure:
        headline = [(t("Unsure"), t("leans {label}, {share:.1%}", label=name(best), share=probabilities[best]))]
    st.html(part("answer", headline=headline, unsure=unsure, bars=rows))
    if unsure and bars and not before:
        st.caption(core(UNSURE))


def heatmap_of(checkpoint: Checkpoint, explanation: Explanation, **settings: Any) -> Heatmap:
    return Heatmap(explanation, translate=translator(), label_name=label_namer(checkpoint.card.corpus), **settings)


def markup(heatmap: Heatmap, large: bool = False) -> str:
    """With `large`, a short text is set in type for a projector."""
    length = heatmap.explanation.tokens[-1].end
    size = "scroll" if length > _LONG else "large" if large and length <= _SHORT else "plain"
    return part("sized", heatmap=heatmap, size=size)


def heatmap(
    checkpoint: Checkpoint, explanation: Explanation, heads: bool = False, large: bool = False, **settings: Any
) -> None:
    """With what its colours mean; with `heads`, followed by one for each head."""
    whole = heatmap_of(checkpoint, explanation, **settings)
    for one in whole.with_heads() if heads else [whole]:
        if caption := one.caption():
            st.caption(caption)
        st.html(markup(one, large and one is whole))
    st.caption(inert(core(explanation.meaning)))


def figure(svg: str) -> None:
    """It is for an SVG from our own templates. `st.html` would remove it, and `st.image` cannot follow the theme."""
    st.markdown(f'<div class="tc-figure">{svg}</div>', unsafe_allow_html=True)


def quote(text: str, longest: int = 500) -> None:
    st.html(part("quote", text=as_shown(text), longest=longest))
