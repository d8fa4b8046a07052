from textcls_ui import frame

with frame.page("Studies", "What the four papers claim, and what we measure when we run their experiments again."):
    from textcls_ui.views import studies

    studies.show()
