"""What the labelling is for: a report, the spreadsheet with its labels, or a corpus."""

from pathlib import Path

import streamlit as st

from textcls_core.data.library import LONGEST_NAME, Library
from textcls_core.data.writing import fits_xlsx
from textcls_core.labelling.exporting import corpus_rows, for_report, labelled_rows
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.report import findings
from textcls_core.runs import classroom
from textcls_ui.parts import files
from textcls_ui.parts import findings as shown
from textcls_ui.shell import navigation, resources, visitor, widgets
from textcls_ui.shell.translations import t


def report(learner: Learner) -> None:
    pool, labels = learner.pool, learner.pool.labels()
    by = shown.pick_column(f"by:{pool.path.stem}", pool.columns)
    key = ("pool report", learner, labels.version, by)
    shown.show(
        resources.cached(key, lambda progress: findings(*for_report(learner, labels, by, progress)), resources.TABLES)
    )


def export(learner: Learner) -> None:
    pool, labels, stem = learner.pool, learner.pool.labels(), Path(learner.pool.name).stem
    st.markdown(t("**The spreadsheet**, with its own columns. Each label is marked as given or predicted."))
    key = ("pool rows", learner, labels.version)
    rows = resources.cached(key, lambda progress: list(labelled_rows(learner, progress)), resources.TABLES)
    with st.container(horizontal=True):
        files.download_rows(f"{stem}-labelled", lambda: rows, fits_xlsx(rows), type="primary")
    st.markdown(
        t("**A corpus** of the labels that you gave, to train any model on. The check sample is its test split.")
    )
    table = corpus_rows(pool, labels)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        suggested = Library(visitor.owner()).free_name(stem, table)
        name = widgets.text(
            t("Name"), f"name:{pool.path.stem}:{labels.version}", suggested, max_chars=LONGEST_NAME, width=320
        )
        pressed = st.button(t("Save and go to Train"))
    if pressed:
        navigation.go("Train", {"task": [classroom.save_corpus(visitor.owner(), name, table)]})
