"""What the app calls its measures, on whichever page they stand."""

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.explanation import METHOD_TITLES
from textcls_ui.shell.translations import core, t


def score_titles() -> dict[str, str]:
    return {
        "accuracy": t("Accuracy"),
        "macro_precision": t("Macro precision"),
        "macro_recall": t("Macro recall"),
        "macro_f1": t("Macro F1"),
    }


def validation_title(checkpoint: Checkpoint) -> str:
    return t("Validation texts with all labels right") if checkpoint.header.thresholds else t("Validation accuracy")


def test_title(checkpoint: Checkpoint) -> str:
    return t("Test texts with all labels right") if checkpoint.header.thresholds else t("Test accuracy")


def method_title(method: str) -> str:
    return core(METHOD_TITLES[method])


def faithfulness_titles() -> dict[str, str]:
    return {"comprehensiveness": t("Comprehensiveness"), "sufficiency": t("Sufficiency")}


def explain_faithfulness() -> None:
    st.caption(
        t(
            "Comprehensiveness is the fall in probability when the top 1, 5, 10, 20 and 50% of the words are "
            "deleted, on average: higher is better. Sufficiency is the fall when only they are kept: lower is better."
        )
    )
