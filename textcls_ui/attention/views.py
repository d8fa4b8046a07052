"""The page's tabs. Those that mean nothing for the chosen models are left out."""

from functools import partial

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_ui.attention import faithfulness, heatmaps, settings, what_if
from textcls_ui.parts import repetition, results, text_box
from textcls_ui.shell import choices, widgets
from textcls_ui.shell.translations import t


def show() -> None:
    slow = (
        choices.first("view") in ("methods", "faithful") or choices.first("method", settings.OWN) not in settings.QUICK
    )
    checkpoints, box = text_box.with_models(most=2, slow=slow)
    if choices.first("view", "heatmap") == "heatmap" and not slow:
        box.show_with(partial(_show_tabs, checkpoints))
    else:
        _show_tabs(checkpoints, box.show())


def _show_tabs(checkpoints: list[Checkpoint], text: str) -> None:
    views = {
        "heatmap": (t("Heatmap"), heatmaps.show),
        "methods": (t("All methods"), heatmaps.show_methods),
        "faithful": (t("Is it faithful?"), faithfulness.show),
        "what-if": (t("What if?"), what_if.show),
    }
    if any(spec.can("sentences") for spec in settings.specs_of(checkpoints)):
        views["sentences"] = t("Key sentences"), heatmaps.show_key_sentences
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")  # a tab's controls join the tabs
    with row:
        opened = widgets.tabs(
            "view", {view: title for view, (title, _) in views.items()} | {"repeats": t("HAN and CAHAN")}
        )
    if not results.has_text(text):
        return
    if opened == "repeats":
        repetition.show(text)
    else:
        _, draw = views[opened]
        draw(checkpoints, text, row)
