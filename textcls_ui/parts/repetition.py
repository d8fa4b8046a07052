"""HAN beside CAHAN on a review that makes one complaint in every sentence."""

import pandas as pd
import streamlit as st

from textcls_core import TextClsError
from textcls_core.checkpoints import listing
from textcls_core.explain.explanation import phrase_shares
from textcls_core.system.messages import Message
from textcls_ui.charts import plots
from textcls_ui.parts import html, results
from textcls_ui.parts.examples import REPEATED
from textcls_ui.shell import demo, sharing, widgets
from textcls_ui.shell.translations import t


def show(language: str) -> None:
    """It has its own text, and the shipped models for English or else for Chinese."""
    language = "en" if language == "en" else "zh"
    pair = [listing.find(f"{language}-reviews/{model}") for model in ("han", "cahan-sum")]
    st.caption(
        t(
            "CAHAN's paper says that it attends less to a phrase once earlier sentences have said it, while HAN "
            "reads each sentence afresh. This is what the two shipped models do."
        )
    )
    left, right = st.columns([3, 1])
    review, repeated = REPEATED[language]
    with left:
        text = widgets.text(t("A review that repeats itself"), f"review:{language}", review, st.text_area, height=80)
    with right:
        phrase = widgets.text(t("The repeated phrase"), f"repeated:{language}", repeated)
    sharing.add(f"review:{language}", text)
    sharing.add(f"repeated:{language}", phrase)
    demo.check_text(text)
    if not results.has_text(text):
        return
    shares = {one.header.model: phrase_shares(results.explained(one, text), phrase) for one in pair}
    if len(shares["han"]) < 2:
        raise TextClsError(Message("The phrase must occur in at least two sentences of the review."))
    later = {name: pd.Series(values).iloc[1:].mean() for name, values in shares.items()}
    first = {name: next(iter(values.values())) for name, values in shares.items()}
    st.info(
        t(
            "The phrase gets {han_first:.0%} of HAN's attention in its first sentence and {han_later:.0%} in the "
            "later ones; of CAHAN's, {first:.0%} and then {later:.0%}. One review is an example, not a test.",
            han_first=first["han"],
            han_later=later["han"],
            first=first["cahan-sum"],
            later=later["cahan-sum"],
        )
    )
    results.side_by_side(
        pair,
        text,
        lambda checkpoint: html.heatmap(checkpoint, results.explained(checkpoint, text), within_sentences=True),
    )
    rows = [(number, share, name) for name, values in shares.items() for number, share in values.items()]
    title = t("Attention on the phrase")
    plots.show(plots.lines(pd.DataFrame(rows, columns=["x", "y", "line"]), t("Sentence"), title, whole=True), title)
