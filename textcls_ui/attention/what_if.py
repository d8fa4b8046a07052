"""Striking words out, and watching the answer move."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.splits import text_hash
from textcls_core.explain.explanation import Explanation
from textcls_core.explain.flipping import NO_FLIP, find_flip
from textcls_core.explain.instance import Instance
from textcls_ui.attention.settings import pick_grouping
from textcls_ui.parts import html, results, text_box
from textcls_ui.shell import choices, resources, scripts, sharing
from textcls_ui.shell.translations import core, t


def show(checkpoints: Sequence[Checkpoint], text: str, row: DeltaGenerator) -> None:
    st.caption(
        t(
            "Click a word, or a sentence's weight, to strike it out; click again to restore it. With the keyboard: "
            "Tab to the text, the arrow keys to move, Enter to strike."
        )
    )
    with row:
        words = pick_grouping(checkpoints)
    results.side_by_side(checkpoints, lambda checkpoint: _editor(checkpoint, text, words, len(checkpoints) == 1))


def _strike(name: str, indices: Iterable[int]) -> None:
    choices.remember(name, _joined(indices))


def _joined(indices: Iterable[int]) -> str:
    """They are one value, which keeps a link short."""
    return " ".join(map(str, indices))


def _editor(checkpoint: Checkpoint, text: str, words: bool, wide: bool) -> Explanation:
    trained = resources.trained(checkpoint)
    found = results.explained(checkpoint, text, words=words)
    name = f"struck:{text_hash(f'{checkpoint.name} {words} {text}')}"
    left, right = st.columns([2, 1], gap="large") if wide else (st.container(), st.container())
    with right:
        answer_place = st.container()
        with st.container(horizontal=True):
            if st.button(t("Find deletions that flip the label"), key=f"{name}:flip", type="primary"):
                key = ("flip", name, resources.identity(checkpoint))
                flip = resources.cached(key, lambda on_progress: find_flip(Instance(trained, text, words), on_progress))
                if flip:
                    _strike(name, flip.indices)
                else:
                    answer_place.info(core(NO_FLIP))
            if st.button(t("Restore all"), key=f"{name}:restore"):
                choices.forget(name)
    chosen = set(choices.first(name).split())
    struck = [index for index in range(len(found.tokens)) if str(index) in chosen]
    if struck and text_box.is_own(text):  # the choice's name has the text's hash
        sharing.add(name, _joined(struck))
    elif struck:
        choices.mark_shown(name, [_joined(struck)])
    with left:
        markup = html.markup(html.heatmap_of(checkpoint, found, pressable=True), large=wide)
        widget = choices.widget_key(name, struck, partial(_strike, name), read=lambda state: sorted(state["struck"]))
        scripts.mount(
            Path(__file__).with_name("strikes.js"), widget, {"html": markup, "struck": struck}, {"struck": struck}
        )
    with answer_place:
        now = Instance(trained, text, words).without(struck) if struck else found.probabilities
        html.answer(checkpoint, now, found.probabilities)
        st.caption(t("Struck out: {count} of {total}", count=len(struck), total=len(found.tokens)))
    return found
