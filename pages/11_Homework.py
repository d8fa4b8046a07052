from textcls_ui.shell import frame

with frame.page("Homework"):
    from textcls_ui import homework

    homework.show()
