from textcls_ui.shell import frame

with frame.page("Playground"):
    from textcls_ui.playground import board

    board.show()
