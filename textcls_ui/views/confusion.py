"""The confusion matrix, whose cells open their texts."""

import numpy as np
import streamlit as st

from textcls_ui import charts
from textcls_ui.views import common
from textcls_ui.views.scored import Scored
from textcls_ui.words import t


def show(scored: Scored) -> None:
    evaluation, session = scored.evaluation, st.session_state
    labels, counts, confused = evaluation.labels, evaluation.scores.confusion, evaluation.most_confused()
    key = f"cell:{hash(scored.identity)}"
    if f"{key}:true" not in session:  # it opens on the commonest mistake
        session[f"{key}:true"], session[f"{key}:predicted"] = confused.iloc[0, :2] if len(confused) else labels[:1] * 2

    def open_cell(true: str, predicted: str) -> None:
        session[f"{key}:true"], session[f"{key}:predicted"] = true, predicted

    def clicked() -> None:
        if cell := charts.picked(session[f"{key}:chart"], "cell"):
            open_cell(labels[cell[0]["i"]], labels[cell[0]["j"]])

    def row_picked() -> None:
        if rows := session[f"{key}:pairs"]["selection"]["rows"]:
            open_cell(*confused.iloc[rows[0], :2])

    matrix, beside = (st.container(), st.container()) if len(labels) > charts.FEW else st.columns(2, gap="large")
    pairs, cell = beside.columns(2, gap="large") if len(labels) > charts.FEW else (matrix, beside)
    with matrix:
        shares = st.toggle(t("Show shares of each true label"))
        values = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) if shares else counts
        titles = (t("True label"), t("Predicted label"), t("Share") if shares else t("Texts"))
        chart = charts.grid(values, labels, labels, titles, ".0%" if shares else ",d")
        charts.show(chart, t("Confusion matrix"), key=f"{key}:chart", on_select=clicked)
        st.caption(t("Click a cell to read its texts."))
    if len(labels) > 2 and len(confused):
        pairs.markdown(f"**{t('The most confused pairs')}**")
        names = {
            "label": t("True label"),
            "predicted": t("Predicted label"),
            "texts": t("Texts"),
        } | charts.percent_columns({"share": t("Share")})
        pairs.dataframe(
            confused,
            hide_index=True,
            column_config=names,
            key=f"{key}:pairs",
            on_select=row_picked,
            selection_mode="single-row",
        )
    with cell:
        left, right = st.columns(2)
        true = left.selectbox(t("True label"), labels, key=f"{key}:true")
        predicted = right.selectbox(t("Predicted label"), labels, key=f"{key}:predicted")
        st.caption(
            t(
                "Texts in this cell: {count:,}. The surest come first.",
                count=counts[labels.index(true), labels.index(predicted)],
            )
        )
        if (rows := scored.with_texts()) is not None:
            rows = rows[(rows["label"] == true) & (rows["predicted"] == predicted)]
            common.texts(rows.sort_values("confidence", ascending=False), [scored.checkpoint], "cell")
