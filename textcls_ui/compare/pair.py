"""Any two models of a task, tested against each other."""

from collections.abc import Hashable
from typing import Any

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.evaluation.comparison import Comparison
from textcls_core.evaluation.evaluation import Evaluation, with_texts
from textcls_core.experiments.settings import of_checkpoints
from textcls_ui.charts import matrices, plots
from textcls_ui.parts import differences, html, pickers, results
from textcls_ui.shell import choices, resources, widgets
from textcls_ui.shell.translations import core, inert, label_namer, m, t


def _usual_rival(models: dict[str, Checkpoint], first: str) -> str:
    """The SVM, or else the next model."""
    others = [name for name in models if name != first] or [first]
    return next((name for name in others if models[name].header.model == "svm"), others[0])


def compared(models: dict[str, Checkpoint]) -> list[str]:
    """The models that `show` compares, for the page's other tabs."""
    first = choices.first("model") if choices.first("model") in models else next(iter(models))
    second = choices.first("against") if choices.first("against") in models else _usual_rival(models, first)
    return list(dict.fromkeys([first, second]))


def show(models: dict[str, Checkpoint]) -> None:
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
