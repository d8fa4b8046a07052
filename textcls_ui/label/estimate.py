"""The shares as they stand, while the user labels."""

from dataclasses import replace

import streamlit as st

from textcls_core.labelling.learner import Estimate, Learner
from textcls_core.reports import page
from textcls_core.reports.parts import FEWEST_IN_A_GROUP, has_enough
from textcls_ui.shell import notices, resources, widgets
from textcls_ui.shell.translations import core, t

_SECONDS_PER_POLL = 2
_POINTS = (2, 3, 5, 10)
_ESTIMATES = resources.Cache(12)


@st.fragment(run_every=_SECONDS_PER_POLL)
def show(learner: Learner) -> None:
    with notices.guarded():
        labels = learner.pool.labels()
        learned = learner.learned(labels)
        learner.catch_up(labels)
        key = (learner, labels.version, len(learned.training), learned.p is None)
        estimate = _ESTIMATES.get(key, lambda: Estimate.of(learner, labels, learned))
        if has_enough(estimate.rows):
            whole = replace(estimate.whole, shares={core(name): one for name, one in estimate.whole.shares.items()})
            st.markdown(t("**The shares so far**, with their 95% intervals"))
            st.html(f"<style>{page.STYLE}</style>{page.bars(whole)}")
            _precision(estimate)
        else:
            left = len(learner.pool.texts) - len(labels.current)
            more = min(left, FEWEST_IN_A_GROUP - estimate.rows.sample_size)
            st.info(t("The shares need a random sample. Texts to label before they show here: {count}.", count=more))
        if learned.p is None and learner.is_busy:
            done = learner.progress
            st.progress(
                done.done / done.total if done.total else 0,
                t("The model is reading the texts. You can go on labelling."),
            )
        elif estimate.accuracy is not None and has_enough(estimate.rows):
            st.caption(
                t(
                    "The model is right on {accuracy:.0%} of your labels when it has not learned from them. The better "
                    "it is, the narrower the intervals.",
                    accuracy=estimate.accuracy,
                )
            )
        notices.warn(filter(None, [learned.error]))


def _precision(estimate: Estimate) -> None:
    margin = estimate.margin
    titles = {str(points): f"±{points}" for points in _POINTS}
    wanted = int(widgets.segments(t("The precision that you want, in points"), "precision", titles, "5"))
    if more := estimate.labels_needed(wanted / 100):
        st.markdown(
            t("Now ±{margin:.1f}. About **{count:,} more labels** would reach it.", margin=100 * margin, count=more)
        )
    else:
        st.markdown(t("Now ±{margin:.1f}. **That is precise enough.** Open the report.", margin=100 * margin))
