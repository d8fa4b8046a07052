"""HAN beside CAHAN on a text that says something more than once."""

import pandas as pd
import streamlit as st

from textcls_core.checkpoints import listing
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.explanation import Explanation
from textcls_core.explain.repeats import Change, phrase_shares, repeated_phrase, verdict
from textcls_core.text.language import language_of
from textcls_ui.charts import plots
from textcls_ui.parts import html, names, pickers, results
from textcls_ui.shell import navigation, sharing, widgets
from textcls_ui.shell.translations import core, m, t


def show(text: str) -> None:
    """It uses the shipped models for the reviews in the text's language."""
    task = pickers.reviews_in(language_of(text))
    pair = [listing.find(f"{task}/{model}") for model in ("han", "cahan-sum")]
    han, cahan = (results.explained(one, text) for one in pair)
    found = repeated_phrase(han)
    left, right = st.columns([3, 1], vertical_alignment="bottom")
    with left:
        st.caption(
            t(
                "CAHAN's paper says that it attends less to a phrase once earlier sentences have said it, while HAN "
                "reads each sentence afresh. This is what the two shipped models do."
            )
        )
    with right:
        typed = widgets.text(t("The repeated phrase"), "phrase", placeholder=found)
    sharing.add("phrase", typed)
    phrase = typed.strip() or found
    shares = {one.header.model: phrase_shares(seen, phrase) for one, seen in zip(pair, (han, cahan), strict=True)}
    is_repeated = all(len(some) > 1 for some in shares.values())
    if is_repeated:
        _verdict(phrase, Change.of(shares["han"]), Change.of(shares["cahan-sum"]))
    elif phrase:
        st.info(m("“{phrase}” does not occur in two sentences of this text.", phrase=phrase))
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(t("No phrase occurs in two sentences of this text. Type one again, or try an example."))
            example = {"task": [task], "example": ["repeats"], "view": ["repeats"]}
            navigation.button(t("A review that repeats itself"), "Attention", example)

    def draw(checkpoint: Checkpoint) -> Explanation:
        shown = results.explained(checkpoint, text)
        html.heatmap(checkpoint, shown, within_sentences=True)
        return shown

    results.side_by_side(pair, draw)
    if is_repeated:
        rows = [(number, share, names.model(name)) for name, some in shares.items() for number, share in some.items()]
        title = t("Attention on the phrase")
        table = pd.DataFrame(rows, columns=["x", "y", "line"])
        plots.show(plots.lines(table, t("Sentence"), title, whole=True), title)


def _verdict(phrase: str, han: Change, cahan: Change) -> None:
    figures = m(
        "“{phrase}” gets {han_first}% of HAN's attention in its first sentence and {han_later}% in the later ones. "
        "In CAHAN it gets {first}% and then {later}%. One text is an example, not a test.",
        phrase=phrase,
        han_first=han.first,
        han_later=han.later,
        first=cahan.first,
        later=cahan.later,
    )
    st.info(f"**{core(verdict(han, cahan))}** {figures}")
