import streamlit as st

from textcls_ui import frame

with frame.page("Compare", "All the models of one task, and whether the difference between two is real."):
    from textcls_ui import pickers
    from textcls_ui.views import comparison

    with st.columns(2)[0]:
        models = pickers.pick_task(keep=lambda checkpoint: checkpoint.card.test)
    comparison.table(models)
    comparison.pair(models)
