"""Adding a classifier from Hugging Face's hub, or from a folder, to the models of every page."""

import streamlit as st

from textcls_core.checkpoints import hub
from textcls_core.runs.importing import import_from_hub
from textcls_core.runs.summary import RunSummary
from textcls_core.system.messages import Message
from textcls_ui.parts import label_matching, pickers
from textcls_ui.shell import navigation, notices, resources, widgets
from textcls_ui.shell.progress_bar import progress_bar
from textcls_ui.shell.translations import m, t

_EXAMPLE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def show() -> None:
    st.write(t("Open a classifier that someone else has trained. You can then explain, test and compare it here."))
    typed = widgets.text(t("Its name on Hugging Face, or its folder"), "hub", _EXAMPLE, max_chars=500).strip()
    if not typed:
        return
    classifier, renames = hub.parse(typed)
    checkpoint = hub.as_checkpoint(classifier, renames, typed)  # if it is not here, the page offers to download it
    labels = [str(label) for label in checkpoint.header.labels]
    st.caption(
        m(
            "It has {count:,} parameters, and these labels: {labels}. Credit: {credit}.",
            count=checkpoint.card.parameters,
            labels=", ".join(labels[:20]),
            credit=checkpoint.card.backbone,
        )
    )
    name = label_matching.pick_corpus("hub-corpus")
    corpus = resources.corpus(name) if name else None
    if corpus:
        if (matches := label_matching.ask(corpus, labels, f"{typed}:{name}")) is None:
            return
        in_corpus = {old: new for new, old in matches.items()}
        shown = zip(classifier.labels, hub.renamed(classifier.labels, renames), strict=True)
        checkpoint = hub.as_checkpoint(classifier, {own: in_corpus.get(label, label) for own, label in shown}, typed)
        st.caption(t("It will read {count:,} test texts, which can take some minutes.", count=len(corpus.test)))
    if st.button(t("Add this model"), type="primary", icon=":material/add:"):
        with st.spinner(t("Working…")), progress_bar() as on_progress:
            added = RunSummary.of(import_from_hub(checkpoint, corpus, resources.device(), on_progress)).checkpoint
        listed = added and pickers.as_listed(added)
        notices.later(Message("The model was added. You can rename or delete it on the Runs page."), "success")
        navigation.go("Classify", (pickers.choices_of(listed) if listed else {}) | {"input": ["text"]})
