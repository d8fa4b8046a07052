"""Laying out what models say: of one text, side by side; and of a list of texts, a few at a time."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.explanation import Explanation
from textcls_core.explain.methods import explain
from textcls_core.models.answers import UNSURE
from textcls_core.text.showing import as_read
from textcls_ui.parts import html, pickers, text_box
from textcls_ui.shell import navigation, notices, resources, widgets
from textcls_ui.shell.translations import inert, label_namer, m, t

_PER_PAGE = 6


def has_text(text: str) -> bool:
    if not text.strip():
        st.info(t("The text is empty. Type or paste one, or pick an example."))
    return bool(text.strip())


def boxes(count: int) -> list[DeltaGenerator]:
    """They stand two to a row."""
    if count == 1:
        return [st.container(border=True)]
    columns = [column for _ in range(0, count, 2) for column in st.columns(2)]
    return [column.container(border=True) for column in columns[:count]]


def side_by_side(checkpoints: Sequence[Checkpoint], draw: Callable[[Checkpoint], Explanation]) -> None:
    """Draw a box for each model. Under its name go the warnings of the explanation that `draw` returns.

    One model's failure leaves the others standing.
    """
    for box, checkpoint in zip(boxes(len(checkpoints)), checkpoints, strict=True):
        with box, notices.guarded():
            html.made_by(checkpoint)
            place = st.container()
            found = draw(checkpoint)
            with place:
                warn_of(found)


def warn_of(explanation: Explanation) -> None:
    """Show its warnings, except that the model is unsure. The answer itself says that."""
    notices.warn(one for one in explanation.warnings if one != UNSURE)


def explained(
    checkpoint: Checkpoint, text: str, method: str | None = None, label: Any = None, words: bool = False
) -> Explanation:
    trained = resources.trained(checkpoint)
    key = ("explain", resources.identity(checkpoint), text, method, label, words)
    return resources.cached(key, lambda on_progress: explain(trained, text, method, label, words, on_progress))


def verdict(checkpoint: Checkpoint, row: Any) -> None:
    name = label_namer(checkpoint.card.corpus)
    if checkpoint.header.thresholds:
        st.caption(
            m("Labelled {label}; the model says {predicted}", label=name(row.label), predicted=name(row.predicted))
        )
        return
    said = t(
        "Labelled {label}; the model says {predicted} ({confidence:.0%})",
        label=name(row.label),
        predicted=name(row.predicted),
        confidence=row.confidence,
    )
    st.caption(inert(said))


def texts(
    rows: pd.DataFrame,
    checkpoints: Sequence[Checkpoint],
    key: str,
    beside: Callable[[Any], None] | None = None,
    label: str | None = None,
) -> None:
    """Rows with `text`, each one click from its heatmap. `beside` draws what there is to say of a row."""
    place = st.container()
    page = widgets.page_of(f"page:{key}:{checkpoints[0].name}:{len(rows)}", len(rows), _PER_PAGE)
    for number, row in enumerate(rows.iloc[page].itertuples()):
        with place.container(border=True):
            html.quote(row.text, 400)
            with st.container(horizontal=True, vertical_alignment="center"):
                if beside:
                    beside(row)
                else:
                    verdict(checkpoints[0], row)
                text = row.text if any(one.header.is_from_hub for one in checkpoints) else as_read(row.text)
                chosen = pickers.choices_of(*checkpoints) | text_box.quoting(text) | {"view": ["heatmap"]}
                chosen |= {"label": [label]} if label else {}
                button_key = f"heatmap:{key}:{number}:{row.text_hash}"
                navigation.button(t("Heatmap"), "Attention", chosen, key=button_key, icon=":material/highlight:")
