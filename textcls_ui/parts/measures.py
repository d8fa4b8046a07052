"""What the app calls its measures, and how it shows them, on whichever page they stand."""

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint, CrossValidated
from textcls_core.explain.explanation import METHOD_TITLES
from textcls_ui.shell import widgets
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


def test_asked(name: str) -> bool:
    why = t(
        "Choose settings by the validation score. Once you pick by the test score, it no longer says how the model "
        "does on new texts."
    )
    return widgets.toggle(t("Show the test score"), f"test:{name}", help=why)


def cross_validation(scores: CrossValidated) -> None:
    left, right = st.columns(2)
    interval = "{:.1%} – {:.1%}".format(*scores.interval)
    left.metric(t("Cross-validated accuracy"), f"{scores.accuracy:.1%}", interval, "off", delta_arrow="off")
    right.metric(t("Macro F1"), f"{scores.macro_f1:.1%}")
    st.caption(
        t(
            "Each of the {count:,} texts was scored by a model that had not seen it. By fold: {folds}.",
            count=scores.texts,
            folds=", ".join(f"{score:.1%}" for score in scores.folds),
        )
    )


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
