"""The front page: classify a text or a file."""

from textcls_ui import frame
from textcls_ui.words import t

with frame.page("Classify", "Paste a Chinese or English text, and see what a model decides and why."):
    from textcls_ui import pickers
    from textcls_ui.views import answers, file_labelling

    checkpoints = pickers.pick_models(most=6)
    if frame.tabs("input", {"text": t("A text"), "file": t("A file")}) == "text":
        answers.show(checkpoints, pickers.text_box(checkpoints[0], t("Classify")))
    else:
        file_labelling.show(checkpoints[0])
