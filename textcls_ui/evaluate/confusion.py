"""A model's errors, which open their texts: the confusion matrix or, for a multi-label model, one label's errors."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from textcls_core.evaluation.evaluation import errors_of
from textcls_ui.charts import matrices, plots
from textcls_ui.evaluate import scores
from textcls_ui.evaluate.source import Evaluated
from textcls_ui.parts import exports, results
from textcls_ui.shell import choices, widgets
from textcls_ui.shell.translations import t

Cell = tuple[str, str]  # a true and a predicted label


def show(evaluated: Evaluated) -> None:
    evaluation = evaluated.evaluation
    titles = evaluated.label_titles
    labels = evaluation.labels
    confused = evaluation.most_confused()
    wide = matrices.is_wide(list(titles.values()))
    matrix, cell = st.columns([2, 1] if wide else 2, gap="large")

    commonest = confused.iloc[0, :2].tolist() if len(confused) else labels[:1] * 2
    left, right = cell.columns(2)
    with left:
        true = widgets.select(t("True label"), f"true:{evaluated.name}", titles, commonest[0])
    with right:
        predicted = widgets.select(t("Predicted label"), f"predicted:{evaluated.name}", titles, commonest[1])
    opened = labels.index(true), labels.index(predicted)
    with matrix:
        _matrix(evaluated, opened)
    if len(labels) > 2 and len(confused):
        with matrix:
            _pairs(evaluated, confused)
    with cell:
        st.caption(
            t("Texts in this cell: {count:,}. The surest come first.", count=evaluation.scores.confusion[opened])
        )
        if (rows := evaluated.with_texts()) is not None:
            rows = rows[(rows["label"] == true) & (rows["predicted"] == predicted)]
            results.texts(rows.sort_values("confidence", ascending=False), [evaluated.checkpoint], "cell")


def _opening_key(name: str, evaluated: Evaluated, read: Callable[[Any], Cell | None]) -> str:
    """For a chart or table whose clicks open a cell. It keeps no selection, so any cell can be clicked at any time."""

    def open_cell(cell: Cell) -> None:
        choices.remember(f"true:{evaluated.name}", cell[0])
        choices.remember(f"predicted:{evaluated.name}", cell[1])

    return choices.widget_key(name, None, open_cell, evaluated.name, read)


def _matrix(evaluated: Evaluated, opened: tuple[int, int]) -> None:
    labels = evaluated.evaluation.labels
    counts = evaluated.evaluation.scores.confusion

    def clicked(event: Any) -> Cell | None:
        cells = plots.picked(event, "cell")
        return (labels[cells[0]["i"]], labels[cells[0]["j"]]) if cells else None

    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        shares = widgets.toggle(t("Show shares of each true label"), "shares")
        st.caption(t("Click a cell to read its texts."))
    values = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) if shares else counts
    axes = (t("True label"), t("Predicted label"), t("Share") if shares else t("Texts"))
    names = list(evaluated.label_titles.values())
    chart = matrices.grid(values, names, names, axes, ".0%" if shares else ",d", marked=opened)
    with place:
        plots.show(chart, t("Confusion matrix"), key=_opening_key("matrix", evaluated, clicked), on_select="rerun")


def _pairs(evaluated: Evaluated, confused: pd.DataFrame) -> None:
    def clicked(event: Any) -> Cell | None:
        rows = plots.picked(event, "rows")
        return (confused["label"].iloc[rows[0]], confused["predicted"].iloc[rows[0]]) if rows else None

    heading = t("The most confused pairs")
    st.markdown(f"**{heading}**")
    names = {"label": t("True label"), "predicted": t("Predicted label"), "texts": t("Texts")}
    exports.table(
        confused.assign(**{column: confused[column].map(evaluated.label_titles) for column in ("label", "predicted")}),
        "mistakes",
        column_config=names | plots.percent_columns({"share": t("Share")}),
        key=_opening_key("pairs", evaluated, clicked),
        on_select="rerun",
        selection_mode="single-row",
    )


def errors_by_label(evaluated: Evaluated) -> None:
    scores.by_class(evaluated)
    if (rows := evaluated.with_texts()) is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = widgets.select(
            t("The errors of the label"), f"errors:{evaluated.name}", evaluated.label_titles, width=260
        )
        missed = widgets.tabs("errors", {"missed": t("Missed"), "false": t("False alarms")}) == "missed"
    rows = errors_of(rows, label, missed)
    st.caption(t("Texts selected: {count:,}", count=len(rows)))
    known = label in evaluated.evaluation.known_labels
    results.texts(rows, [evaluated.checkpoint], f"{label}:{missed}", label=label if known else None)
