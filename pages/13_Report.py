from textcls_ui.shell import frame

with frame.page("Report"):
    from textcls_ui.report import from_file

    from_file.show()
