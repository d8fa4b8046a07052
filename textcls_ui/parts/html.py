"""What the pages draw as HTML. The markup is in templates/parts.html."""

from collections.abc import Mapping, Sequence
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


def _source(corpus: str, model: str, more: str, model_id: str, wording: str) -> str:
    trained_on = wording or t("{model}, trained on {corpus}", model="{model}", corpus="{corpus}")
    titles = {"corpus_title": names.corpus(corpus), "model_title": model}
    return part("source", corpus=corpus, model=model_id or model, trained_on=trained_on, more=more, **titles)


def source(corpus: str, model: str = "", more: str = "", model_id: str = "", wording: str = "") -> None:
    """The line beside every result, which names what made it."""
    st.html(_source(corpus, model, more, model_id, wording))


def _made_by(checkpoint: Checkpoint, more: str = "") -> str:
    wording = t("{model}, from the hub", model="{model}") if checkpoint.header.is_from_hub else ""
    task = pickers.task_of(checkpoint)
    name = pickers.short_name(checkpoint)
    return _source(task, pickers.model_title(checkpoint), more, name, wording)


def made_by(checkpoint: Checkpoint, more: str = "") -> None:
    st.html(_made_by(checkpoint, more))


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
    st.html(_answer(checkpoint, probabilities, before, bars))


def _answer(
    checkpoint: Checkpoint, probabilities: Mapping[Any, float], before: Mapping[Any, float] | None, bars: bool
) -> str:
    name = label_namer(checkpoint.card.corpus)
    best = max(probabilities, key=probabilities.__getitem__)
    thresholds = checkpoint.header.thresholds
    order = before or probabilities
    given = labels_reached(probabilities, thresholds) if thresholds else [best]
    labels = dict.fromkeys([*sorted(order, key=lambda label: -order[label])[:_BARS], *given] if bars else [])
    changes = {label: probabilities[label] - before[label] if before else None for label in labels}
    rows = [(name(label), probabilities[label], changes[label]) for label in labels]
    headline = [(name(label), f"{probabilities[label]:.1%}") for label in given] or [(core(NO_LABEL), "")]
    unsure = probabilities[best] < checkpoint.unsure_below
    if unsure:
        headline = [(t("Unsure"), t("leans {label}, {share:.1%}", label=name(best), share=probabilities[best]))]
    note = core(UNSURE) if unsure and bars and not before else ""
    return part("answer", headline=headline, unsure=unsure, bars=rows, note=note)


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


def explained_answer(checkpoint: Checkpoint, explanation: Explanation, notes: Sequence[str], wide: bool) -> None:
    """The answer and its heatmap stand under the model's name, side by side if `wide`."""
    drawn = heatmap_of(checkpoint, explanation, gates=False)
    st.html(
        part(
            "explained_answer",
            source=_made_by(checkpoint),
            notes=" · ".join(notes),
            answer=_answer(checkpoint, explanation.probabilities, None, True),
            caption=drawn.caption(),
            heatmap=markup(drawn, large=wide),
            meaning=core(explanation.meaning),
            wide=wide,
        )
    )


def figure(svg: str) -> None:
    """It is for an SVG from our own templates. `st.html` would remove it, and `st.image` cannot follow the theme."""
    st.markdown(f'<div class="tc-figure">{svg}</div>', unsafe_allow_html=True)


def quote(text: str, longest: int = 500) -> None:
    st.html(part("quote", text=as_shown(text), longest=longest))
