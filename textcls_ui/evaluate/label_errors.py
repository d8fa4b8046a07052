"""Correcting the labels that a model doubts, and saving the result as a new corpus."""

from typing import Any

import pandas as pd
import streamlit as st

from textcls_core.data.corpus import Corpus
from textcls_core.data.library import LONGEST_NAME, Library
from textcls_core.evaluation import mistakes
from textcls_core.runs import classroom
from textcls_ui.evaluate.source import Evaluated
from textcls_ui.parts import exports, results
from textcls_ui.shell import choices, navigation, resources, visitor, widgets
from textcls_ui.shell.translations import m, t


def show(evaluated: Evaluated) -> None:
    if (rows := evaluated.with_texts()) is None or not (corpus := evaluated.corpus()):
        return
    titles = evaluated.label_titles
    prefix = f"correction:{corpus.fingerprint}:"  # so they belong to these texts, whichever model is looked at

    def label_box(row: Any) -> None:
        widgets.select(t("Label"), prefix + row.text_hash, titles, row.label, label_visibility="collapsed")
        results.verdict(evaluated.checkpoint, row)

    doubted, saving = st.columns([3, 2], gap="large")
    with doubted:
        st.caption(
            t("These are the model's surest mistakes. Often it is the label that is wrong: correct it in its box.")
        )
        results.texts(mistakes.confident_mistakes(rows), [evaluated.checkpoint], "errors", label_box)
    with saving:
        given = set(zip(rows["text_hash"], rows["label"], strict=True))
        corrections = {text: label for text, label in choices.under(prefix).items() if (text, label) not in given}
        _list(rows, corrections, titles)
        _save(corpus, corrections, _pick_merge(corpus, titles))


def _list(rows: pd.DataFrame, corrections: dict[str, str], titles: dict[str, str]) -> None:
    st.markdown(
        t(
            "Labels corrected: {count}. Correcting only the labels that one model doubts flatters that model's score.",
            count=len(corrections),
        )
    )
    if corrections:
        rows = rows[rows["text_hash"].isin(corrections)]
        table = {
            t("Earlier label"): rows["label"].map(titles),
            t("Label"): rows["text_hash"].map(corrections).map(titles),
            t("Text"): rows["text"].str[:300],
        }
        exports.table(pd.DataFrame(table), "corrections")


def _pick_merge(corpus: Corpus, titles: dict[str, str]) -> dict[str, str]:
    """A label → the label that takes its texts; or nothing."""
    merged = widgets.select_or_none(
        t("Merge the class"), f"merge:{corpus.fingerprint}", titles, placeholder=t("No class")
    )
    into = widgets.select_or_none(t("into"), f"into:{corpus.fingerprint}", titles, placeholder=t("Choose"))
    if merged is not None and merged == into:
        st.info(t("Choose two different classes."))
    return {} if merged is None or into in (None, merged) else {merged: str(into)}


def _save(corpus: Corpus, corrections: dict[str, str], merges: dict[str, str]) -> None:
    library, changed = Library(visitor.owner()), bool(corrections or merges)
    key = ("relabelled", corpus.fingerprint, *corrections.items(), *merges.items())
    mended = corpus.rows
    if changed:
        mended = resources.cached(
            key, lambda _: mistakes.relabelled(corpus.rows, corrections, merges), resources.TABLES
        )
    suggested = library.free_name(t("{name} corrected", name=corpus.name), mended)
    name = widgets.text(
        t("Name of the new corpus"), f"corrected:{corpus.fingerprint}", suggested, max_chars=LONGEST_NAME
    )
    name = " ".join(name.split())
    if st.button(t("Save as a new corpus"), type="primary", disabled=not changed):
        classroom.save_corpus(library.owner, name, mended, corpus.credit, earlier=corpus.rows["label"])
    if changed and library.holds(name, mended):
        st.success(m("Saved as {name}.", name=name))
        with st.container(horizontal=True):
            navigation.button(t("Train on it"), "Train", {"task": [name]})
            browse = {"task": [name], "data": ["browse"], "check": ["changes"]}
            navigation.button(t("See the changes, or download it"), "Data", browse)
