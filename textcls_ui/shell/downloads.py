"""Offering a backbone that is not on this machine. Nothing is asked of the hub before a press."""

import streamlit as st

from textcls_core.models.backbones.backbone import Backbone
from textcls_core.models.backbones.download import KNOWN_BYTES, download_bytes, fetch
from textcls_core.models.backbones.hub_classifier import HubClassifier
from textcls_core.models.backbones.language_model import LanguageModel
from textcls_ui.shell import visitor
from textcls_ui.shell.progress_bar import progress_bar
from textcls_ui.shell.translations import m, t


def offer(backbone: Backbone, key: str) -> None:
    name, sizes = backbone.name, st.session_state.setdefault("backbone_bytes", dict(KNOWN_BYTES))
    if isinstance(backbone, HubClassifier):
        st.info(m("The classifier {name} is not on this machine yet.", name=name))
    elif isinstance(backbone, LanguageModel):
        st.info(m("The language model {name} is not on this machine yet.", name=name))
    else:
        st.info(m("This model needs the pretrained encoder {name}, which is not on this machine.", name=name))
    if visitor.in_demo():
        st.caption(t("This demo downloads nothing."))
    elif not visitor.is_teacher():
        st.caption(m("Your teacher can fetch it with: textcls download {name}", name=backbone.PREFIX + name))
    elif backbone not in sizes:
        if st.button(t("Ask the hub for its size"), key):
            sizes[backbone] = download_bytes(backbone)
            st.rerun()
    else:
        label = m("Download {name} ({megabytes:,.0f} MB)", name=name, megabytes=sizes[backbone] / 1e6)
        if st.button(label, key, type="primary", icon=":material/download:"):
            with progress_bar() as on_progress:
                fetch(backbone, on_progress)
            st.rerun()
        st.caption(t("It comes from Hugging Face, or the mirror in HF_ENDPOINT, and is kept for every later use."))
