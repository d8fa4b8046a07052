from textcls_ui.shell import frame

with frame.page("Attention"):
    from textcls_ui.attention import views

    views.show()
