"""Choosing a teacher, and texts for it to label."""

from pathlib import Path

import streamlit as st

from textcls_core.checkpoints import listing
from textcls_core.data.splits import text_hash
from textcls_core.data.unlabelled import save_unlabelled, texts_of
from textcls_ui.parts import files, names, pickers, uploads
from textcls_ui.shell import choices, notices, widgets
from textcls_ui.shell.translations import t


def pick(corpus: str) -> tuple[str, str]:
    """The teacher's name and the path of the unlabelled texts. Each is empty if there is none."""
    own_corpus_first = sorted(listing.checkpoints(), key=lambda one: pickers.task_of(one) != corpus)
    titles = {
        one.name: f"{pickers.model_title(one)} · {names.corpus(pickers.task_of(one))}" for one in own_corpus_first
    }
    with st.expander(t("Learn from a teacher model"), expanded=bool(choices.first("teacher"))):
        about = t(
            "A small network can learn the answers of a stronger model, such as BERT, and keep its own speed. The "
            "teacher must have the corpus's labels."
        )
        st.caption(about)
        teacher = widgets.select_or_none(t("Teacher"), "teacher", titles, placeholder=t("None"))
        if not teacher:
            return "", ""
        st.caption(t("The teacher can also label texts that have no label. The model then learns from those too."))
        with notices.guarded():
            return teacher, _unlabelled()
    return "", ""


def _unlabelled() -> str:
    """An upload's texts are saved as they were read, so that the run reads the same ones."""
    if upload := uploads.read("unlabelled", labelled=False):
        folder = files.lasting_folder() / text_hash(repr((upload.files.digest, upload.reading)))
        path = folder / f"{Path(upload.files.names[0]).stem}.parquet"
        if not path.is_file():
            save_unlabelled(path, texts_of(upload.table, upload.columns))
        return str(path)
    return "" if "unlabelled" in files.held() else files.earlier_copy("unlabelled", t("A file of texts"))
