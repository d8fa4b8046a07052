"""Naming, describing and merging a pool's classes, and choosing how its texts are asked."""

import re
from collections import Counter
from functools import partial

import streamlit as st

from textcls_core.checkpoints import listing
from textcls_core.data.multi_label import unpack
from textcls_core.labelling.guessing import sentiment_model
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.pool import LONGEST_CLASS, LONGEST_DESCRIPTION, Labels, Pool
from textcls_ui.parts import names, pickers
from textcls_ui.shell import choices, notices, visitor, widgets
from textcls_ui.shell.translations import m, t


def show(learner: Learner) -> None:
    pool = learner.pool
    labels = learner.pool.labels()
    left, right = st.columns([3, 2], gap="large")
    with left:
        _add(pool, labels)
        _list(pool, labels)
        if len(labels.classes) >= 2:
            _merge(pool, labels)
        else:
            st.caption(t("Two are needed to start. You can add, rename and merge classes later."))
    with right:
        offer_sentiment(learner, labels)
        if labels.classes:
            _settings(pool, labels)
        else:
            st.button(
                t("No classes in mind? Find themes"), on_click=notices.on_press(choices.remember, "step", "themes")
            )


def offer_sentiment(learner: Learner, labels: Labels) -> None:
    model = sentiment_model(learner.language, list(labels.classes.values()))

    def start() -> None:
        for name in [] if learner.pool.labels().classes else [t("complaint"), t("praise"), t("neither")]:
            learner.pool.add_class(name)
        learner.pool.change(start=model)

    if model and not labels.settings.start:
        title = t("Start from the sentiment model") if labels.classes else t("Count complaints and praise")
        if st.button(title, icon=":material/bolt:"):
            start()
            st.rerun()
        st.caption(
            t("The shipped sentiment model makes the first guesses, and your labels correct it. You need fewer.")
        )


def _add(pool: Pool, labels: Labels) -> None:
    with st.form("add", clear_on_submit=True, border=False):
        hint = t("such as: complaint, praise, other")
        typed = st.text_input(t("Name the classes, with commas between them"), max_chars=2000, placeholder=hint)
        if st.form_submit_button(t("Add"), type="primary"):
            for name in filter(str.strip, re.split("[,，、;；]", typed)):
                notices.attempt(pool.add_class, name)
            st.rerun()
    if labels.everything:
        st.caption(t("If you add a class, the texts that have an answer are asked again, since some may belong to it."))


def _list(pool: Pool, labels: Labels) -> None:
    counts = Counter(one for label in labels.known.values() for one in unpack(label))
    for number, name in labels.classes.items():
        left, right = st.columns([2, 3])
        key = choices.widget_key(
            f"class:{pool.path.stem}:{number}", name, partial(notices.attempt, pool.rename, number)
        )
        left.text_input(m("{name}: {count:,} texts", name=name, count=counts[name]), name, LONGEST_CLASS, key)
        described = labels.settings.descriptions.get(number, "")
        describe = partial(notices.attempt, pool.describe, number)
        key = choices.widget_key(f"description:{pool.path.stem}:{number}", described, describe)
        hint = t("A few words help the model to start")
        right.text_input(m("Description of {name}", name=name), described, LONGEST_DESCRIPTION, key, placeholder=hint)


def _merge(pool: Pool, labels: Labels) -> None:
    titles = {str(number): name for number, name in labels.classes.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = widgets.select_or_none(t("Merge"), "merge", titles, placeholder=t("Choose"), width=200)
        second = widgets.select_or_none(t("into"), "merge-into", titles, placeholder=t("Choose"), width=200)
        if st.button(t("Merge them"), disabled=not (first and second), help=t("Undo, under Label, takes it back.")):
            pool.merge(int(first or 0), int(second or 0))
            for name in ("merge", "merge-into"):
                choices.forget(name)
            st.rerun()


def _settings(pool: Pool, labels: Labels) -> None:
    settings = labels.settings

    def key(name: str, looks: object = None) -> str:
        def change(value: object) -> None:
            notices.attempt(partial(pool.change, **{name: value}))

        return choices.widget_key(f"{name}:{pool.path.stem}", getattr(settings, name), change, looks)

    titles = {"": t("The descriptions of the classes")}
    for one in listing.checkpoints(visitor.owner()):
        titles[one.name] = f"{names.corpus(pickers.task_of(one))} · {pickers.model_title(one)}"
    titles.setdefault(settings.start, settings.start)
    about = t("Its labels need not be your classes. The shares stay right even if it is a poor model.")
    place = list(titles).index(settings.start)
    st.selectbox(t("Start from"), list(titles), place, titles.__getitem__, key("start", titles), about)
    about = t("When you switch this on, the texts that have an answer are asked again.")
    st.toggle(t("A text can have several labels"), settings.several, key("several"), about)
    about = t("This trains a better model from as many labels. But only every third text then counts for the shares.")
    st.toggle(t("Ask first what the model is unsure of"), settings.uncertain_first, key("uncertain_first"), about)
