"""Each study drawn as its paper draws it, with the spread across seeds."""

from collections.abc import Iterable, Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from textcls_core.experiments.studies.catalogue import HOPS, KERNELS, TODAYS_MODELS, WINDOWS, cell
from textcls_ui.charts import matrices, plots
from textcls_ui.charts.palette import INK, VIOLET
from textcls_ui.parts.measures import score_titles
from textcls_ui.parts.names import model as model_name
from textcls_ui.shell.translations import t

Arms = Mapping[str, Mapping[str, Any]]


def _spread(arms: Arms, metric: str, names: Iterable[str] | None = None) -> pd.DataFrame:
    rows = [
        (name, np.mean(seeds), min(seeds), max(seeds)) for name in names or arms if (seeds := arms[name].get(metric))
    ]
    table = pd.DataFrame(rows, columns=["name", "value", "low", "high"])
    return table.assign(name=table["name"].map(model_name))


def _scores(arms: Arms, metric: str, names: Iterable[str] | None = None) -> None:
    plots.show(plots.intervals(_spread(arms, metric, names), score_titles()[metric]), score_titles()[metric])


def _line(arms: Arms, metric: str, names: Iterable[str], xs: Iterable[int], title: str) -> None:
    table = (
        _spread(arms, metric, names)
        .rename(columns={"value": "y"})
        .assign(x=list(xs), line=t("Mean and range across seeds"))
    )
    plots.show(plots.lines(table, title, score_titles()[metric], height=300, whole=True), title)


def _activations(arms: Arms) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        plots.show(plots.bars(_spread(arms, "macro_f1"), t("Macro F1")), t("Macro F1"))
    with right:
        _scores(arms, "macro_f1")


def _by_epoch(arms: Arms) -> None:
    epochs = max(len(arm["curves"][0]) for arm in arms.values())
    rows = []
    for name, arm in arms.items():  # a model with no epochs is a level line
        curves = np.array(arm["curves"]) if arm["curves"][0] else np.tile(np.array(arm["validation"])[:, None], epochs)
        rows += [
            (epoch, seeds.mean(), seeds.min(), seeds.max(), model_name(name))
            for epoch, seeds in enumerate(curves.T, start=1)
        ]
    table = pd.DataFrame(rows, columns=["x", "y", "low", "high", "line"])
    plots.show(
        plots.lines(table, t("Epoch"), t("Validation accuracy"), height=420, whole=True), t("Validation accuracy")
    )
    _scores(arms, "macro_f1")


def _context(arms: Arms) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _scores(arms, "accuracy")
    with right:
        title = t("CPU seconds to within a point of its best")
        plots.show(plots.bars(_spread(arms, "seconds_to_converge"), title, ",.0f"), title)


def _graph(arms: Arms) -> None:
    for column, model in zip(st.columns(2, gap="large"), ("gcn", "gcn-attention"), strict=True):
        grid = np.array([[np.mean(arms[cell(model, k, h)]["macro_precision"]) for h in WINDOWS] for k in HOPS])
        with column:
            st.markdown(f"**{model_name(model)}**")
            plots.show(
                matrices.grid(grid, HOPS, WINDOWS, (t("Hops K"), t("Window H"), t("Macro precision")), ".2%"), model
            )
            across_h, across_k = (
                ", ".join(f"{100 * value:.2f}" for value in grid.std(axis, ddof=1)) for axis in (1, 0)
            )
            st.caption(
                t("Standard deviation of each row: {rows}. Of each column: {columns}.", rows=across_h, columns=across_k)
            )
    left, right = st.columns(2, gap="large")
    final = cell("gcn-attention", 3, 10)
    depths = [hops for hops in (0, *HOPS, 4, 6) if cell("gcn-attention", hops, 10) in arms]
    with left:
        _scores(arms, "macro_precision", ("svm", "knn", "tfidf-lr", cell("gcn", 3, 10), final, f"{final} transductive"))
    with right:
        _line(arms, "macro_precision", [cell("gcn-attention", k, 10) for k in depths], depths, t("Hops K"))


def _against_time(arms: Arms) -> None:
    sizes = {"200": t("200 labels"), "all": t("All labels")}
    for column, (size, title) in zip(st.columns(2, gap="large"), sizes.items(), strict=True):
        names = [f"{model}, {size}" for model in TODAYS_MODELS]
        seconds = [max(0.1, *arms[name]["seconds"]) for name in names]
        table = _spread(arms, "accuracy", names).assign(name=list(map(model_name, TODAYS_MODELS)), seconds=seconds)
        time_axis = alt.X("seconds:Q", title=t("Seconds of training"), scale=alt.Scale(type="log", padding=40))
        base = alt.Chart(table, height=360, title=title).encode(time_axis)
        score = alt.Y("value:Q", title=t("Accuracy"), scale=plots.fitted(table[["low", "high"]]), axis=plots.PERCENT)
        spans = base.mark_rule(color=VIOLET).encode(alt.Y("low:Q", title=t("Accuracy")), alt.Y2("high"))
        dots = base.mark_circle(color=VIOLET, size=110, opacity=1).encode(score)
        with column:
            plots.show(dots + spans + base.mark_text(color=INK, dy=-12).encode(score, text="name"), title)


def draw(result: Mapping[str, Any]) -> None:
    arms = result["arms"]
    match result["study"]:
        case "kernel-size":
            _line(arms, result["claims"][0]["metric"], arms, KERNELS, t("Kernel size"))
        case "parallel" | "multi-head":
            _scores(arms, result["claims"][0]["metric"])
        case "today":
            _against_time(arms)
        case name:
            {"gates": _activations, "part-of-speech": _by_epoch, "context": _context, "graph": _graph}[name](arms)
    st.caption(t("Each mark is the mean over seeds, with a line from the lowest seed to the highest."))
