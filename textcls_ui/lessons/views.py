"""The views that a step can embed, by name. docs/lessons.md lists their choices and their facts."""

from collections.abc import Callable, Sequence
from itertools import groupby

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
    "seeds": views_of_training.seeds,
    "texts": views_of_training.texts,
    "repeats": views_of_training.repeats,
    "svm": views_of_training.svm,
    "heads": views_of_training.heads,
    "evidence": views_of_training.evidence,
    "compare": views_of_results.compare,
    "confusion": views_of_results.confusion,
    "behaviour": views_of_results.behaviour,
    "vocabulary": views_of_results.vocabulary,
    "paper": views_of_results.paper,
    "study": views_of_results.study,
    "today": views_of_results.today,
}
_WIDE = ("picture", "evidence", "study", "confusion", "seeds")
_ACROSS = 3
BESIDE_THE_QUESTION = ("paper",)  # these are drawn before the student predicts


def draw_one(view: Link) -> Facts:
    """A view that fails has no facts."""
    with notices.guarded():
        if view.label:
            st.markdown(f"**{inert(view.label)}**")
        if view.page in VIEWS:
            return VIEWS[view.page](Asked(view))
        st.warning(m("There is no view called {name}.", name=view.page))
    return {}


def draw(views: Sequence[Link]) -> list[Facts]:
    """Views stand side by side, except for those that need the whole width."""
    places = []
    for is_wide, neighbours in groupby(views, lambda view: view.page in _WIDE):
        count = len(list(neighbours))
        across = 1 if is_wide else min(count, _ACROSS)
        columns = [place for _ in range(0, count, across) for place in st.columns(across, gap="large")]
        places += columns[:count]
    facts = []
    for view, place in zip(views, places, strict=True):
        with place:
            facts.append(draw_one(view))
    return facts
