"""The Report page: the share of each class in a file."""

from functools import partial

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.reports.checked import checked_by
from textcls_core.reports.report import Findings, classify_file, findings
from textcls_core.system.progress import ProgressCallback
from textcls_ui.parts import findings as shown
from textcls_ui.parts import html, pickers, uploads
from textcls_ui.shell import choices, navigation, notices, resources
from textcls_ui.shell.translations import t


def _introduce(checkpoint: Checkpoint) -> None:
    html.steps(
        {
            t("Upload your texts"): t("The model gives each of them a label, and counts the labels."),
            t("Add a checked sample"): t("A person's labels on a random sample correct the model's mistakes."),
            t("Read the report"): t("It estimates the share of each class, and says how sure that figure is."),
        }
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        has_sample = checkpoint.card.corpus in pickers.REVIEWS.values()
        if has_sample and st.button(t("Try a sample file"), icon=":material/science:", type="primary"):
            uploads.hold_sample("report", checkpoint.header.language, labelled=False)
            uploads.hold_sample("checked", checkpoint.header.language, labelled=True, rows=100)
            st.rerun()
        navigation.link("Label", t("No model for your texts yet? Label some of them"))


def show() -> None:
    with st.container(horizontal=True):
        (checkpoint,) = pickers.pick_models(most=1, width=320)
    introduction = st.container()
    result = st.container()
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(t("**The texts**"))
        upload = uploads.read("report", labelled=False)
    with right:
        st.markdown(t("**A random sample of them, labelled by a person.** Without it, you get raw counts."))
        sample = uploads.read("checked", labelled=True, label_set=checkpoint.header.label_set)
    if not upload:
        with introduction:
            _introduce(checkpoint)
        return
    with result:
        _report(checkpoint, upload, sample)


def _report(checkpoint: Checkpoint, upload: uploads.Upload, sample: uploads.Upload | None) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    title = choices.first(f"title:{upload.files.digest}")
    with row:
        by = shown.pick_column(f"by:{upload.files.digest}", upload.table.columns)
        retitle = partial(choices.remember, f"title:{upload.files.digest}")
        shown.title_box(upload.table.name, title, choices.widget_key("title", title, retitle))
    key = ("report", resources.identity(checkpoint), upload.identity, sample and sample.identity, by)
    is_asked = st.session_state.pop("report_at_once", False) or st.session_state.get("reported") == key
    if not is_asked and not st.button(t("Make the report"), type="primary"):
        return

    def made(on_progress: ProgressCallback) -> Findings:
        model = resources.model(checkpoint)
        found = classify_file(model, pickers.model_title(checkpoint), upload.table, upload.columns, by, on_progress)
        checked = checked_by(model, sample.corpus(), found.texts, found.probabilities) if sample else None
        return findings(found, checked, on_progress=on_progress)

    found = resources.cached(key, made)
    st.session_state["reported"] = key
    html.made_by(checkpoint, upload.table.name)
    notices.warn(sample.corpus().notes() if sample else [])
    shown.show(found, title, row, checkpoint.card.corpus)
