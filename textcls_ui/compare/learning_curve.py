"""Training some models on more and more of a task's labels."""

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import Corpus
from textcls_core.experiments.plan import ALL, SCORED_TEXTS, SIZES, curve
from textcls_core.job import Job
from textcls_core.models.base.spec import PRESETS
from textcls_core.models.registry import MODELS
from textcls_core.runs import queue
from textcls_core.runs.run import runs
from textcls_core.runs.summary import summaries
from textcls_ui.parts import names, outcomes, pickers
from textcls_ui.shell import choices, notices, resources, visitor, widgets
from textcls_ui.shell.translations import core, t

_MOST_MODELS = 6


def show(models: dict[str, Checkpoint]) -> None:
    st.caption(
        t(
            "Which model, for as little data as you have? Each is trained afresh on random draws of the labelled "
            "texts, and scored on the same test texts, at most {count:,}. The band spans the draws.",
            count=SCORED_TEXTS,
        )
    )
    if not (corpus := pickers.corpus_of(next(iter(models.values())))):
        return
    if visitor.is_teacher():
        with notices.guarded():
            _form(corpus)
    found = {
        number: one
        for number, one in summaries(runs("experiment", owner="")).items()
        if one.plan and one.plan.splits.sizes and one.job.fingerprint == corpus.fingerprint
    }
    if found:
        number = widgets.select(
            t("Run"), f"curve:{corpus.name}", {number: names.run(one) for number, one in found.items()}
        )
        outcomes.show(found[number], watch=False)
    elif not visitor.is_teacher():
        st.info(t("Your teacher has not drawn a learning curve for this task."))


def _form(corpus: Corpus) -> None:
    sizes = {str(size): t("all") if size == ALL else f"{size:,}" for size in SIZES}
    presets = {preset: core(pickers.PRESET_TITLES[preset]) for preset in PRESETS}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {name: names.model(name) for name in MODELS}
        models = widgets.multiselect(t("Models to train"), "curve models", titles, ["svm", "cgga"], _MOST_MODELS)
        chosen = widgets.multiselect(t("Labelled texts"), "curve sizes", sizes, list(sizes))
        preset = widgets.segments(t("Preset"), "curve preset", presets)
        seeds = widgets.slider(t("Draws"), "curve draws", 1, 10, 3, width=160)
    device = resources.device()
    jobs = {
        model: Job(model=model, data=corpus.name, fingerprint=corpus.fingerprint, preset=preset, device=device)
        for model in models
    }
    for job in jobs.values():
        job.check_backbone(corpus)
    if st.button(t("Draw the curve"), type="primary", icon=":material/play_arrow:"):
        run = queue.start_experiment(curve(jobs, map(int, chosen), seeds))
        choices.remember(f"curve:{corpus.name}", str(run.number))
    st.caption(
        t(
            "With few labels, try the frozen encoder. The smallest sizes come first, and you can stop at any time: on "
            "all the labels, a pretrained model may take an hour."
        )
    )
