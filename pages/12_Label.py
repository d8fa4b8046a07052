from textcls_ui.shell import frame

with frame.page("Label"):
    from textcls_ui.label import pools

    pools.show()
