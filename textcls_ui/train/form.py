"""The settings of a run, and starting it."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.corpus import Corpus
from textcls_core.experiments.cross_validation import is_cross_validated
from textcls_core.experiments.plan import cross_validation
from textcls_core.explain.timeline import sentence_of
from textcls_core.job import Job
from textcls_core.models.base.spec import PRESETS, ModelSpec
from textcls_core.models.registry import MODELS
from textcls_core.runs import classroom, queue
from textcls_ui.parts import diagram, names, pickers, plain_names
from textcls_ui.parts.examples import EXAMPLES
from textcls_ui.shell import choices, frame, notices, resources, visitor, widgets
from textcls_ui.shell.translations import core, inert, m, t
from textcls_ui.train import distillation, options, progress, sweep
from textcls_ui.watching import sentence_box


def show() -> None:
    owner = visitor.owner()
    with frame.title_row():
        modes = {"run": t("One run"), "sweep": t("A sweep"), "folds": t("Cross-validation")}
        mode = "run" if owner else widgets.tabs("mode", modes)
    top = st.container(horizontal=True, vertical_alignment="bottom")
    left, right = st.columns([2, 3], gap="medium")
    with top:
        name = pickers.pick_corpus(width=290)
        spec = _pick_model(name)
        presets = {preset: core(pickers.PRESET_TITLES[preset]) for preset in (classroom.PRESETS if owner else PRESETS)}
        about = "\n\n".join(f"**{title}**: {core(PRESETS[preset])}" for preset, title in presets.items())
        preset = widgets.segments(t("Preset"), "preset", presets, help=about)
    with right, notices.guarded():
        progress.show(name, spec.name)
    with left:
        st.caption(inert(core(spec.summary)))
        action = st.container()
        main = st.container()
        picture = st.container()
        rarer = st.container()
        below = st.container()
        _all_models()
    changes, seed = _pick_options(spec, preset, main, below)
    job = Job(
        model=spec.name, data=name, preset=preset, options=changes, seed=seed, device=resources.device(), owner=owner
    )
    if mode == "run" and not owner:
        with rarer:
            job.teacher, job.unlabelled = distillation.pick(name)
            about = t("Once the scores are taken, it trains again on the validation and test texts too.")
            job.refit = widgets.toggle(t("Then train again on every row"), "refit", help=about)
    # A value that cannot be used leaves its message in place of the button.
    with action, notices.guarded(), plain_names.in_errors():
        job.check()
        classroom.check_job(job)
        with picture:
            diagram.in_brief(spec, job.resolved())
        if corpus := pickers.corpus_if_here(name):
            job.fingerprint = corpus.fingerprint
            job.check_backbone(corpus)
            if mode != "run":
                corpus.need_one_label()
            {"run": _one_run, "sweep": sweep.show, "folds": _cross_validation}[mode](job, corpus, top)
            if mode == "run":
                with picture:  # below the knobs, which must not move while it counts
                    _parameters(job, corpus)


def _pick_model(corpus: str) -> ModelSpec:
    """For a user's own corpus the SVM comes first."""
    first = [] if corpus in CATALOGUE else ["svm"]
    titles = {name: names.model(name) for name in (*first, *MODELS)}
    return MODELS[widgets.select(t("Model"), "train", titles, width=240)]


def _pick_options(
    spec: ModelSpec, preset: str, main: DeltaGenerator, below: DeltaGenerator
) -> tuple[dict[str, Any], int]:
    """The options that differ from the preset's, and the seed. The rarer options are drawn `below`."""
    usual = spec.resolve(preset)
    prefix = options.prefix(spec.name, preset)
    is_visitor = bool(visitor.owner())  # to a classroom server

    def field(name: str) -> Any:
        return options.field(name, spec.offered[name], getattr(usual, name), prefix + name)

    values = {}
    if "backbone" in spec.offered:
        with main:
            values["backbone"] = field("backbone")
    row = main.container(horizontal=True)
    for name in spec.main_options:
        if name not in values and (not is_visitor or name in classroom.OPTIONS):
            with row.container(width=124):
                values[name] = field(name)
    with row.container(width=124):
        about = t("The random start. Another seed shows how much of a difference is luck.")
        seed = widgets.number(names.option("seed"), "seed", 0, help=about)
    if not is_visitor:
        with below.expander(t("Advanced")):
            for group, advanced in spec.advanced_options.items():
                st.markdown(f"**{core(group)}**")
                values |= {name: field(name) for name in advanced}
    for name in sorted(choices.under(prefix).keys() - values.keys()):  # left by Run again
        notices.missing(t("Options"), [name])
        choices.mark_unmet(prefix + name, [])
    return {name: value for name, value in values.items() if value != getattr(usual, name)}, seed


def _one_run(job: Job, corpus: Corpus, top: DeltaGenerator) -> None:
    if job.options.get("transductive"):
        st.warning(t("This model is transductive: its test texts were in its graph, without their labels."))
    examples = EXAMPLES.get(job.data)
    example = " ".join(next(iter(examples.values())).split()) if examples else sentence_of(corpus)
    sentence = sentence_box.show(job.data, example)
    if top.button(t("Start training"), type="primary", icon=":material/play_arrow:"):
        progress.open_run(queue.start_training(job, sentence))
    if is_cross_validated(job, corpus):
        st.caption(t("The corpus is small, so the run also cross-validates, and leads with that score."))


def _parameters(job: Job, corpus: Corpus) -> None:
    key = ("parameters", job.model_copy(update={"seed": 0}).command(), job.fingerprint)
    count = resources.cached(key, lambda on_progress: job.count_parameters(corpus, on_progress))
    model = names.model(job.model)
    if "backbone" in MODELS[job.model].offered:
        said = m("{model} will have {count:,} parameters of its own, beside its encoder's.", model=model, count=count)
    else:
        said = m("{model} will have {count:,} parameters.", model=model, count=count)
    st.caption(said)


def _cross_validation(job: Job, corpus: Corpus, top: DeltaGenerator) -> None:
    if top.button(t("Cross-validate"), type="primary", icon=":material/play_arrow:"):
        progress.open_run(queue.start_experiment(cross_validation(job)))
    st.caption(
        t(
            "One run is tested on {count:,} texts. Cross-validation trains five times, and tests on every text.",
            count=len(corpus.test),
        )
    )


def _all_models() -> None:
    with st.expander(t("All the models, by paper")):
        for paper in dict.fromkeys(spec.family.paper for spec in MODELS.values()):
            lines = [
                f"- **{inert(names.model(spec.name))}** (`{spec.name}`): {inert(core(spec.summary))}"
                for spec in MODELS.values()
                if spec.family.paper == paper
            ]
            st.markdown("\n".join([f"**{core(paper)}**", "", *lines]))
