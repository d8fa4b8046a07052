"""A file in, the same file with labels out."""

from functools import partial
from itertools import islice
from pathlib import Path

import pandas as pd
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.classify_file import THRESHOLD, ClassifiedFile
from textcls_core.data.reading.table import as_text
from textcls_core.evaluation.calibration import above
from textcls_core.evaluation.evaluation import Evaluation
from textcls_ui.charts import plots
from textcls_ui.parts import exports, files, html, pickers, uploads
from textcls_ui.shell import navigation, resources, widgets
from textcls_ui.shell.progress_bar import progress_bar
from textcls_ui.shell.translations import label_namer, m, t, translator

_PREVIEW_ROWS = 200


def show() -> None:
    with st.container(horizontal=True):
        (checkpoint,) = pickers.pick_models(most=1, width=320)
    steps = {
        t("Choose a model"): t("Take one that was trained on texts like yours."),
        t("Upload your texts"): t("Use a spreadsheet with one text in each row. Its other columns are kept."),
        t("Download the answers"): t("Each row gets a label and a confidence. Doubtful rows are marked for review."),
    }
    if not (upload := uploads.read("classify", labelled=False, steps=steps, sample=checkpoint.header.language)):
        return
    key = resources.identity(checkpoint), upload.identity
    if st.session_state.get("classified", [None])[0] != key:
        if not st.button(m("Classify every row with {model}", model=pickers.model_title(checkpoint)), type="primary"):
            return
        with progress_bar() as on_progress:
            model = resources.model(checkpoint)
            st.session_state["classified"] = (
                key,
                ClassifiedFile.of(model.trained_, upload.table, upload.columns, on_progress),
            )
    result: ClassifiedFile = st.session_state["classified"][1]

    html.made_by(checkpoint, upload.table.name)
    threshold = _pick_threshold(checkpoint)
    counts = {
        t("Rows"): len(result.answers),
        t("Need review"): result.to_review(threshold),
        t("Not classified"): result.unanswered,
    }
    if checkpoint.unsure_below:
        counts[t("Unsure")] = result.unsure
    for column, (name, count) in zip(st.columns(len(counts)), counts.items(), strict=True):
        column.metric(name, f"{count:,}")

    named = label_namer(checkpoint.card.corpus)
    answered = len(result.answers) - result.unanswered
    counted = [(named(label), count, count / answered) for label, count in result.counts.most_common()]
    titles = [t("Label"), t("Rows"), t("Model's raw share")]
    exports.table(
        pd.DataFrame(counted, columns=titles), "counts", column_config=plots.percent_columns({titles[2]: titles[2]})
    )
    if st.button(t("These are raw counts. Report corrects them for the model's mistakes"), icon=":material/summarize:"):
        files.held()["report"] = upload.files
        st.session_state["report_at_once"] = True
        files.held().pop("checked", None)
        navigation.go("Report", pickers.choices_of(checkpoint))

    rows = partial(result.rows, threshold, translator())
    with st.container(horizontal=True, vertical_alignment="center"):
        files.download_rows(f"{Path(upload.table.name).stem}-labelled", rows, result.fits_xlsx, type="primary")
        if upload.columns.label is not None and st.button(t("This file has labels: evaluate on it")):
            files.held()["evaluate"] = upload.files
            navigation.go("Evaluate", {"on": ["file"]})
    header, *first = islice(rows(), 1 + _PREVIEW_ROWS)
    shown = [[as_text(cell)[:300] for cell in row] for row in first]
    exports.table(pd.DataFrame(shown, columns=header), "first-rows", alt=t("The first rows"))


def _pick_threshold(checkpoint: Checkpoint) -> float:
    label = t("Flag for review when the confidence is below")
    threshold = widgets.slider(label, "threshold", 0, 100, round(100 * THRESHOLD), format="%d%%") / 100
    if checkpoint.card.test and not checkpoint.header.thresholds:
        share, accuracy = above(Evaluation.stored(checkpoint).answered, threshold)
        if share:
            st.caption(
                t(
                    "On its test texts, {share:.0%} of the model's answers were this sure, and {accuracy:.1%} of "
                    "those were right. Texts of another kind may do worse.",
                    share=share,
                    accuracy=accuracy,
                )
            )
    return threshold
