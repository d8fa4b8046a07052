from textcls_core.runs.launching import SPARE
from textcls_ui.shell import frame

with frame.page("Train"):
    SPARE.prepare()  # so that a run starts at once
    from textcls_ui.train import form

    form.show()
