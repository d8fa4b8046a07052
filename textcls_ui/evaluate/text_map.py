"""A map of the texts, on which a box opens those inside it."""

from typing import Any

import streamlit as st

from textcls_core.evaluation import mistakes
from textcls_ui.charts import plots, zooming
from textcls_ui.evaluate.source import Evaluated
from textcls_ui.parts import results
from textcls_ui.shell import choices, resources
from textcls_ui.shell.translations import t


def _box(event: Any) -> list[float] | None:
    """Left, right, bottom and top."""
    boxes = plots.picked(event, "box")
    return [*sorted(boxes[-1]["x"]), *sorted(boxes[-1]["y"])] if boxes else None


def show(evaluated: Evaluated) -> None:
    if (rows := evaluated.with_texts()) is None:
        return
    trained = resources.model(evaluated.checkpoint).trained_
    points = resources.cached(
        ("map", evaluated.identity), lambda on_progress: mistakes.text_map(rows, trained, on_progress)
    )
    named = points.assign(**{column: points[column].map(evaluated.label_name) for column in ("label", "predicted")})
    left, right = st.columns([3, 2], gap="large")
    with left:
        name = f"area:{evaluated.name}"
        area = [float(edge) for edge in choices.get(name)]
        key = choices.widget_key(name, None, lambda box: choices.remember(name, *map(str, box or [])), read=_box)
        chart = zooming.text_map(named, list(dict.fromkeys(evaluated.label_titles.values())), area)
        plots.show(chart, t("Map of the texts"), key=key, on_select="rerun", selection_mode="box")
        st.caption(
            t(
                "{count:,} texts, placed by t-SNE of the model's document vectors. Near points look alike to the "
                "model; long distances mean little. A cross is a mistake.",
                count=len(points),
            )
        )
    with right:
        if not area:
            st.info(t("Drag a box over some points to read their texts."))
            return
        inside = points[points["x"].between(*area[:2]) & points["y"].between(*area[2:])]
        st.caption(t("Texts selected: {count:,}", count=len(inside)))
        results.texts(inside.sort_values("right"), [evaluated.checkpoint], "map")
