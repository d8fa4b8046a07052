"""Choosing what a model is evaluated on: its own test split, or a labelled file."""

from collections.abc import Hashable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import Corpus
from textcls_core.evaluating import evaluate_on
from textcls_core.evaluation.evaluation import REFIT, Evaluation, with_texts
from textcls_ui.parts import html, label_matching, measures, pickers, uploads
from textcls_ui.shell import notices, resources, visitor, widgets
from textcls_ui.shell.translations import core, label_namer, t


@dataclass(frozen=True)
class Evaluated:
    """A checkpoint with its answers on some labelled texts."""

    checkpoint: Checkpoint
    evaluation: Evaluation
    name: str  # for the user's choices about it
    identity: Hashable  # for results that are computed from it
    file: Corpus | None = None

    def label_name(self, label: object) -> str:
        return label_namer(self.checkpoint.card.corpus)(label)

    @property
    def label_titles(self) -> dict[str, str]:
        name = label_namer(self.checkpoint.card.corpus)
        titles = {label: name(label) for label in self.evaluation.labels}
        distinct = len(set(titles.values())) == len(titles)  # a file's own label may equal a translated one
        return titles if distinct else {label: label for label in titles}

    def corpus(self) -> Corpus | None:
        """None, with a word on the page, when it is not on this machine."""
        return self.file or pickers.corpus_of(self.checkpoint)

    def with_texts(self) -> pd.DataFrame | None:
        if not (corpus := self.corpus()):
            return None
        key = ("texts", self.identity, resources.corpus_identity(corpus.name))
        texts = corpus.rows if self.file else corpus.test
        rows = resources.cached(key, lambda _: with_texts(self.evaluation.answered, texts["text"]), resources.TABLES)
        if rows.empty:
            st.info(t("The corpus of this name is not the one that the model was tested on."))
            return None
        return rows


def pick() -> tuple[Checkpoint, Evaluated | None]:
    """None until there are labelled texts to score it on."""
    with st.container(horizontal=True):
        (checkpoint,) = pickers.pick_models(most=1, width=320)
        sources = {"test": t("Its test split")} if checkpoint.card.test else {}
        sources |= {} if visitor.in_demo() else {"file": t("A labelled file")}
        source = widgets.segments(t("Score it on"), "on", sources, label_visibility="collapsed")
    if checkpoint.transductive:
        st.warning(t("This model is transductive: its test texts were in its graph, without their labels."))
    if checkpoint.header.is_from_hub:
        st.caption(
            t("We do not know which texts this model was trained on. If it has seen these, the scores flatter it.")
        )
    return checkpoint, _on_test_split(checkpoint) if source == "test" else _on_file(checkpoint)


def _on_test_split(checkpoint: Checkpoint) -> Evaluated:
    identity = resources.identity(checkpoint)
    evaluation = resources.cached(("stored", identity), lambda _: Evaluation.stored(checkpoint), resources.TABLES)
    html.made_by(checkpoint, t("scored on its test split"))
    if checkpoint.card.refit:
        st.info(core(REFIT))
    if crossed := checkpoint.card.cross_validation:
        measures.cross_validation(crossed)
        st.caption(t("Below is its own test split, which is small."))
    return Evaluated(checkpoint, evaluation, checkpoint.name, identity)


def _on_file(checkpoint: Checkpoint) -> Evaluated | None:
    header = checkpoint.header
    sample = header.language if checkpoint.card.corpus in pickers.REVIEWS.values() else ""
    if not (upload := uploads.read("evaluate", labelled=True, label_set=header.label_set, sample=sample)):
        return None
    corpus = upload.corpus()
    model = resources.model(checkpoint)
    notices.warn(corpus.notes())
    if header.is_from_hub:
        if (matches := label_matching.ask(corpus, list(map(str, header.labels)), checkpoint.name)) is None:
            return None
        corpus = corpus.renamed(matches)
    identity = resources.identity(checkpoint), upload.identity, corpus.fingerprint
    evaluation, split = resources.cached(
        identity, lambda on_progress: evaluate_on(model, corpus, None, on_progress), resources.TABLES
    )
    html.made_by(checkpoint, t("scored on {name}", name=", ".join(upload.files.names)))
    if split == "test":
        st.caption(t("Only the file's test split is scored."))
    return Evaluated(checkpoint, evaluation, f"{checkpoint.name}:{corpus.fingerprint}", identity, corpus)
