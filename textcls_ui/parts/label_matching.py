"""Asking on which corpus a model from the hub is tested, and which of its labels is which of the corpus's."""

from collections.abc import Sequence

import streamlit as st

from textcls_core import TextClsError
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.corpus import Corpus, is_available
from textcls_core.data.label_spelling import same_labels
from textcls_core.data.library import Library
from textcls_core.system.messages import Message
from textcls_ui.parts import names
from textcls_ui.shell import widgets
from textcls_ui.shell.translations import m, t

_MOST_BOXES = 30


def pick_corpus(choice: str, owner: str = "") -> str | None:
    """Ask which of the corpora on this machine the model is to be tested on, if any."""
    here = [saved.name for saved in Library(owner).saved()] + [name for name in CATALOGUE if is_available(name)]
    return widgets.select_or_none(
        t("Test it on a corpus, to compare it with that corpus's models"),
        choice,
        {name: names.corpus(name) for name in here},
        placeholder=t("No test"),
        width=480,
    )


def ask(corpus: Corpus, known: Sequence[str], key: str) -> dict[str, str] | None:
    """Each label of the corpus → the model's. None until the user has matched those that differ by more than case."""
    labels = sorted(corpus.labels)
    matches = same_labels(labels, known)
    unmatched = [one for one in labels if one not in matches]
    free = [one for one in known if one not in matches.values()]
    if not unmatched:
        return matches
    if len(unmatched) > min(len(free), _MOST_BOXES):
        raise TextClsError(
            Message(
                "These texts have labels that the model cannot give: {unknown}. It has: {names}.",
                unknown=", ".join(unmatched[:10]),
                names=", ".join(known[:20]),
            )
        )
    st.info(t("The model has other names for its labels. Say which is which."))
    with st.container(horizontal=True):
        for label in unmatched:
            title = m("What the model calls {label}", label=label)
            options = {one: one for one in free}
            if chosen := widgets.select_or_none(
                title, f"match:{key}:{label}", options, placeholder=t("Choose"), width=240
            ):
                matches[label] = chosen
    if len(set(matches.values())) < len(matches):
        st.warning(t("Choose a different label in each box."))
    return matches if len(set(matches.values())) == len(labels) else None
