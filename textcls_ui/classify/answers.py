"""Each model's answer to a pasted text."""

import time

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.methods import explain
from textcls_core.text.language import language_of
from textcls_ui.attention.settings import pick_label, pick_method
from textcls_ui.parts import html, names, pickers, results, similar
from textcls_ui.shell import choices, navigation, notices, resources
from textcls_ui.shell.progress_bar import progress_bar
from textcls_ui.shell.translations import t


def show(checkpoints: list[Checkpoint], text: str) -> None:
    if not results.has_text(text):
        return
    language = language_of(text)
    if language in pickers.REVIEWS and checkpoints[0].header.language not in (language, "mixed", "other"):
        task = pickers.REVIEWS[language]
        st.button(
            t("Switch to {task}, which reads this language", task=names.corpus(task)),
            on_click=notices.on_press(choices.remember, "task", task),
        )
    method = pick_method(checkpoints, others=False)
    results.side_by_side(checkpoints, text, lambda one: _answer(one, text, method, wide=len(checkpoints) == 1))
    with st.container(horizontal=True):
        navigation.link("Attention", t("Test this heatmap"))
        navigation.link("Inside", t("Look inside the network"))
        navigation.link("Evaluate", t("How often is it right?"))


def _answer(checkpoint: Checkpoint, text: str, method: str | None, wide: bool) -> None:
    trained = resources.trained(checkpoint)
    label = pick_label(checkpoint, f"label:{checkpoint.name}") if checkpoint.header.thresholds else None
    with st.spinner(t("Working…")), progress_bar() as on_progress:
        started = time.perf_counter()
        found = explain(trained, text, method, label, False, on_progress)
        milliseconds = 1000 * (time.perf_counter() - started)
    left, right = st.columns([1, 2.4], gap="large") if wide else (st.container(), st.container())
    with left:
        html.answer(checkpoint, found.probabilities)
        st.caption(t("{time:,.0f} ms on {device}", time=milliseconds, device=trained.device.type))
        if checkpoint.card.teacher:
            st.caption(t("A distilled model has also learned the answers of a larger model, its teacher."))
    with right:
        html.heatmap(checkpoint, found, large=wide, gates=False)
    similar.show(checkpoint, text)
