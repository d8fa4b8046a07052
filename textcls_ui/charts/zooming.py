"""Plotly figures, for where zooming and hovering matter. Plotly reads markup, so all text goes through `plain`."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import cycle
from typing import Any

import pandas as pd

from textcls_core.text.showing import as_shown
from textcls_ui.charts.palette import COLOURS, GREY
from textcls_ui.shell.translations import t

Figure = dict[str, Any]

_HIDDEN: dict[str, Any] = {"visible": False}
_FONT = {"size": 15}


def plain(text: object) -> str:
    """Not a tag, a formula or a field of a hover template."""
    return escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def _figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> Figure:
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "font": _FONT}
    margin = {"l": 0, "r": 0, "t": 50, "b": 0}
    # With one `uirevision`, a zoom outlasts the next epoch.
    usual = {"height": height, "legend": legend, "margin": margin, "font": _FONT, "uirevision": 1}
    return {"data": traces, "layout": usual | layout}


def widened(low: float, high: float) -> list[float]:
    """Return the ends of an axis of shares. It spans at least ten points, so that noise looks like noise."""
    middle = min(0.95, max(0.05, (low + high) / 2))
    return [max(0, min(low, middle - 0.05)), min(1, max(high, middle + 0.05))]


def curves(points: Iterable[tuple[float, float, str]], title: str, percent: bool, colours: Mapping[str, str]) -> Figure:
    """Each point is an epoch, a value, and the name of its line."""
    lines = pd.DataFrame(points, columns=["x", "y", "line"]).groupby("line", sort=False)
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "name": plain(name),
            "x": line["x"].tolist(),
            "y": line["y"].tolist(),
            "mode": "lines+markers" if len(line) <= 30 else "lines",
            "line": {"color": colours[name], "width": 3},
        }
        for name, line in lines
    ]
    values = {
        "title": {"text": plain(title), "font": _FONT},
        "tickfont": _FONT,
        "tickformat": ".2~%" if percent else "",
        "hoverformat": ".1%" if percent else ".3f",
    }
    if percent and traces:
        heights = [height for trace in traces for height in trace["y"]]
        values["autorangeoptions"] = {"clipmin": 0, "clipmax": 1.005, "include": widened(min(heights), max(heights))}
    epochs: dict[str, Any] = {"title": {"text": t("Epoch"), "font": _FONT}, "tickfont": _FONT, "hoverformat": ".2~f"}
    if traces and 2 <= max(trace["x"][-1] for trace in traces) <= 6:
        epochs["dtick"] = 1
    return _figure(traces, 320, xaxis=epochs, yaxis=values, hovermode="x unified", showlegend=True)


def text_map(points: pd.DataFrame, labels: Sequence[str], area: Sequence[float]) -> Figure:
    """Columns: x, y, text, label, predicted, right. `area` is a box to shade: left, right, bottom and top."""
    titles = t("True label"), t("Predicted label")
    tip = "%{{text}}<br>{}: %{{customdata[0]}}<br>{}: %{{customdata[1]}}".format(*titles)
    traces = []
    for label, colour in zip(labels, cycle(COLOURS)):
        some = points[points["label"] == label]
        symbols = ["circle" if right else "x" for right in some["right"]]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": plain(label),
                "x": some["x"].tolist(),
                "y": some["y"].tolist(),
                "text": [plain(as_shown(text)[:60]) for text in some["text"]],
                "customdata": [[plain(label), plain(predicted)] for predicted in some["predicted"]],
                "hovertemplate": f"{tip}<extra></extra>",
                "marker": {"color": colour, "symbol": symbols, "size": 7, "opacity": 0.75},
            }
        )
    box = dict(zip(("x0", "x1", "y0", "y1"), area, strict=False))
    shapes = [box | {"type": "rect", "fillcolor": GREY, "opacity": 0.2, "line": {"width": 0}}] if area else []
    return _figure(traces, 520, xaxis=_HIDDEN, yaxis=_HIDDEN, dragmode="select", shapes=shapes, showlegend=True)


def word_graph(nodes: pd.DataFrame, edges: pd.DataFrame, kinds: Mapping[str, str]) -> Figure:
    """Nodes have x, y, word and kind. Edges run from x, y to x2, y2, and have a kind and a weight."""
    ends = {axis: [end for pair in edges[[axis, f"{axis}2"]].to_numpy() for end in (*pair, None)] for axis in "xy"}
    middles = {axis: ((edges[axis] + edges[f"{axis}2"]) / 2).tolist() for axis in "xy"}
    weights = [f"{plain(kind)} {weight:.2f}" for kind, weight in zip(edges["kind"], edges["weight"], strict=True)]
    unlisted = {"type": "scatter", "showlegend": False}
    traces = [
        unlisted | ends | {"mode": "lines", "line": {"color": GREY, "width": 1}, "hoverinfo": "skip"},
        unlisted
        | middles
        | {"mode": "markers", "marker": {"color": GREY, "size": 4}, "text": weights, "hoverinfo": "text"},
    ]
    for (kind, name), colour in zip(kinds.items(), COLOURS, strict=False):
        some = nodes[nodes["kind"] == kind]
        side = "middle right" if kind == "neighbour" else "top center"
        looks = {"mode": "markers+text", "textposition": side, "marker": {"color": colour, "size": 12}}
        words = {"name": plain(name), "text": [plain(word) for word in some["word"]], "hoverinfo": "text"}
        traces.append({"type": "scatter", "x": some["x"].tolist(), "y": some["y"].tolist()} | looks | words)
    return _figure(traces, 560, xaxis=_HIDDEN | {"range": [-0.4, 2.9]}, yaxis=_HIDDEN, dragmode="pan")
