"""The run that the page shows beside its form."""

import streamlit as st

from textcls_core.checkpoints import listing
from textcls_core.runs.run import Run, runs
from textcls_core.runs.summary import RunSummary, summaries
from textcls_ui.parts import html, names, outcomes
from textcls_ui.shell import choices, visitor, widgets
from textcls_ui.shell.translations import core, t
from textcls_ui.watching import view


def open_run(run: Run) -> None:
    choices.remember("run", str(run.number))
    choices.forget("runs")  # so that the Runs page opens on it too
    st.rerun()


def _title(summary: RunSummary) -> str:
    kind = core(summary.plan.title) if summary.plan else ""
    parts = [names.run(summary), names.corpus(summary.job.data), kind, names.settings(summary.changes)]
    return " · ".join(filter(None, parts))


def _belongs_here(summary: RunSummary) -> bool:
    """Studies and learning curves are shown on the pages that start them."""
    if summary.plan:
        return not (summary.plan.study or summary.plan.splits.sizes)
    return not summary.manifest.imported


def show(corpus: str, model: str) -> None:
    found = {number: one for number, one in summaries(runs(owner=visitor.owner())).items() if _belongs_here(one)}
    if not found:
        widgets.chosen(t("Run"), "run", {}, [])
        return _example(corpus, model)
    titles = {number: _title(summary) for number, summary in found.items()}
    number = widgets.select(t("Run"), "run", titles, label_visibility="collapsed")
    choices.pin("run", number)
    with st.container(key="shown-run"):  # style.css puts it first on a phone
        outcomes.show(found[number], watch=True)


def _example(corpus: str, model: str) -> None:
    """Until the first run: the shipped model that is nearest to the form's."""
    st.info(t("Press Start training, and watch your own model learn here. A quick run takes about a minute or less."))
    with_curves = [one for one in listing.shipped() if one.header.history and one.card.validation]
    if not with_curves:
        return
    example = max(with_curves, key=lambda one: (one.card.corpus == corpus, one.header.model == model, not one.backbone))
    html.made_by(example, t("a finished example"))
    outcomes.validation_scores(example)
    view.of_checkpoint(example)
