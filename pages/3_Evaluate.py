from textcls_ui.shell import frame

with frame.page("Evaluate"):
    from textcls_ui.evaluate import views

    views.show()
