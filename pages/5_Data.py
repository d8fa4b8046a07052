from textcls_ui import frame
from textcls_ui.words import t

with frame.page(
    "Data", "Bring your own labelled texts, or browse the catalogue. Check a corpus before you train on it."
):
    from textcls_ui.views import corpora

    frame.show_tab(
        "data", {"upload": (t("Your own file"), corpora.upload), "browse": (t("All corpora"), corpora.browse)}
    )
