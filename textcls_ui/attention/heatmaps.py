"""The heatmap, by any method, and what can be read from it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.splits import text_hash
from textcls_core.explain.drawing import as_svg
from textcls_core.explain.explanation import UNSIGNED, Explanation
from textcls_core.explain.heatmap import page
from textcls_core.explain.methods import methods_for
from textcls_core.models.answers import classify
from textcls_ui.attention.settings import pick_grouping, pick_label, pick_method, specs_of
from textcls_ui.parts import files, html, pickers, results, similar
from textcls_ui.parts.measures import method_title
from textcls_ui.shell import resources, widgets
from textcls_ui.shell.translations import label_namer, m, t, translator


def _exports(checkpoint: Checkpoint, text: str, found: Sequence[Explanation], within: bool = False) -> None:
    model = f"{pickers.model_title(checkpoint)} ({checkpoint.name})"
    settings: dict[str, Any] = {"within_sentences": within, "label_name": label_namer(checkpoint.card.corpus)}
    contents = {"HTML": partial(page, found, model, translator(), **settings)}
    if len(found) == 1:
        contents["SVG"] = partial(as_svg, found[0], model, translator(), **settings)
    method = found[0].method if len(found) == 1 else "methods"
    stem = f"{pickers.task_of(checkpoint)}-{pickers.short_name(checkpoint)}-{method}-{text_hash(text)[:6]}"
    with st.container(horizontal=True):
        for kind, content in contents.items():
            name = f"{stem}.{kind.lower()}"
            files.download(kind, content, name, key=f"export:{name}", type="tertiary")


def show(checkpoints: Sequence[Checkpoint], text: str, row: DeltaGenerator) -> None:
    with row:
        method = pick_method(checkpoints)
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        specs = specs_of(checkpoints)
        signed = method is not None or any(spec.evidence not in UNSIGNED for spec in specs)
        label = pick_label(checkpoints[0]) if signed else None
        words = pick_grouping(checkpoints)
        by_sentence = method is None and any(spec.can("sentences") for spec in specs)
        within = by_sentence and widgets.toggle(t("Shade words within their own sentence"), "within")

    def draw(checkpoint: Checkpoint) -> Explanation:
        found = results.explained(checkpoint, text, method, label, words)
        shaded_within = within and found.tokens[0].in_sentence is not None
        html.answer(checkpoint, found.probabilities, bars=False)
        html.heatmap(checkpoint, found, heads=True, large=len(checkpoints) == 1, within_sentences=shaded_within)
        _exports(checkpoint, text, [found], shaded_within)
        if similar.are_wanted([checkpoint]):
            similar.show(checkpoint, text)
        return found

    with place:
        results.side_by_side(checkpoints, draw)


def show_methods(checkpoints: Sequence[Checkpoint], text: str, row: DeltaGenerator) -> None:
    with row:
        label = pick_label(checkpoints[0])
        words = pick_grouping(checkpoints)

    def draw(checkpoint: Checkpoint) -> Explanation:
        trained = resources.trained(checkpoint)
        methods = methods_for(trained.spec, bool(trained.thresholds))
        found = []
        html.answer(checkpoint, results.explained(checkpoint, text).probabilities, bars=False)
        across = 2 if len(checkpoints) == 1 else 1
        places = [place for _ in range(0, len(methods), across) for place in st.columns(across, gap="large")]
        for place, method in zip(places, methods, strict=False):
            with place:
                st.markdown(f"**{method_title(method)}**")
                found.append(results.explained(checkpoint, text, method, label, words))
                html.heatmap(checkpoint, found[-1])
        _exports(checkpoint, text, found)
        return found[0]

    results.side_by_side(checkpoints, draw)


def show_key_sentences(checkpoints: Sequence[Checkpoint], text: str, row: DeltaGenerator) -> None:
    with row:
        count = widgets.slider(t("Sentences to keep"), "sentences", 1, 20, 2, width=320)

    def draw(checkpoint: Checkpoint) -> Explanation:
        found = results.explained(checkpoint, text)
        name = label_namer(checkpoint.card.corpus)
        if not found.sentences:
            st.info(t("This model does not read sentence by sentence. Choose HAN or CAHAN."))
            return found
        chosen = found.key_sentences(count)
        for sentence in chosen:
            html.quote(f"{sentence.score:.0%}  {sentence.text}")
        alone = classify(resources.trained(checkpoint), [" ".join(sentence.text for sentence in chosen)])[0]
        st.caption(
            m(
                "From the whole text the model says {whole} ({sure:.0%}); from this extract alone, {label} "
                "({confidence:.0%}).",
                whole=name(found.label),
                sure=found.probabilities[found.label],
                label=name(alone.label),
                confidence=alone.confidence,
            )
        )
        return found

    results.side_by_side(checkpoints, draw)
