"""Correcting the labels that a model doubts, and saving the result as a new corpus."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

from textcls_core.data.corpus import Corpus
from textcls_core.data.label_spelling import spelled_as
from textcls_core.data.splits import text_hash
from textcls_core.evaluation import mistakes
from textcls_core.labelling.guessing import held_out_answers
from textcls_core.text.showing import as_shown
from textcls_ui.evaluate.source import Evaluated
from textcls_ui.parts import exports, relabelling, results
from textcls_ui.shell import choices, resources, widgets
from textcls_ui.shell.translations import t


def show(evaluated: Evaluated) -> None:
    if (rows := evaluated.with_texts()) is None or not (corpus := evaluated.corpus()):
        return
    titles = evaluated.label_titles
    prefix = f"correction:{corpus.fingerprint}:"  # so they belong to these texts, whichever model is looked at

    def label_box(row: Any) -> None:
        (label,) = spelled_as([row.label], titles)
        widgets.select(
            t("Label"),
            prefix + row.text_hash,
            titles | {label: titles.get(label, label)},
            label,
            label_visibility="collapsed",
        )
        results.verdict(evaluated.checkpoint, row)

    doubted, saving = st.columns([3, 2], gap="large")
    with doubted:
        splits = {"scored": t("The scored texts"), "training": t("The training texts")}
        if widgets.segments(t("Look among"), "errors-in", splits, label_visibility="collapsed") == "training":
            key = ("held-out answers", corpus.fingerprint)
            rows = resources.cached(key, lambda on_progress: held_out_answers(corpus, on_progress), resources.TABLES)
            st.caption(
                t(
                    "A model knows its training texts by heart. So a linear model answered each one here, "
                    "after learning from the others."
                )
            )
        st.caption(
            t("These are the model's surest mistakes. Often it is the label that is wrong: correct it in its box.")
        )
        results.texts(mistakes.confident_mistakes(rows), [evaluated.checkpoint], "errors", label_box)
    with saving:
        every = resources.cached(
            ("hashed rows", corpus.fingerprint, *titles), lambda _: _hashed(corpus, titles), resources.TABLES
        )
        given = set(zip(every["text_hash"], every["label"], strict=True))
        corrections = {text: label for text, label in choices.under(prefix).items() if (text, label) not in given}
        _list(every, corrections, titles)
        relabelling.save(corpus, corrections, relabelling.pick_merge(corpus, titles))


def _hashed(corpus: Corpus, labels: Iterable[str]) -> pd.DataFrame:
    """Its rows, with their labels as the model spells them."""
    rows = corpus.rows
    return rows.assign(text_hash=rows["text"].map(text_hash), label=spelled_as(rows["label"], labels))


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
            t("Text"): rows["text"].map(lambda text: as_shown(text)[:300]),
        }
        exports.table(pd.DataFrame(table), "corrections")
