"""Merging two classes, and saving a corpus whose labels were changed as a new one."""

import pandas as pd
import streamlit as st

from textcls_core.data.corpus import Corpus
from textcls_core.data.library import LONGEST_NAME, Library
from textcls_core.evaluation import mistakes
from textcls_core.runs import classroom
from textcls_ui.shell import navigation, resources, visitor, widgets
from textcls_ui.shell.translations import m, t


def pick_merge(corpus: Corpus, titles: dict[str, str]) -> dict[str, str]:
    """A label → the label that takes its texts; or nothing."""
    merged = widgets.select_or_none(
        t("Merge the class"), f"merge:{corpus.fingerprint}", titles, placeholder=t("No class")
    )
    into = widgets.select_or_none(t("into"), f"into:{corpus.fingerprint}", titles, placeholder=t("Choose"))
    if merged is not None and merged == into:
        st.info(t("Choose two different classes."))
    return {} if merged is None or into in (None, merged) else {merged: str(into)}


def changed_rows(corpus: Corpus, corrections: dict[str, str], merges: dict[str, str]) -> pd.DataFrame:
    if not (corrections or merges):
        return corpus.rows
    key = ("relabelled", corpus.fingerprint, *corrections.items(), *merges.items())
    return resources.cached(key, lambda _: mistakes.relabelled(corpus.rows, corrections, merges), resources.TABLES)


def save(corpus: Corpus, corrections: dict[str, str], merges: dict[str, str]) -> None:
    library = Library(visitor.owner())
    changed = bool(corrections or merges)
    mended = changed_rows(corpus, corrections, merges)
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
