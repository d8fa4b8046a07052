from textcls_ui.shell import frame, widgets
from textcls_ui.shell.translations import t

with frame.page("Data"):
    from textcls_ui.data import corpora

    with frame.title_row():
        opened = widgets.tabs("data", {"upload": t("Your own file"), "browse": t("All corpora")})
    (corpora.upload if opened == "upload" else corpora.browse)()
