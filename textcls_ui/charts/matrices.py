"""Matrices, with their numbers or as colours alone."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from rich.cells import cell_len

from textcls_ui.charts.palette import FAINT, INK, NEGATIVE, PINK, POSITIVE, VIOLET
from textcls_ui.shell.translations import t

_FEW = 6  # classes whose matrix fits in half a page
_LETTERS_ACROSS = 36  # that fit above it; a Chinese character counts as two
_LABEL_PIXELS = 260
_DARKEST = 0.6  # of a cell's colour, so that its number keeps a contrast of 4.5:1


def is_wide(labels: Sequence[Any]) -> bool:
    """Whether a matrix of these needs the page's whole width, and slanted labels so that they do not overprint."""
    return len(labels) > _FEW or len(labels) * max(cell_len(str(label)) for label in labels) > _LETTERS_ACROSS


def grid(
    values: np.ndarray,
    rows: Sequence[Any],
    columns: Sequence[Any],
    titles: Sequence[str],
    shown: str,
    signed: bool = False,
    marked: tuple[int, int] | None = None,
    rates: bool = False,
) -> Any:
    """A matrix with a number in each cell. `titles` are the rows', the columns' and the values'.

    Its selection `cell` holds the indices `i` and `j`. The cell `marked` has a frame. `rates` are shaded
    from 0 to 1, and a 0 among them is shown.
    """
    i, j = np.nonzero(values) if values.size > 2500 else (index.ravel() for index in np.indices(values.shape))
    rows = [str(row) for row in rows]
    columns = [str(column) for column in columns]
    table = pd.DataFrame(
        {"i": i, "j": j, "row": np.array(rows)[i], "column": np.array(columns)[j], "value": values[i, j]}
    )
    low = 0 if signed or not np.nanmin(values) else np.nanmin(values)
    top = np.nanmax(np.abs(values)) or 1
    if np.issubdtype(values.dtype, np.integer):
        low = 0
    if rates:
        low = 0
        top = 1
        table = table.dropna()
    table["shade"] = (np.sqrt((table["value"].abs() - low) / ((top - low) or 1)) * _DARKEST + 0.04).fillna(0)
    table["marked"] = [cell == marked for cell in zip(table["i"], table["j"], strict=True)]
    many = is_wide(columns)
    base = alt.Chart(table, height=alt.Step(int(np.clip(240 // len(rows), 28 if rates else 20, 100)))).encode(
        alt.X(
            "column:N",
            title=None if rates else titles[1],
            scale=alt.Scale(domain=columns),
            axis=alt.Axis(orient="top", labelAngle=-40 * many, labelOverlap=False, labelLimit=_LABEL_PIXELS),
        ),
        alt.Y(
            "row:N",
            title=None if rates else titles[0],
            scale=alt.Scale(domain=rows),
            axis=alt.Axis(labelOverlap=False, labelLimit=_LABEL_PIXELS),
        ),
        tooltip=[
            alt.Tooltip("row", title=titles[0]),
            alt.Tooltip("column", title=titles[1]),
            alt.Tooltip("value", title=titles[2], format=shown),
        ],
    )
    cell = alt.selection_point("cell", fields=["i", "j"], empty=False, clear=False)  # a double click picks too
    boxes = base.mark_rect(cursor="pointer", strokeWidth=3).encode(
        fill=alt.condition(alt.datum.value < 0, alt.value(NEGATIVE), alt.value(POSITIVE if signed else VIOLET)),
        fillOpacity=alt.FillOpacity("shade:Q", scale=None),
        stroke=alt.condition(alt.datum.marked, alt.value(PINK), alt.value(None)),
    )
    if len(columns) > 30:
        return boxes.add_params(cell)
    numbers = base.mark_text(
        fontSize=11 if len(columns) > 12 else 20 if len(columns) <= 3 and not rates else 15, color=INK, cursor="pointer"
    )
    numbers = numbers.encode(alt.Text("value:Q", format=shown)).transform_filter(
        alt.datum.value != 0 if len(columns) > _FEW and not rates else "true"
    )
    return boxes.add_params(cell) + numbers


def activations(values: np.ndarray, rows: Sequence[str], top: float | None = None, legend: bool = True) -> Any:
    """[rows, numbers] as colours, without the numbers. `top` is the end of the scale."""
    i, j = (index.ravel() for index in np.indices(values.shape))
    places = np.array([f"{place}\u2060{name}" for place, name in enumerate(rows)])
    table = pd.DataFrame({"place": places[i], "number": j + 1, "value": values[i, j].round(4)})
    top = top or float(np.abs(values).max()) or 1
    scale = alt.Scale(domain=[-top, 0, top], range=[NEGATIVE, FAINT, POSITIVE], interpolate="rgb", clamp=True)
    axis = alt.Axis(labelExpr="slice(datum.label, indexof(datum.label, '\u2060') + 1)", labelOverlap=False)
    return (
        alt.Chart(table, height=alt.Step(17 if len(rows) > 6 else 30))
        .mark_rect()
        .encode(
            alt.X("number:O", axis=None),
            alt.Y("place:N", title=None, sort=None, axis=axis),
            alt.Color(
                "value:Q",
                scale=scale,
                legend=alt.Legend(title=None, orient="bottom", gradientThickness=8) if legend else None,
            ),
            tooltip=[alt.Tooltip("number", title="#"), alt.Tooltip("value", title=t("value"))],
        )
    )
