"""Adding a corpus, and browsing those that there are."""

import pandas as pd
import streamlit as st

from textcls_core.data.catalogue import CATALOGUE, CatalogueEntry
from textcls_core.data.corpus import is_available
from textcls_core.data.library import LONGEST_NAME, Library, SavedCorpus
from textcls_core.runs import classroom, queue
from textcls_core.system.messages import Message
from textcls_core.text.language import LANGUAGE_NAMES
from textcls_ui.data import checks
from textcls_ui.parts import deleting, exports, html, names, pickers, relabelling, uploads
from textcls_ui.shell import choices, navigation, notices, resources, visitor, widgets
from textcls_ui.shell.translations import core, inert, language, t


def upload() -> None:
    steps = {
        t("Upload a file"): t("It needs a column of texts and a column of labels."),
        t("Read the checks"): t("They find repeated texts, conflicting labels and rare classes."),
        t("Save it and train"): t("Start with the SVM. It trains in seconds, and it is the baseline to beat."),
    }
    if not (file := uploads.read("data", labelled=True, steps=steps, sample=language())):
        return
    corpus, library = file.corpus(), Library(visitor.owner())
    checked = checks.summary(corpus, file.identity)
    merges = checks.offer_merge(corpus)
    rows = relabelling.changed_rows(corpus, {}, merges)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        suggested = library.free_name(corpus.name, rows)
        name = widgets.text(t("Name"), f"name:{file.files.digest}", suggested, max_chars=LONGEST_NAME, width=320)
        pressed = st.button(t("Save and go to Train"), type="primary", disabled=len(corpus.labels) < 2)
    if pressed:
        with notices.guarded():
            earlier = corpus.rows["label"] if merges else None
            saved = classroom.save_corpus(library.owner, name, rows, earlier=earlier)
            navigation.go("Train", {"task": [saved], "train": [], "mode": []})
    checks.views(checked, file.identity, pd.Series(dtype=str))


def browse() -> None:
    library = Library(visitor.owner())
    _table(library)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = pickers.pick_corpus(label_visibility="collapsed", width=320)
        navigation.button(t("Train on it"), "Train", {"task": [name]})
        if name in library:
            consequence = t(
                "Its texts go, and so does all that was cached from them. "
                "Its models stay, but a stopped run can no longer be resumed."
            )
            deleting.button(name, consequence, _delete, library, name, library.stamp(name))
    if corpus := pickers.corpus_if_here(name):
        html.source(name)
        if name in CATALOGUE:
            st.caption(inert(f"{corpus.credit}. {core(CATALOGUE[name].terms)}"))
        identity = resources.corpus_identity(name)
        checked = checks.summary(corpus, identity)
        checks.offer_merge(corpus)
        checks.views(checked, identity, library.earlier_labels(name))


def _delete(library: Library, name: str, stamp: int) -> None:
    queue.delete_corpus(library, name, stamp)
    choices.forget("task")
    notices.later(Message("Deleted {name}.", name=name), "success")


def _table(library: Library) -> None:
    corpora: list[SavedCorpus | CatalogueEntry] = [*library.saved(), *CATALOGUE.values()]
    rows = [
        {
            t("Corpus"): names.corpus(one.name),
            t("Name to type"): one.name,
            t("Language"): core(LANGUAGE_NAMES[one.language]),
            t("Classes"): one.classes,
            t("Texts"): one.texts,
            t("On this machine"): is_available(one.name, library.owner),
            t("Credit"): one.credit,
            t("Terms"): core(getattr(one, "terms", "")),
        }
        for one in corpora
    ]
    exports.table(pd.DataFrame(rows), "corpora", height=215)
