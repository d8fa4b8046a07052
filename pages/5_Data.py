from textcls_ui.shell import frame, widgets
from textcls_ui.shell.translations import t

with frame.page("Data"):
    from textcls_ui import data

    with frame.title_row():
        opened = widgets.tabs("data", {"upload": t("Your own file"), "browse": t("All corpora")})
    if opened == "upload":
        data.upload()
    else:
        data.browse()
