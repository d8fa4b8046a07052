"""The views that a step can embed, by name. docs/lessons.md lists their choices and their facts."""

from collections.abc import Callable, Sequence

import streamlit as st

from textcls_core.course.lessons import Link
from textcls_ui.lessons import views_of_prompts, views_of_results, views_of_texts, views_of_training
from textcls_ui.lessons.asked import Asked, Facts
from textcls_ui.shell import notices
from textcls_ui.shell.translations import inert, m

VIEWS: dict[str, Callable[[Asked], Facts]] = {
    "tokens": views_of_texts.tokens,
    "pieces": views_of_texts.pieces,
    "terms": views_of_texts.terms,
    "answer": views_of_texts.answer,
    "neighbours": views_of_texts.neighbours,
    "faithful": views_of_texts.faithful,
    "picture": views_of_texts.picture,
    "classes": views_of_texts.classes,
    "asked": views_of_prompts.asked,
    "wording": views_of_prompts.wording,
    "examples": views_of_prompts.examples,
    "cost": views_of_prompts.cost,
    "play": views_of_training.play,
    "texts": views_of_training.texts,
    "repeats": views_of_training.repeats,
    "svm": views_of_training.svm,
    "heads": views_of_training.heads,
    "evidence": views_of_training.evidence,
    "compare": views_of_results.compare,
    "confusion": views_of_results.confusion,
    "behaviour": views_of_results.behaviour,
    "study": views_of_results.study,
    "today": views_of_results.today,
}
_WIDE = ("picture", "evidence", "study", "confusion")
_ACROSS = 3


def draw(views: Sequence[Link]) -> list[Facts]:
    """Side by side, unless one needs the whole width. A view that fails has no facts."""
    across = 1 if any(view.page in _WIDE for view in views) else min(len(views), _ACROSS)
    places = [place for _ in range(0, len(views), across) for place in st.columns(across, gap="large")]
    facts: list[Facts] = [{} for _ in views]
    for view, place, found in zip(views, places, facts, strict=False):
        with place, notices.guarded():
            if view.label:
                st.markdown(f"**{inert(view.label)}**")
            if view.page in VIEWS:
                found |= VIEWS[view.page](Asked(view))
            else:
                st.warning(m("There is no view called {name}.", name=view.page))
    return facts
