"""The front page: classify a text or a file."""

from importlib import import_module

import streamlit as st

from textcls_ui.shell import frame, visitor, widgets
from textcls_ui.shell.translations import t

with frame.page("Classify", with_pytorch=False):
    titles = {"text": t("A text"), "file": t("A file"), "classes": t("Own classes")}
    if visitor.in_demo():
        del titles["file"]
    if visitor.is_local():
        titles["hub"] = t("Hub model")
    with frame.title_row():
        opened = widgets.tabs("input", titles)

    # Each view is imported only when it is shown, and the text box can be used while PyTorch loads.
    if opened == "text":
        from textcls_ui.parts import text_box

        checkpoints, box = text_box.with_models(most=6)
        if not frame.has_pytorch():
            box.show_with(lambda text: None)
            frame.load_pytorch()
            st.rerun()
        frame.load_pytorch()
        from textcls_ui.classify import answers
        from textcls_ui.parts import papers

        answers.show(checkpoints, box)
        papers.cards(checkpoints[0].header.language)
    else:
        frame.load_pytorch()
        module = {"file": "file", "classes": "own_classes", "hub": "hub"}[opened]
        import_module(f"textcls_ui.classify.{module}").show()
