"""Lines, bars and intervals."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from textcls_core.system.templating import render
from textcls_ui.charts import zooming
from textcls_ui.charts.palette import COLOURS, PINK, VIOLET
from textcls_ui.parts.exports import PERCENT_FORMAT
from textcls_ui.shell.translations import t

PERCENT = alt.Axis(format=".2~%", tickCount=6)
_TYPE: dict[str, Any] = {"labelFontSize": 14, "titleFontSize": 15}  # it can be read from the back of a room
_PLOTLY = {"displaylogo": False, "modeBarButtonsToRemove": ["toImage", "lasso2d"]}


class VegaLite(dict[str, Any]):
    """A chart's specification, written out. It is drawn far sooner than one of Altair's."""


def show(chart: Any, description: str, **settings: Any) -> Any:
    """An Altair or Vega-Lite chart, or a Plotly figure, with the buttons that save it. saving.js answers those."""
    with st.container(gap=None):
        if isinstance(chart, alt.Chart | alt.LayerChart):
            chart = chart.configure(axis=_TYPE, legend=_TYPE)
            event: Any = st.altair_chart(chart, width="stretch", alt=description, **settings)
        elif isinstance(chart, VegaLite):
            event = st.vega_lite_chart(dict(chart), width="stretch", alt=description)
        else:
            event = st.plotly_chart(chart, alt=description, config=_PLOTLY, **settings)
        file = "-".join(re.findall(r"\w+", description.lower())) or "chart"
        st.html(render("parts.html", "save_buttons", "textcls_ui", file=file))
    return event


def picked(event: Any, name: str) -> Any:
    """What a chart's named selection holds."""
    return (event or {}).get("selection", {}).get(name) or None


def fitted(table: pd.DataFrame, percent: bool = True, zero: bool = False) -> alt.Scale:
    """A scale that holds all of a table's values, with a little room. One of shares never passes 100%."""
    low = min(table.min(axis=None), 0 if zero else math.inf)
    high = table.max(axis=None)
    if math.isnan(high):
        return alt.Scale()
    room = 0.06 * (high - low) or 0.01
    ends = zooming.widened(low - room, high + room) if percent else [low - room, high + room]
    return alt.Scale(domain=[float(end) for end in ends], nice=False)


def colour(field: str, names: Iterable[Any], title: str | None = None, colours: Iterable[str] = COLOURS) -> alt.Color:
    return alt.Color(
        f"{field}:N",
        title=title,
        scale=alt.Scale(domain=list(names), range=list(colours)),
        legend=alt.Legend(orient="bottom", columns=3, labelLimit=240, symbolOpacity=1),
    )


def lines(
    table: pd.DataFrame,
    x: str,
    y: str,
    percent: bool = True,
    height: int = 320,
    whole: bool = False,
    logarithmic: bool = False,
    colours: Mapping[str, str] | None = None,
) -> Any:
    """Columns: x, y, line; and low and high for a band."""
    axis = alt.Axis(tickMinStep=1, format="d") if whole else alt.Axis()
    scale = alt.Scale(zero=False, nice=False)
    if logarithmic:
        axis = alt.Axis(values=sorted(set(table["x"])), format=",d")
        scale = alt.Scale(type="log", nice=False, padding=12)
    base = alt.Chart(table, height=height).encode(
        alt.X("x:Q", title=x, scale=scale, axis=axis),
        colour("line", colours, colours=colours.values()) if colours else colour("line", table["line"].unique()),
    )
    heights = fitted(table.filter(["y", "low", "high"]), percent)
    shown = ".1%" if percent else ".3f"
    tips = [
        alt.Tooltip("line", title=" "),
        alt.Tooltip("x", title=x, format=".3~f"),
        alt.Tooltip("y", title=y, format=shown),
    ]
    y_axis = alt.Y("y:Q", title=y, scale=heights, axis=PERCENT if percent else alt.Axis())
    drawn = base.mark_line(strokeWidth=3).encode(y_axis)
    few = table[table.groupby("line")["x"].transform("size") <= 30]
    drawn += base.properties(data=few).mark_circle(size=45, opacity=1).encode(y_axis, tooltip=tips)
    if "low" in table:
        return base.mark_area(opacity=0.18).encode(alt.Y("low:Q", title=y, scale=heights), alt.Y2("high")) + drawn
    return drawn


def intervals(table: pd.DataFrame, title: str, percent: bool = True, zero: bool = False) -> Any:
    """Columns: name, value, low, high. A dot with its interval, since a bar from zero would hide the differences."""
    shown = ".1%" if percent else ".2f"
    base = alt.Chart(table, height=alt.Step(30)).encode(
        alt.Y("name:N", title=None, sort=None, axis=alt.Axis(labelLimit=330)),
        tooltip=[
            alt.Tooltip("name", title=" "),
            *(
                alt.Tooltip(field, title=name, format=shown)
                for field, name in (("value", title), ("low", t("Lowest")), ("high", t("Highest")))
            ),
        ],
    )
    across = fitted(table[["value", "low", "high"]], percent, zero)
    scale = {"title": title, "scale": across, "axis": PERCENT if percent else alt.Axis()}
    spans = base.mark_rule(color=VIOLET, strokeWidth=2).encode(alt.X("low:Q", **scale), alt.X2("high"))  # type: ignore[arg-type]
    return spans + base.mark_circle(color=VIOLET, size=110, opacity=1).encode(alt.X("value:Q", **scale))  # type: ignore[arg-type]


def bars(table: pd.DataFrame, title: str, shown: str = ".1%", domain: Sequence[float] | None = None) -> Any:
    """Columns: name, value; and low and high for a whisker. Names may repeat, so rows are placed by number."""
    table = table.assign(place=[f"{place}\u2060{name}" for place, name in enumerate(table["name"])])
    scale = alt.Scale(domain=list(domain)) if domain else alt.Scale(nice=False)
    axis = alt.Axis(labelExpr="slice(datum.label, indexof(datum.label, '\u2060') + 1)", labelLimit=200)
    base = alt.Chart(table, height=alt.Step(24)).encode(alt.Y("place:N", title=None, sort=None, axis=axis))
    drawn = base.mark_bar(color=VIOLET).encode(
        alt.X("value:Q", title=title, axis=alt.Axis(format=shown), scale=scale),
        tooltip=[alt.Tooltip("name", title=" "), alt.Tooltip("value", title=title, format=shown)],
    )
    return (
        drawn + base.mark_rule(color=PINK, strokeWidth=2).encode(alt.X("low:Q"), alt.X2("high"))
        if "low" in table
        else drawn
    )


def percent_columns(names: Mapping[str, str]) -> dict[str, Any]:
    return {key: st.column_config.NumberColumn(name, format=PERCENT_FORMAT) for key, name in names.items()}
