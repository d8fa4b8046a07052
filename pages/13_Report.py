from textcls_ui.shell import frame

with frame.page("Report"):
    from textcls_ui import report

    report.show()
