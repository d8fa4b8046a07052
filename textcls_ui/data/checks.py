"""What to know about a corpus before training on it."""

from collections.abc import Callable, Hashable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from textcls_core.data.checks import Checks
from textcls_core.data.corpus import Corpus
from textcls_core.models.registry import MODELS
from textcls_core.text.showing import as_shown
from textcls_ui.charts import plots
from textcls_ui.charts.palette import PINK, VIOLET
from textcls_ui.data import rows
from textcls_ui.parts import exports, names, pickers, relabelling
from textcls_ui.shell import notices, resources, widgets
from textcls_ui.shell.translations import core, label_namer, t

_SHOWN_CLASSES, _SHOWN_ROWS = 40, 200


def summary(corpus: Corpus, identity: Hashable) -> Checks:
    """Its counts and its warnings."""

    def checked(_: object) -> tuple[Checks, list[str]]:
        checks = Checks(corpus)
        return checks, checks.advice()

    checks, advice = resources.cached(("checks", identity), checked, resources.CORPORA)
    counts = {
        t("Texts"): len(corpus.rows),
        t("Classes"): len(checks.balance),
        t("Skipped rows"): sum(map(len, corpus.skipped.values())),
    }
    counts |= {
        t("Repeated rows"): checks.repeated_rows,
        t("Conflicting labels"): len(checks.conflicts),
        t("In two splits"): len(checks.shared),
    }
    for column, (name, count) in zip(st.columns(len(counts)), counts.items(), strict=True):
        column.metric(name, f"{count:,}")
    notices.warn([*corpus.notes(), *advice])
    return checks


def offer_merge(corpus: Corpus) -> dict[str, str]:
    """It returns the merge that is chosen, if any."""
    if len(corpus.labels) <= 2 or corpus.multi_label:
        return {}
    with st.expander(t("Merge two classes")):
        name_of = label_namer(corpus.name)
        merges = relabelling.pick_merge(corpus, {label: name_of(label) for label in corpus.labels})
        with notices.guarded():
            relabelling.save(corpus, {}, merges)
    return merges


def views(checks: Checks, identity: Hashable, earlier: pd.Series) -> None:
    """`earlier` are the labels that its corrected rows had before."""
    corpus = checks.corpus
    tabs: dict[str, tuple[str, Callable[[Checks], None]]] = {
        "balance": (t("Class balance"), _balance),
        "lengths": (t("Lengths"), _lengths),
        "words": (t("Telling words"), _words),
        "repeats": (t("Repeats"), _repeats),
        "texts": (t("Texts"), lambda _: rows.search(corpus, identity)),
    }
    if len(earlier):
        tabs["changes"] = t("Changed labels"), lambda _: rows.changes(corpus, earlier)
    widgets.show_tab("check", tabs, checks)


def _balance(checks: Checks) -> None:
    table = (
        checks.balance.head(_SHOWN_CLASSES)
        .rename(label_namer(checks.corpus.name))
        .rename(columns=rows.split_titles())
        .reset_index()
        .melt("label", var_name="part", value_name="texts")
    )
    chart = (
        alt.Chart(table, height=alt.Step(26))
        .mark_bar()
        .encode(
            alt.Y("label:N", title=None, sort=None, axis=alt.Axis(labelLimit=260)),
            alt.X("texts:Q", title=t("Texts")),
            plots.colour("part", rows.split_titles().values()),
            tooltip=[
                alt.Tooltip("label", title=t("Label")),
                alt.Tooltip("part", title=" "),
                alt.Tooltip("texts", title=t("Texts")),
            ],
        )
    )
    plots.show(chart, t("Class balance"))
    if len(checks.balance) > _SHOWN_CLASSES:
        st.caption(t("The first {count} are shown.", count=_SHOWN_CLASSES))
    st.caption(
        t(
            "{train:,} texts to train on, {validation:,} to choose settings with, and {test:,} for the final score.",
            **checks.split_sizes,
        )
    )
    if checks.corpus.multi_label:
        st.caption(t("In the chart, a text counts once for each of its labels."))


def _lengths(checks: Checks) -> None:
    with st.container(horizontal=True):
        model = widgets.select(t("Model"), "train", {name: names.model(name) for name in MODELS}, width=240)
        presets = {preset: core(title) for preset, title in pickers.PRESET_TITLES.items()}
        options = MODELS[model].resolve(widgets.select(t("Preset"), "preset", presets, width=240))
    with st.spinner(t("Working…")):
        lengths = checks.lengths(options.unit)
    st.markdown(
        t(
            "This model reads {limit:,} tokens of each text, so **{share:.0%}** of the texts are cut short. The "
            "median text has {median:,.0f}.",
            limit=options.max_length,
            share=(lengths > options.max_length).mean(),
            median=np.median(lengths),
        )
    )
    counts, edges = np.histogram(np.minimum(lengths, np.quantile(lengths, 0.99)), 40)
    chart = alt.Chart(pd.DataFrame({"x": edges[:-1], "x2": edges[1:], "texts": counts}), height=240).mark_rect(
        color=VIOLET
    )
    chart = chart.encode(
        alt.X("x:Q", title=t("Tokens in a text")),
        alt.X2("x2"),
        alt.Y("texts:Q", title=t("Texts in a sample")),
        alt.Y2(datum=0),
    )
    limit = alt.Chart(pd.DataFrame({"x": [options.max_length]})).mark_rule(color=PINK, strokeWidth=2).encode(x="x:Q")
    plots.show(chart + limit if options.max_length < 3 * edges[-1] else chart, t("Lengths"))


def _words(checks: Checks) -> None:
    with st.spinner(t("Working…")):
        name = label_namer(checks.corpus.name)
        telling = [(name(label), "  ".join(words)) for label, words in checks.telling_words.items()]
    exports.table(pd.DataFrame(telling, columns=[t("Label"), t("Telling words")]), "telling-words")
    st.caption(
        t(
            "Words that are much commoner in one class. A word that merely names the label, or a signature, will let "
            "a model cheat."
        )
    )


def _repeats(checks: Checks) -> None:
    titles: dict[str, Any] = {
        "text": st.column_config.TextColumn(t("Text"), width="large"),
        "times": t("Times"),
        "labels": t("Labels"),
        "splits": t("Splits"),
    }
    found = {
        t("Conflicting labels"): checks.conflicts,
        t("In two splits"): checks.shared,
        t("Repeated texts"): checks.repeats,
    }
    if len(checks.shared):
        st.caption(t("A validation or test text that a model saw in training is left out of its scores."))
    for title, table in found.items():
        st.markdown(f"**{title}: {len(table):,}**")
        if len(table) > _SHOWN_ROWS:
            st.caption(t("The first {count} are shown.", count=_SHOWN_ROWS))
        if len(table):
            first = table.head(_SHOWN_ROWS)
            exports.table(first.assign(text=first["text"].map(as_shown)), "rows", column_config=titles)
