"""The front page: classify a text or a file."""

from textcls_ui.shell import frame, widgets
from textcls_ui.shell.translations import t

with frame.page("Classify"):
    from textcls_ui.classify import answers, file
    from textcls_ui.parts import text_box

    with frame.title_row():
        source = widgets.tabs("input", {"text": t("A text"), "file": t("A file")})
    if source == "text":
        answers.show(*text_box.with_models(most=6))
    else:
        file.show()
