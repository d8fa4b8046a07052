"""The views of a model that can give a text several labels."""

import streamlit as st

from textcls_core.evaluation.evaluation import errors_of
from textcls_ui.evaluate import scores
from textcls_ui.evaluate.source import Evaluated
from textcls_ui.parts import results
from textcls_ui.shell import widgets
from textcls_ui.shell.translations import t


def errors(evaluated: Evaluated) -> None:
    scores.by_class(evaluated)
    if (rows := evaluated.with_texts()) is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = widgets.select(
            t("The errors of the label"), f"errors:{evaluated.name}", evaluated.label_titles, width=260
        )
        missed = widgets.tabs("errors", {"missed": t("Missed"), "false": t("False alarms")}) == "missed"
    rows = errors_of(rows, label, missed)
    st.caption(t("Texts selected: {count:,}", count=len(rows)))
    known = label in evaluated.evaluation.known_labels
    results.texts(rows, [evaluated.checkpoint], f"{label}:{missed}", label=label if known else None)
