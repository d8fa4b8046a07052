"""A model's scores, overall and by class, and how far its confidence can be believed."""

import altair as alt
import pandas as pd
import streamlit as st

from textcls_core.evaluation.calibration import calibration_error, coverage, reliability
from textcls_core.evaluation.intervals import score_intervals
from textcls_ui.charts import plots
from textcls_ui.charts.palette import GREY, PINK, VIOLET
from textcls_ui.evaluate.source import Evaluated
from textcls_ui.parts import exports
from textcls_ui.parts.measures import score_titles
from textcls_ui.shell import notices, resources, widgets
from textcls_ui.shell.translations import core, t


def headline(evaluated: Evaluated) -> None:
    scores = evaluated.evaluation.scores
    intervals = resources.cached(("intervals", evaluated.identity), lambda _: score_intervals(scores))
    values = scores.summary()
    notices.warn(evaluated.evaluation.notes())
    columns = st.columns(5)
    about = t("Below it is a 95% interval: where the score could lie on other texts of the same kind.")
    titles = score_titles()
    if evaluated.evaluation.multi_label:
        del titles["accuracy"]
        titles = {"micro_f1": t("Micro F1")} | dict(reversed(titles.items()))
    for column, (key, name) in zip(columns, titles.items(), strict=False):
        span = "{:.1%} – {:.1%}".format(*intervals[key])
        column.metric(name, f"{values[key]:.1%}", span, "off", delta_arrow="off", help=about)
    columns[4].metric(t("Texts"), f"{values['texts']:,}")
    if left_out := evaluated.evaluation.left_out:
        st.caption(core(left_out))


def by_class(evaluated: Evaluated) -> None:
    summary = evaluated.evaluation.scores.summary()
    macro = {name: summary[f"macro_{name}"] for name in ("precision", "recall", "f1")}
    last = pd.DataFrame([{"label": t("(macro average)"), **macro, "texts": summary["texts"]}])
    names = plots.percent_columns({"precision": t("Precision"), "recall": t("Recall"), "f1": "F1"})
    names |= {"missed": t("Missed"), "false_alarms": t("False alarms")}
    table = evaluated.evaluation.by_class()
    table = pd.concat([table.assign(label=table["label"].map(evaluated.label_name)), last])
    height = "content" if len(table) < 30 else "auto"
    exports.table(
        table, "classes", scores=True, height=height, column_config=names | {"label": t("Label"), "texts": t("Texts")}
    )
    st.caption(
        t(
            "Precision: of the texts given this label, the share that really have it. Recall: of the texts that have "
            "it, the share that the model found. F1 is their harmonic mean."
        )
    )


def calibration(evaluated: Evaluated) -> None:
    rows = evaluated.evaluation.answered
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(
            t(
                "On average, the model's confidence is **{gap:.1f} points** away from its accuracy.",
                gap=100 * calibration_error(rows),
            )
        )
        table = reliability(rows)
        lowest = float(table[["confidence", "accuracy"]].min(axis=None)) // 0.1 * 0.1
        scale = alt.Scale(domain=[lowest, 1])
        x = alt.X("confidence:Q", title=t("Confidence"), scale=scale, axis=plots.PERCENT)
        y = alt.Y("accuracy:Q", title=t("Accuracy"), scale=scale, axis=plots.PERCENT)
        ideal = pd.DataFrame({"confidence": [lowest, 1], "accuracy": [lowest, 1]})
        tips = [
            alt.Tooltip("confidence", title=t("Confidence"), format=".1%"),
            alt.Tooltip("accuracy", title=t("Accuracy"), format=".1%"),
            alt.Tooltip("texts", title=t("Texts")),
        ]
        chart = alt.Chart(ideal, height=320).mark_line(color=GREY, strokeDash=[4, 4]).encode(x, y)
        chart += alt.Chart(table).mark_line(color=VIOLET).encode(x, y)
        chart += (
            alt.Chart(table)
            .mark_circle(color=VIOLET, opacity=0.9)
            .encode(x, y, alt.Size("texts", legend=None), tooltip=tips)
        )
        plots.show(chart, t("Reliability diagram"))
        caption = t("A point below the dashed line is overconfidence. A larger point stands for more texts.")
        if evaluated.checkpoint.card.train_texts:
            caption = t(
                "A point below the dashed line is overconfidence. A larger point stands for more texts. The "
                "temperature, fitted on validation, is {temperature:.2f}.",
                temperature=evaluated.checkpoint.header.temperature,
            )
        st.caption(caption)
    with right:
        answer = st.container()
        table = coverage(rows)
        curve = pd.DataFrame({"x": table.index, "y": table["accuracy"], "line": t("Accuracy of the rest")})
        chart_place = st.container()
        checked = widgets.slider(t("Least sure texts checked by hand"), "checked", 0, 90, 10, format="%d%%")
        row = table.iloc[checked]
        answer.markdown(
            t(
                "Check the least sure {checked}% by hand, and the rest are **{accuracy:.1%}** right. That is a "
                "threshold of {threshold:.0%}.",
                checked=checked,
                accuracy=row["accuracy"],
                threshold=row["threshold"],
            )
        )
        mark = alt.Chart(curve.iloc[[checked]]).mark_circle(color=PINK, size=140, opacity=1).encode(x="x:Q", y="y:Q")
        with chart_place:
            plots.show(
                plots.lines(curve, t("Checked by hand (%)"), t("Accuracy"), height=320) + mark,
                t("Accuracy against coverage"),
            )
