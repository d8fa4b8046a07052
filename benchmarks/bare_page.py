"""The least that Streamlit can do for a typed answer: a text box and its heatmap. It is the baseline of `key_cost`."""

import streamlit as st
import torch

from textcls_core import TextClassifier, load
from textcls_core.explain.heatmap import Heatmap
from textcls_core.system.starting import collect_garbage_seldom


@st.cache_resource
def model(name: str) -> TextClassifier:
    torch.set_num_threads(1)  # both as in the app
    collect_garbage_seldom()
    return load(name, "cpu")


if text := st.text_area("Text"):
    explanation = model(f"{st.query_params['task']}/{st.query_params['model']}").explain(text)
    st.html(Heatmap(explanation, gates=False).html())
