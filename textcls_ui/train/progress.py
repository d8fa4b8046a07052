"""The run that the page shows beside its form."""

import streamlit as st

from textcls_core.checkpoints import listing
from textcls_core.runs.run import Run, runs
from textcls_core.runs.summary import RunSummary, summaries
from textcls_ui.charts import plots
from textcls_ui.parts import html, names, outcomes
from textcls_ui.shell import choices, visitor, widgets
from textcls_ui.shell.translations import t


def open_run(run: Run) -> None:
    choices.remember("run", str(run.number))
    choices.forget("runs")  # so that the Runs page opens on it too
    st.rerun()


def _title(summary: RunSummary) -> str:
    kind = "" if summary.manifest.kind == "train" else outcomes.kind_titles()[summary.manifest.kind]
    parts = [names.run(summary), names.corpus(summary.job.data), kind, names.settings(summary.changes)]
    return " · ".join(filter(None, parts))


def show(corpus: str, model: str) -> None:
    found = summaries(runs("train", "sweep", "cross-validation", owner=visitor.owner()))
    if not found:
        widgets.chosen(t("Run"), "run", {}, [])
        return _example(corpus, model)
    titles = {number: _title(summary) for number, summary in found.items()}
    number = widgets.select(t("Run"), "run", titles, label_visibility="collapsed")
    choices.pin("run", number)
    outcomes.show(found[number], curves=True)


def _example(corpus: str, model: str) -> None:
    """Until the first run: the shipped model that is nearest to the form's."""
    st.info(t("Press Start training, and your own curves will grow here. A quick run takes about a minute or less."))
    with_curves = [one for one in listing.shipped() if one.header.history and one.card.validation]
    if not with_curves:
        return
    example = max(with_curves, key=lambda one: (one.card.corpus == corpus, one.header.model == model, not one.backbone))
    html.made_by(example, t("a finished example"))
    outcomes.validation_scores(example)
    plots.curves(example.header.history)
