"""The front page: classify a text or a file."""

from textcls_ui.shell import frame, visitor, widgets
from textcls_ui.shell.translations import t

with frame.page("Classify"):
    from textcls_ui.classify import answers, file, hub, own_classes

    views = {"text": answers.show, "file": file.show, "classes": own_classes.show, "hub": hub.show}
    titles = {"text": t("A text"), "file": t("A file"), "classes": t("Own classes")}
    if visitor.in_demo():
        del titles["file"]
    if visitor.is_teacher():
        titles["hub"] = t("Hub model")
    with frame.title_row():
        opened = widgets.tabs("input", titles)
    views[opened]()
