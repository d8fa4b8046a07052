"""A task's models in one table."""

import pandas as pd
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.corpus import is_available
from textcls_core.evaluation.comparison import leaderboard
from textcls_core.experiments.settings import of_checkpoints
from textcls_core.job import Job
from textcls_core.runs import queue
from textcls_core.runs.run import runs
from textcls_core.runs.summary import summaries
from textcls_ui.charts import plots
from textcls_ui.parts import differences, exports, html, live_run, pickers
from textcls_ui.parts.measures import test_title
from textcls_ui.shell import notices, resources, visitor
from textcls_ui.shell.translations import t


def show(models: dict[str, Checkpoint]) -> None:
    checkpoints = list(models.values())
    task = pickers.task_of(checkpoints[0])
    html.source(task, more=t("every model, scored on its test split"))
    titles = {one.name: pickers.model_title(one) for one in checkpoints}
    rows = pd.DataFrame(leaderboard(checkpoints))
    rows = rows.assign(
        name=rows["name"].map(titles),
        parameters=rows["total_parameters"].astype("Int64"),
        bytes=rows["total_bytes"].astype(float) / 1e6,
        interval=["{:.1%} – {:.1%}".format(*ends) for ends in rows["interval"]],
    )
    number = st.column_config.NumberColumn
    columns = {
        "name": t("Model"),
        **plots.percent_columns({"accuracy": test_title(checkpoints[0])}),
        "interval": t("95% interval"),
        **plots.percent_columns({"macro_f1": t("Macro F1")}),
        "texts": number(t("Texts scored"), format="localized"),
        "parameters": number(t("Parameters"), format="localized"),
        "bytes": number(t("Size"), format="%.1f MB"),
        "training_seconds": number(t("Training time"), format="%.0f s"),
        "texts_per_second": number(t("Texts a second"), format="%.0f"),
    }
    compared = differences.in_words(task, of_checkpoints({titles[one.name]: one for one in checkpoints}))
    exports.table(rows[list(columns)], "models", scores=True, compared=compared, column_config=columns)
    notes = [
        t("A test text that a model saw in training is not scored. Times were measured where each model was trained.")
    ]
    if any(one.backbone for one in checkpoints):
        notes.append(t("Parameters and size include the pretrained encoder."))
    st.caption(" ".join(notes))
    if not (visitor.in_demo() or any(one.header.model == "svm" for one in checkpoints)):
        with notices.guarded():
            _offer_svm(task)


def _offer_svm(corpus: str) -> None:
    owner = visitor.owner()
    if not is_available(corpus, owner) and (corpus not in CATALOGUE or owner):
        return
    job = Job(model="svm", data=corpus, preset="quick" if owner else "full", device=resources.device(), owner=owner)
    stored = job.model_dump(mode="json")
    tries = [
        one
        for one in summaries(runs("model", owner=owner)).values()
        if one.manifest.job == stored and not one.checkpoint
    ]
    if tries:
        live_run.follow(tries[0].run)
    elif st.button(t("Train the SVM baseline"), type="primary"):
        queue.start_training(job)
        st.rerun()
