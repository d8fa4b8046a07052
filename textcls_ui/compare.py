"""The Compare page: a table of a task's models, the difference between two, their behaviour, and a learning curve."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.corpus import Corpus, is_available
from textcls_core.evaluation.comparison import Comparison, leaderboard
from textcls_core.evaluation.evaluation import Evaluation, with_texts
from textcls_core.experiments.plan import ALL, SCORED_TEXTS, SIZES, curve
from textcls_core.experiments.settings import of_checkpoints
from textcls_core.job import Job
from textcls_core.models.base.spec import PRESETS
from textcls_core.models.registry import MODELS
from textcls_core.runs import queue
from textcls_core.runs.run import runs
from textcls_core.runs.summary import summaries
from textcls_ui.charts import matrices, plots
from textcls_ui.parts import behaviour, differences, exports, html, live_run, names, outcomes, pickers, results
from textcls_ui.parts.measures import test_title
from textcls_ui.shell import choices, notices, resources, visitor, widgets
from textcls_ui.shell.translations import core, inert, label_namer, m, t

_MOST_MODELS = 6


def show_table(models: dict[str, Checkpoint]) -> None:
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


def _usual_rival(models: dict[str, Checkpoint], first: str) -> str:
    """The SVM, or else the next model."""
    others = [name for name in models if name != first] or [first]
    return next((name for name in others if models[name].header.model == "svm"), others[0])


def _compared(models: dict[str, Checkpoint]) -> list[str]:
    """The models that `show` compares, for the page's other tabs."""
    first = choices.first("model") if choices.first("model") in models else next(iter(models))
    second = choices.first("against") if choices.first("against") in models else _usual_rival(models, first)
    return list(dict.fromkeys([first, second]))


def show_pair(models: dict[str, Checkpoint]) -> None:
    if len(models) < 2:
        st.info(t("This task has one model. Train another to compare it with."))
        return
    titles = pickers.model_titles(models)
    left, right = st.columns(2, gap="large")
    with left:
        first = widgets.select(t("First model"), "model", titles, label_visibility="collapsed")
        html.made_by(models[first])
    with right:
        baseline = _usual_rival(models, first)
        second = widgets.select(t("Second model"), "against", titles, baseline, label_visibility="collapsed")
        html.made_by(models[second])
    if first == second:
        st.info(t("Choose two different models."))
        return
    both = [models[first], models[second]]
    settings = of_checkpoints({titles[name]: models[name] for name in (first, second)})
    first, second = map(pickers.model_title, both)
    key = ("compare", *map(resources.identity, both))
    result = resources.cached(key, lambda _: Comparison(*map(Evaluation.stored, both)), resources.TABLES)
    (st.info if result.outcome() == "neither" else st.success)(inert(core(result.verdict(first, second))))
    st.caption(
        m(
            "Both were scored on the same {count:,} test texts. On {wins:,} texts only {first} was right, "
            "and on {losses:,} only {second}. The test is McNemar's.",
            count=len(result.rows),
            first=first,
            second=second,
            wins=result.only_right[0],
            losses=result.only_right[1],
        )
    )
    differences.show(pickers.task_of(both[0]), settings)
    labels = list(map(label_namer(both[0].card.corpus), result.labels))
    left, right = (st.container(), st.container()) if matrices.is_wide(labels) else st.columns(2, gap="large")
    with left:
        heading = t("Confusion matrix of {first}, less that of {second}", first=first, second=second)
        st.markdown(f"**{inert(heading)}**")
        axes = (t("True label"), t("Predicted label"), t("Texts"))
        plots.show(matrices.grid(result.confusion_difference(), labels, labels, axes, "+,d", signed=True), heading)
    with right:
        _disagreements(result, both, key)


def _disagreements(result: Comparison, both: list[Checkpoint], key: Hashable) -> None:
    name = label_namer(both[0].card.corpus)
    first, second = map(pickers.model_title, both)

    def answers(row: Any) -> None:
        said = {t("True label"): row.label, first: row.predicted, second: row.predicted_second}
        st.caption(inert(" · ".join(f"{who}: {name(label)}" for who, label in said.items())))

    rows = result.disagreements()
    heading = t("They disagree on {count:,} texts", count=len(rows))
    st.markdown(f"**{heading}**")
    if len(rows) and (corpus := pickers.corpus_of(both[0])):
        quoted = resources.cached((key, "texts"), lambda _: with_texts(rows, corpus.test["text"]), resources.TABLES)
        results.texts(quoted, both, "disagreements", answers)


def show_behaviour(models: dict[str, Checkpoint]) -> None:
    """The user may add others. That choice lasts until another pair is compared."""
    compared = _compared(models)
    if choices.get("checked pair") not in ([], compared):
        choices.forget("checked")
    choices.remember("checked pair", *compared)
    for name in ("model", "against"):  # so that the link and a reload keep the pair
        choices.mark_shown(name, [one for one in choices.get(name)[:1] if one in models])
    chosen = widgets.multiselect(t("Models"), "checked", pickers.model_titles(models), compared, _MOST_MODELS)
    behaviour.show([models[name] for name in chosen])


def show_learning_curve(models: dict[str, Checkpoint]) -> None:
    st.caption(
        t(
            "Which model, for as little data as you have? Each is trained afresh on random draws of the labelled "
            "texts, and scored on the same test texts, at most {count:,}. The band spans the draws.",
            count=SCORED_TEXTS,
        )
    )
    if not (corpus := pickers.corpus_of(next(iter(models.values())))):
        return
    if visitor.is_local():
        with notices.guarded():
            _curve_form(corpus)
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
    elif not visitor.is_local():
        st.info(t("Your teacher has not drawn a learning curve for this task."))


def _curve_form(corpus: Corpus) -> None:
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
