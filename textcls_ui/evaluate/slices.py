"""Accuracy on slices of the texts: by length, by unknown words and by a phrase."""

import pandas as pd
import streamlit as st

from textcls_core.evaluation import mistakes
from textcls_ui.charts import plots
from textcls_ui.evaluate.source import Evaluated
from textcls_ui.parts import results
from textcls_ui.shell import resources, widgets
from textcls_ui.shell.translations import t


def _draw_slices(table: pd.DataFrame, title: str) -> None:
    st.markdown(f"**{title}**")
    names = [f"{name} ({count:,})" for name, count in zip(table["slice"], table["texts"], strict=True)]
    plots.show(plots.intervals(table.assign(name=names, value=table["accuracy"]), t("Accuracy")), title)


def show(evaluated: Evaluated) -> None:
    if (rows := evaluated.with_texts()) is None:
        return
    left, right = st.columns(2, gap="large")
    with left:
        if evaluated.evaluation.seen_left_out:
            names = {"all": t("all together"), "seen": t("seen in training"), "new": t("new")}
            table = mistakes.by_seen(evaluated.evaluation.rows).replace({"slice": names})
            _draw_slices(table, t("By whether the model saw the text"))
        _draw_slices(mistakes.by_length(rows), t("By length in characters"))
        trained = resources.model(evaluated.checkpoint).trained_
        unknown = resources.cached(
            ("unknown", evaluated.identity), lambda on_progress: mistakes.by_unknown_words(rows, trained, on_progress)
        )
        _draw_slices(unknown, t("By share of unknown words"))
        st.caption(t("Lines are 95% intervals. The number of texts is in brackets."))
    with right:
        hint = "but" if evaluated.checkpoint.header.language == "en" else "但是"
        if phrase := widgets.text(t("Search for a phrase"), "phrase", hint, max_chars=200):
            found = resources.cached(
                ("phrase", evaluated.identity, phrase), lambda _: mistakes.containing(rows, phrase)
            )
            table = mistakes.by_phrase(rows, found).replace(
                {"slice": {"with": t("with it"), "without": t("without it")}}
            )
            _draw_slices(table, t("By the phrase"))
            results.texts(
                rows[found].sort_values(["right", "confidence"], ascending=[True, False]),
                [evaluated.checkpoint],
                "phrase",
            )
