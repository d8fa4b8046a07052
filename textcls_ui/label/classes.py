"""Naming, renaming and merging a pool's classes."""

import re
from collections import Counter
from functools import partial

import streamlit as st

from textcls_core.labelling.pool import LONGEST_CLASS, Pool
from textcls_ui.shell import choices, notices, widgets
from textcls_ui.shell.translations import m, t


def show(pool: Pool) -> None:
    labels = pool.labels()
    with st.form("add", clear_on_submit=True, border=False, width=620):
        hint = t("such as: complaint, praise, other")
        typed = st.text_input(t("Name the classes, with commas between them"), max_chars=2000, placeholder=hint)
        if st.form_submit_button(t("Add"), type="primary"):
            for name in filter(str.strip, re.split("[,，、;；]", typed)):
                notices.attempt(pool.add_class, name)
            st.rerun()
    counts = Counter(labels.everything.values())
    for number, name in labels.classes.items():
        key = choices.widget_key(
            f"class:{pool.path.stem}:{number}", name, partial(notices.attempt, pool.rename, number)
        )
        st.text_input(m("{name}: {count:,} texts", name=name, count=counts[name]), name, LONGEST_CLASS, key, width=300)
    if len(labels.classes) < 2:
        st.caption(t("Two are needed to start. You can add, rename and merge classes later."))
        return
    titles = {str(number): name for number, name in labels.classes.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = widgets.select_or_none(t("Merge"), "merge", titles, placeholder=t("Choose"), width=220)
        second = widgets.select_or_none(t("into"), "merge-into", titles, placeholder=t("Choose"), width=220)
        if st.button(t("Merge them"), disabled=not (first and second), help=t("Undo, under Label, takes it back.")):
            pool.merge(int(first or 0), int(second or 0))
            for name in ("merge", "merge-into"):
                choices.forget(name)
            st.rerun()
