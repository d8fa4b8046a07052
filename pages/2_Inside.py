from textcls_ui.shell import frame

with frame.page("Inside"):
    from textcls_ui.inside import board
    from textcls_ui.parts import papers, results, text_box

    def draw(text: str) -> None:
        if results.has_text(text):
            board.show(subject, text)

    (checkpoint,), box = text_box.with_models(most=1)
    subject = board.Subject(checkpoint)
    box.show_with(draw)
    papers.lead_on(checkpoint)
