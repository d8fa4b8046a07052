"""The shares as they stand, while the user labels."""

import numpy as np
import streamlit as st

from textcls_core.labelling import report_page
from textcls_core.labelling.checked import Checked
from textcls_core.labelling.learner import Learned, Learner
from textcls_core.labelling.parts import FEWEST_IN_A_GROUP, Part, has_enough
from textcls_core.labelling.pool import Labels
from textcls_core.labelling.shares import Rows, labels_needed
from textcls_ui.shell import notices, resources, widgets
from textcls_ui.shell.translations import t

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
        rows, whole, accuracy = _ESTIMATES.get(key, lambda: _estimate(learner, labels, learned))
        if has_enough(rows):
            st.markdown(t("**The shares so far**, with their 95% intervals"))
            st.html(f"<style>{report_page.STYLE}</style>{report_page.bars(whole)}")
            _precision(rows, whole)
        else:
            st.info(t("The shares show here once {count} texts are labelled.", count=FEWEST_IN_A_GROUP))
        if learned.p is None and learner.is_busy:
            done = learner.progress
            st.progress(
                done.done / done.total if done.total else 0,
                t("The model is reading the texts. You can go on labelling."),
            )
        elif accuracy is not None and has_enough(rows):
            st.caption(
                t(
                    "The model is right on {accuracy:.0%} of your labels when it has not learned from them. The better "
                    "it is, the narrower the intervals.",
                    accuracy=accuracy,
                )
            )
        notices.warn(filter(None, [learned.error]))


def _estimate(learner: Learner, labels: Labels, learned: Learned) -> tuple[Rows, Part, float | None]:
    rows, classes = learner.rows(labels, learned.p), list(labels.classes.values())
    chosen = np.zeros(rows.y.shape, bool) if learned.chosen is None else learned.chosen[rows.text]
    accuracy = None if learned.chosen is None else Checked(rows, chosen).accuracy
    return rows, Part.corrected(classes, chosen, rows), accuracy


def _precision(rows: Rows, whole: Part) -> None:
    margin = max(float(np.ptp(share.interval or 0)) / 2 for share in whole.shares.values())
    titles = {str(points): f"±{points}" for points in _POINTS}
    wanted = int(widgets.segments(t("The precision that you want, in points"), "precision", titles, "5"))
    if more := labels_needed(rows, margin, wanted / 100):
        st.markdown(
            t("Now ±{margin:.1f}. About **{count:,} more labels** would reach it.", margin=100 * margin, count=more)
        )
    else:
        st.markdown(t("Now ±{margin:.1f}. **That is precise enough.** Open the report.", margin=100 * margin))
