"""What the labelling is for: a report, the spreadsheet with its labels, or a corpus."""

from functools import partial
from pathlib import Path

import streamlit as st

from textcls_core.data.library import LONGEST_NAME, Library
from textcls_core.data.writing import fits_xlsx
from textcls_core.labelling.exporting import corpus_rows, for_report, labelled_rows
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.pool_themes import kept_by_class
from textcls_core.reports.report import Findings, findings
from textcls_core.runs import classroom
from textcls_core.system.progress import ProgressCallback
from textcls_ui.parts import files
from textcls_ui.parts import findings as shown
from textcls_ui.shell import choices, navigation, notices, resources, visitor, widgets
from textcls_ui.shell.translations import t


def report(learner: Learner) -> None:
    pool = learner.pool
    labels = learner.pool.labels()

    def retitle(title: str) -> None:
        notices.attempt(partial(pool.change, title=title))

    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        by = shown.pick_column(f"by:{pool.path.stem}", pool.columns)
        title = labels.settings.title
        shown.title_box(pool.name, title, choices.widget_key(f"title:{pool.path.stem}", title, retitle))
    themes = kept_by_class(pool, labels)
    key = ("pool report", learner, labels.version, by, repr(themes))

    def made(progress: ProgressCallback) -> Findings:
        return findings(*for_report(learner, labels, by, progress), themes, progress)

    shown.show(resources.cached(key, made, resources.TABLES), title, row)


def export(learner: Learner) -> None:
    pool = learner.pool
    labels = learner.pool.labels()
    stem = Path(learner.pool.name).stem
    st.markdown(t("**The spreadsheet**, with its own columns. Each label is marked as given or predicted."))
    key = ("pool rows", learner, labels.version)
    rows = resources.cached(key, lambda progress: list(labelled_rows(learner, progress)), resources.TABLES)
    with st.container(horizontal=True):
        files.download_rows(f"{stem}-labelled", lambda: rows, fits_xlsx(rows), type="primary")
    st.markdown(t("**A corpus** of the labels that you gave, to train any model on."))
    table = corpus_rows(pool, labels)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        suggested = Library(visitor.owner()).free_name(stem, table)
        name = widgets.text(
            t("Name"), f"name:{pool.path.stem}:{labels.version}", suggested, max_chars=LONGEST_NAME, width=320
        )
        pressed = st.button(t("Save and go to Train"))
    if pressed:
        navigation.go("Train", {"task": [classroom.save_corpus(visitor.owner(), name, table)]})
