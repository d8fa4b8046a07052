"""The training texts that are most like a text, beside a model's answer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import is_available
from textcls_core.models.registry import known_spec
from textcls_ui.parts import html, pickers
from textcls_ui.shell import resources, visitor, widgets
from textcls_ui.shell.translations import label_namer, m, t

if TYPE_CHECKING:
    from textcls_core.evaluation.similar import TrainingTexts

_SHOWN = 4


def can_be_found(checkpoint: Checkpoint) -> bool:
    """The corpus that it was trained on must be on this machine."""
    card = checkpoint.card
    name = pickers.task_of(checkpoint)
    is_here = bool(card.train_texts) and card.corpus == name and is_available(name, visitor.owner())
    spec = known_spec(checkpoint.header.model)
    return is_here and spec is not None and spec.can("document vector")


def training_texts(checkpoint: Checkpoint) -> "TrainingTexts":
    from textcls_core.evaluation.similar import TrainingTexts

    model = resources.model(checkpoint)
    name = pickers.task_of(checkpoint)
    corpus = resources.corpus(name)
    key = ("training texts", resources.identity(checkpoint), resources.corpus_identity(name))
    return resources.cached(
        key, lambda on_progress: TrainingTexts.of(model.trained_, corpus, model.seen_, on_progress), resources.TABLES
    )


def are_wanted(checkpoints: Sequence[Checkpoint]) -> bool:
    """One switch serves all these models. It is there only if one of them can find similar texts."""
    name = f"similar:{checkpoints[0].name}"
    return any(map(can_be_found, checkpoints)) and widgets.toggle(t("Show similar training texts"), name)


def show(checkpoint: Checkpoint, text: str) -> None:
    if not can_be_found(checkpoint):
        return
    texts = training_texts(checkpoint)
    name = pickers.task_of(checkpoint)
    label_name = label_namer(name)
    rows = texts.most_like(text, _SHOWN)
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
