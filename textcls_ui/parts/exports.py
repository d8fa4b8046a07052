"""Tables that can be taken away. Streamlit's own export would leave formulas live, so ours stands in for it."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from textcls_core.data.writing import LATEX_GAP, as_csv, as_latex
from textcls_ui.shell import choices

PERCENT_FORMAT = "%.1f%%"  # Streamlit's own "percent" would write 51% beside 53.08%
LOOKS: dict[str, Any] = {"on_click": "ignore", "type": "tertiary", "icon": ":material/download:"}

Rows = Sequence[Sequence[Any]]  # the first is the header
Settings = Mapping[str, Mapping[str, str]]  # by model and setting, all in the app's words


def buttons(rows: Rows, name: str, scores: bool = False, compared: Settings | None = None) -> None:
    """`name` is the file's. If the first column names `compared` models, their settings go into the files too."""
    key = choices.numbered(name)
    with st.container(horizontal=True, horizontal_alignment="right"):
        st.download_button("CSV", lambda: _csv(rows, compared), f"{name}.csv", "text/csv", f"csv:{key}", **LOOKS)
        if scores:
            st.download_button(
                "LaTeX", lambda: _latex(rows, compared), f"{name}.tex", "text/x-tex", f"tex:{key}", **LOOKS
            )


def _csv(rows: Rows, compared: Settings | None) -> bytes:
    """Each setting gets a column."""
    if not compared:
        return as_csv(rows)
    header, *body = rows
    names = [name for name in next(iter(compared.values())) if name not in header]
    return as_csv([[*header, *names], *([*row, *(compared[row[0]][name] for name in names)] for row in body)])


def _latex(rows: Rows, compared: Settings | None) -> str:
    """The settings get a table of their own, since one table would be too wide for a page."""
    if not compared:
        return as_latex(rows)
    settings = [["", *compared]]
    for name in next(iter(compared.values())):
        settings.append([name, *(values[name] for values in compared.values())])
    return as_latex(rows) + LATEX_GAP + as_latex(settings)


def table(
    frame: pd.DataFrame, name: str, scores: bool = False, compared: Settings | None = None, **settings: Any
) -> Any:
    """Draw `st.dataframe`, with its downloads under it. Those keep shares as fractions."""
    columns = settings.get("column_config", {})
    shares = [name for name in frame.columns if _is_share(columns.get(name))]
    in_per_cent = frame.copy()
    in_per_cent[shares] = 100 * frame[shares].astype(float)
    with st.container(gap=None):
        shown = st.dataframe(in_per_cent, hide_index=True, placeholder="", **settings)
        buttons(_rows(frame, columns), name, scores, compared)
    return shown


def _is_share(column: Any) -> bool:
    return isinstance(column, dict) and (column.get("type_config") or {}).get("format") == PERCENT_FORMAT


def _rows(frame: pd.DataFrame, columns: Mapping[str, Any]) -> list[list[Any]]:
    """Under the titles that are shown, and without the columns that are hidden."""
    kept = [name for name in frame.columns if columns.get(name, name) is not None]
    titles = [columns.get(name, name) for name in kept]
    header = [
        (title.get("label") or name) if isinstance(title, dict) else title
        for name, title in zip(kept, titles, strict=True)
    ]
    return [header, *frame[kept].round(4).astype(object).where(frame[kept].notna(), None).to_numpy().tolist()]
