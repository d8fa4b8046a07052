"""Themes on a map, which the user keeps, renames, merges or drops."""

from collections.abc import Callable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from textcls_core.labelling.learner import Learner
from textcls_core.labelling.origin import ALL
from textcls_core.labelling.pool import LONGEST_CLASS, pool_names
from textcls_core.labelling.pool_themes import PoolThemes, propose
from textcls_core.reports.themes import Theme, left_out_note
from textcls_core.runs import classroom
from textcls_ui.charts import plots
from textcls_ui.charts.palette import COLOURS, INK
from textcls_ui.parts import html
from textcls_ui.shell import choices, notices, visitor, widgets
from textcls_ui.shell.progress_bar import progress_bar
from textcls_ui.shell.translations import core, inert, m, t

_COUNTS = (3, 4, 5, 6, 8, 10, 12, 15, 20)


def show(learner: Learner) -> None:
    pool = learner.pool
    classes = learner.pool.labels().classes
    scopes = {str(ALL): t("All the texts")} | {
        str(number): name for number, name in classes.items() if len(classes) > 1
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scope = int(widgets.select(t("Look among"), f"scope:{pool.path.stem}", scopes, width=220))
        counts = {str(count): str(count) for count in _COUNTS}
        count = widgets.select_or_none(t("How many themes"), "themes", counts, placeholder=t("Automatic"), width=160)
        found = PoolThemes.of(pool, scope)
        pressed = st.button(
            t("Find them again") if found else t("Find themes"), type="secondary" if found else "primary"
        )
        onward = st.container(horizontal=True, width="content")
    if pressed:
        with st.spinner(t("Working…")), progress_bar() as on_progress:
            propose(learner, scope, int(count) if count else None, on_progress)
        st.rerun()
    if not found:
        st.info(t("Themes are what the texts talk about. Finding them needs no labels, and takes about a minute."))
        return
    if onward.button(t("Label with these themes"), type="primary", disabled=len(found.kept) < 2):
        _label_with(found)
    if found.is_edited:
        onward.button(t("Undo my changes"), on_click=notices.on_press(found.restore), type="tertiary")
    if found.earlier:
        title = t("Bring back my earlier themes")
        onward.button(title, on_click=notices.on_press(found.bring_back), type="tertiary")
    notes = [origin.sentence()] if (origin := found.origin) else []
    if found.left_out:
        notes.append(left_out_note(found.left_out))
    if notes:
        st.caption(inert(" ".join(map(core, notes))))
    if found.kept:
        _board(found)


def _label_with(found: PoolThemes) -> None:
    if found.needs_new_pool:
        classroom.check_room_for_pool(visitor.owner(), len(pool_names(visitor.owner())))
    choices.remember("pool", found.as_classes(visitor.owner()).stem)
    choices.remember("step", "label")
    st.rerun()


def _board(found: PoolThemes) -> None:
    kept = {theme.name: theme for theme in found.kept}
    choice = f"theme:{found.pool.path.stem}:{found.scope}"
    opened = choices.first(choice) if choices.first(choice) in kept else next(iter(kept))

    def open_theme(name: str | None) -> None:
        choices.remember(choice, name or opened)

    titles = {name: inert(f"{name} · {found.size_of(theme):.0%}") for name, theme in kept.items()}
    key = choices.widget_key(choice, opened, open_theme, titles)
    st.pills(
        t("Themes"),
        list(titles),
        default=opened,
        format_func=titles.__getitem__,
        key=key,
        required=True,
        label_visibility="collapsed",
    )
    left, right = st.columns([3, 2], gap="large")
    with left:
        key = choices.widget_key(f"map:{choice}", None, open_theme, read=_clicked)
        plots.show(_map(found, opened), t("Map of the themes"), key=key, on_select="rerun")
        st.caption(
            t("Each point is one clause of a text. Click one to open its theme. A text can have several themes.")
        )
        if not found.encoder:
            st.caption(
                t(
                    "Only shared words were used. A pretrained encoder gives better themes: "
                    "get one under Own classes, on Classify."
                )
            )
    with right:
        _theme(found, kept[opened], open_theme)


def _clicked(event: Any) -> str | None:
    points = plots.picked(event, "point")
    return points[0]["name"] if points else None


def _apart(centres: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    """A name that would be printed over another is moved down."""
    centres = centres.sort_values("y", ascending=False, ignore_index=True)
    width = np.ptp(points["x"]) / 4
    line = np.ptp(points["y"]) / 20
    for row in range(1, len(centres)):
        above = centres[:row][(centres["x"][:row] - centres["x"][row]).abs() < width]
        centres.loc[row, "y"] = min([centres["y"][row], *(above["y"] - line)])
    return centres


def _map(found: PoolThemes, opened: str) -> Any:
    points = pd.DataFrame(found.points)
    points = points.assign(name=points["theme"].map(dict(enumerate(found.names))).fillna("")).query("name != ''")
    points["opened"] = points["name"] == opened
    names = [name for name in dict.fromkeys(found.names) if name]
    scale = alt.Scale(domain=names, range=[COLOURS[found.names.index(name) % len(COLOURS)] for name in names])
    across = alt.X("x:Q", axis=None)
    up = alt.Y("y:Q", axis=None)
    dots = (
        alt.Chart(points, height=400)
        .mark_circle(size=70, cursor="pointer")
        .encode(
            across,
            up,
            alt.Color("name:N", scale=scale, legend=None),
            opacity=alt.condition(alt.datum.opened, alt.value(0.95), alt.value(0.35)),
            tooltip=[alt.Tooltip("text", title=t("Text")), alt.Tooltip("name", title=t("Theme"))],
        )
    )
    centres = _apart(points.groupby("name", as_index=False)[["x", "y"]].median(), points)
    titles = (
        alt.Chart(centres)
        .mark_text(color=INK, fontSize=14, fontWeight="bold", cursor="pointer")
        .encode(across, up, text="name:N")
    )
    return (dots + titles).add_params(alt.selection_point("point", fields=["name"], clear=False))


def _theme(found: PoolThemes, theme: Theme, open_theme: Callable[[str | None], None]) -> None:
    def rename(name: str | None) -> None:
        if name and name.strip():
            notices.attempt(found.rename, theme.name, name)
            open_theme(" ".join(name.split()))

    of_theme = f"{found.pool.path.stem}:{found.scope}:{theme.name}"
    st.text_input(t("Name"), theme.name, LONGEST_CLASS, choices.widget_key(f"name:{of_theme}", theme.name, rename))
    with st.container(horizontal=True, vertical_alignment="center"):
        others = [one.name for one in found.kept if one.name != theme.name]
        key = choices.widget_key(f"into:{of_theme}", None, rename, others)
        title = t("Merge it into")
        st.selectbox(title, others, None, key=key, placeholder=title, label_visibility="collapsed")
        proposed = found.proposed[found.names.index(theme.name)].name  # so that the button outlasts a renaming
        key = f"drop:{found.pool.path.stem}:{found.scope}:{proposed}"
        st.button(t("Drop it"), key, on_click=notices.on_press(found.drop, theme.name))
    st.caption(
        m(
            "Roughly {share:.0%} of these texts. Words: {words}",
            share=found.size_of(theme),
            words=", ".join(theme.words[:12]),
        )
    )
    for example in theme.examples[:6]:
        html.quote(example)
