from textcls_ui.shell import frame, notices

with frame.page("Runs"):
    from textcls_ui import runs

    with notices.guarded():
        runs.show()
    runs.import_model()
