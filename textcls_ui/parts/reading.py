"""A language model's answer, with what it read and what it would write next."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from textcls_core.zero_shot_classifier.prompting import Reading
from textcls_ui.parts import html
from textcls_ui.shell.translations import t

_BARS = 5
_LONG = 700  # characters, from which a prompt scrolls
_HEIGHT = 220  # pixels


def show(probabilities: Mapping[Any, float], reading: Reading, next_words: bool = True) -> None:
    ranked = sorted(probabilities.items(), key=lambda pair: -pair[1])
    best, chance = ranked[0]
    left, right = st.columns([1.3, 1], gap="medium") if next_words else (st.container(), None)
    bars = [(label, share, None) for label, share in ranked[:_BARS]]
    left.html(html.part("answer", headline=[(best, f"{chance:.1%}")], unsure=False, bars=bars, note=""))
    if right:
        right.caption(t("Its likeliest next words, of all that it knows"))
        bars = [(piece.strip() or "␣", share, None) for piece, share in reading.next_words]
        right.html(html.part("answer", headline=[], unsure=False, bars=bars, note=""))
    st.caption(t("Exactly what the model read"))
    st.code(reading.read, None, wrap_lines=True, height=_HEIGHT if len(reading.read) > _LONG else "content")
