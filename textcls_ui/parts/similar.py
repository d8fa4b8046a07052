"""The training texts that are most like a text, beside a model's answer."""

from typing import Any

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import is_available
from textcls_ui.parts import html, pickers
from textcls_ui.shell import resources, visitor, widgets
from textcls_ui.shell.translations import label_namer, m, t

_SHOWN = 4


def show(checkpoint: Checkpoint, text: str) -> None:
    """Nothing, unless the corpus that it was trained on is on this machine."""
    card, name = checkpoint.card, pickers.task_of(checkpoint)
    if not (card.train_texts and card.corpus == name and is_available(name, visitor.owner())):
        return
    if not resources.trained(checkpoint).spec.can("document vector"):
        return
    if not widgets.toggle(t("Show similar training texts"), f"similar:{checkpoint.name}"):
        return
    from textcls_core.evaluation.similar import TrainingTexts

    model = resources.model(checkpoint)
    corpus, key = (
        resources.corpus(name),
        ("training texts", resources.identity(checkpoint), resources.corpus_identity(name)),
    )
    texts = resources.cached(
        key, lambda on_progress: TrainingTexts.of(model.trained_, corpus, model.seen_, on_progress), resources.TABLES
    )
    label_name, rows = label_namer(name), texts.most_like(text, _SHOWN)
    row: Any
    for row in rows.itertuples():
        html.quote(row.text, 300)
        st.caption(m("Labelled {label}; similarity {value:.2f}", label=label_name(row.label), value=row.similarity))
    st.caption(
        t(
            "Of {count:,} training texts, these are the nearest by the vector that this model makes of a text. If "
            "they have another label than yours should, the model may have learned its mistake from them.",
            count=len(texts.rows),
        )
    )
