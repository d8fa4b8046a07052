"""Choosing the file to label, or uploading a new one."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from textcls_core.labelling import store
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.pool import Pool, pool_names
from textcls_core.runs import classroom
from textcls_ui.label import classes, labelling, outcome, themes
from textcls_ui.parts import deleting, files, uploads
from textcls_ui.shell import choices, navigation, notices, resources, visitor, widgets
from textcls_ui.shell.progress_bar import progress_bar
from textcls_ui.shell.translations import core, language, t

_NEW = "new"
_OPEN = resources.Cache(12)


def show() -> None:
    pools = pool_names(visitor.owner())
    paths = {path.stem: path for path in pools}
    titles = {path.stem: core(name) for path, name in pools.items()} | {_NEW: t("A new file…")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = widgets.select(t("File"), "pool", titles, width=340) if paths else _NEW
        learner = None
        if chosen != _NEW:
            steps = {
                "label": core(navigation.TO_LABEL),
                "classes": t("Classes"),
                "themes": t("Themes"),
                "report": t("Report"),
                "export": t("Export"),
            }
            with notices.guarded():  # a damaged file can still be deleted
                learner = _learner(paths[chosen])
                step = widgets.tabs("step", steps)
            deleting.button(titles[chosen], t("Its labels go with it. Export them first."), _delete, paths[chosen])
    if chosen == _NEW:
        return _upload(len(paths))
    if learner is None:
        return
    if step != "themes" and len(learner.pool.labels().classes) < 2:
        step = "classes"
    views = {"label": labelling.show, "classes": classes.show, "themes": themes.show}
    (views | {"report": outcome.report, "export": outcome.export})[step](learner)


def _learner(path: Path) -> Learner:
    return _OPEN.get((path, store.created(path)), lambda: Learner(Pool(path)))


def _delete(path: Path) -> None:
    store.delete(path)
    choices.forget("pool")


def _upload(pools: int) -> None:
    steps = {
        t("Upload your texts"): t("They need no labels. Name the classes that you want, or let the app find themes."),
        t("Label some of them"): t("Press one key for each text. A model learns from your labels as you go."),
        t("Read the report"): t("It estimates the share of each class, and says how sure that figure is."),
    }
    if not (upload := uploads.read("label", labelled=False, steps=steps, sample=language())):
        return
    table = upload.table
    columns = upload.columns
    others = {"": t("None")} | {name: name for place, name in enumerate(table.columns) if place not in columns.text}
    guess = "" if columns.label is None else table.columns[columns.label]
    label = widgets.select(
        t("A column with labels for some rows"), f"given:{upload.files.digest}", others, guess, width=300
    )
    if st.button(t("Start labelling"), type="primary"):
        classroom.check_room_for_pool(visitor.owner(), pools)
        columns = replace(columns, label=table.columns.index(label) if label else None)
        with progress_bar() as on_progress:
            choices.remember("pool", store.create(table, columns, visitor.owner(), on_progress).stem)
        choices.forget("step")
        files.held().pop("label", None)
        st.rerun()
