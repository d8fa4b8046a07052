"""Each model's answer to a typed text."""

import time

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.methods import explain
from textcls_core.system.errors import TextClsError
from textcls_core.text.language import language_of
from textcls_ui.attention.settings import pick_label, pick_method
from textcls_ui.parts import html, names, pickers, results, similar
from textcls_ui.parts.text_box import TextBox
from textcls_ui.shell import choices, navigation, notices, resources
from textcls_ui.shell.progress_bar import working
from textcls_ui.shell.translations import t


def show(checkpoints: list[Checkpoint], text_box: TextBox) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="tools"):
        method = pick_method(checkpoints, others=False)
        with_similar = similar.are_wanted(checkpoints)
        st.space("stretch")
        navigation.link("Attention", t("Test this heatmap"))
        navigation.link("Inside", t("Look inside the network"))
        navigation.link("Evaluate", t("How often is it right?"))

    def draw(text: str) -> None:
        if not results.has_text(text):
            return
        _offer_the_texts_language(checkpoints[0], text)
        for box, checkpoint in zip(results.boxes(len(checkpoints)), checkpoints, strict=True):
            with box, notices.guarded():
                _answer(checkpoint, text, method, wide=len(checkpoints) == 1)
                if with_similar:
                    similar.show(checkpoint, text)

    text_box.show_with(draw)


def _offer_the_texts_language(checkpoint: Checkpoint, text: str) -> None:
    language = language_of(text)
    if language in pickers.REVIEWS and checkpoint.header.language not in (language, "mixed", "other"):
        task = pickers.REVIEWS[language]
        st.button(
            t("Switch to {task}, which reads this language", task=names.corpus(task)),
            on_click=notices.on_press(choices.remember, "task", task),
        )


def _answer(checkpoint: Checkpoint, text: str, method: str | None, wide: bool) -> None:
    """It is drawn at every pause in the typing, so it is one element."""
    try:
        trained = resources.trained(checkpoint)
        label = pick_label(checkpoint, f"label:{checkpoint.name}") if checkpoint.header.thresholds else None
        with working(is_quick=not checkpoint.backbone and method != "occlusion") as on_progress:
            started = time.perf_counter()
            found = explain(trained, text, method, label, False, on_progress)
            milliseconds = 1000 * (time.perf_counter() - started)
    except TextClsError:
        html.made_by(checkpoint)  # so that the message says which model it is about
        raise
    notes = [t("{time:,.0f} ms on {device}", time=milliseconds, device=trained.device.type)]
    if checkpoint.card.teacher:
        notes.append(t("A distilled model has also learned the answers of a larger model, its teacher."))
    results.warn_of(found)
    html.explained_answer(checkpoint, found, notes, wide)
