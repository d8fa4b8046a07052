from textcls_ui.shell import frame

with frame.page("Inside"):
    from textcls_ui.inside import board
    from textcls_ui.parts import papers, results, text_box

    (checkpoint,), text = text_box.with_models(most=1)
    if results.has_text(text):
        board.show(checkpoint, text)
    papers.lead_on(checkpoint)
