"""Classifying into classes that the user types, with no training."""

import re
from pathlib import Path

import streamlit as st

from textcls_core import TextClsError, zero_shot
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.models.backbones.backbone import DEFAULTS
from textcls_core.system.messages import Message
from textcls_ui.classify import language_model
from textcls_ui.parts import html, results, text_box
from textcls_ui.shell import demo, navigation, resources, sharing, widgets
from textcls_ui.shell.translations import language, t

_MOST_CHARACTERS = 3000
_EXAMPLES_OF = {"en": "20newsgroups", "zh": "thucnews-titles"}


def _classes(typed: str) -> dict[str, str]:
    if len(typed) > _MOST_CHARACTERS:
        raise TextClsError(Message("Your classes can have {limit:,} characters in all.", limit=_MOST_CHARACTERS))
    lines = [[*re.split("[:：]", line, maxsplit=1), ""] for line in typed.splitlines() if line.strip()]
    classes = {name.strip(): description for name, description, *_ in lines}
    if len(classes) < len(lines):
        raise TextClsError(Message("Two classes have the same name or description. Give each its own."))
    return classes


def show() -> None:
    ways = {"encoder": t("Nearest in meaning"), "prompt": t("Ask a language model")}
    with st.container(horizontal=True, vertical_alignment="center"):
        asks = widgets.segments(t("How to classify"), "way", ways, label_visibility="collapsed") == "prompt"
        saved = language_model.pick_model() if asks else None
    spoken = "en" if asks else language()  # the language models that we suggest read only English
    left, right = st.columns([1.6, 1])
    with left:
        text = text_box.box(_EXAMPLES_OF[spoken], spoken, slow=True)
    with right, st.container(key="own-classes"):  # typing.js finds it by this key
        start = t("sport\nscience: space, medicine and research\ncomputers\nmoney: business and finance")
        start = language_model.CLASSES_AT_FIRST if asks else start
        title = t("Your classes, one on each line. A description can follow a colon.")
        typed = widgets.text(title, "own-classes", start, st.text_area, height="content")
    sharing.add("own-classes", typed)
    demo.check_text(typed)
    if saved:
        language_model.show(saved, _classes(typed), text)
    else:
        _by_encoder(typed, text)


def _by_encoder(typed: str, text: str) -> None:
    classes = _classes(typed)
    DEFAULTS["mixed"].folder()  # if it is not here, the page offers to download it
    device = resources.device()
    key = ("zero-shot", typed, device)
    model = resources.cached(
        key, lambda on_progress: zero_shot(classes, device=device, report=on_progress), resources.TRACES
    )
    if not results.has_text(text):
        return
    found = resources.cached((key, text), lambda on_progress: model.explain(text, "occlusion", report=on_progress))
    checkpoint = Checkpoint("", Path(), model.header_, model.card_)
    with st.container(border=True):
        results.warn_of(found)
        left, right = st.columns([1, 2.4], gap="large")
        with left:
            html.answer(checkpoint, found.probabilities)
        with right:
            html.heatmap(checkpoint, found, large=True)
    st.caption(
        t(
            "Nothing was trained. A pretrained encoder picks the class whose description is nearest in meaning. In our "
            "tests it was right for about four in ten among ten topics, and for three in four among two."
        )
    )
    navigation.link("Label", t("Label some texts to do better"))
