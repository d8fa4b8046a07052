import streamlit as st

from textcls_ui import frame

with frame.page("Train", "Change a model and train it again. The run goes on if you leave or refresh the page."):
    from textcls_ui.views import live_run, training

    settings, progress = st.columns([2, 3], gap="large")
    with progress, frame.guarded():
        live_run.show()
    with settings:
        training.form()
