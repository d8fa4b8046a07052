from textcls_ui.shell import frame

with frame.page("Train"):
    from textcls_ui.train import form

    form.show()
