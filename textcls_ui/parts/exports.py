"""Tables that can be taken away. Streamlit's own export would leave formulas live, so ours stands in for it."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from textcls_core.data.writing import as_csv, as_latex
from textcls_ui.shell import choices

PERCENT_FORMAT = "%.1f%%"  # Streamlit's own "percent" would write 51% beside 53.08%
LOOKS: dict[str, Any] = {"on_click": "ignore", "type": "tertiary", "icon": ":material/download:"}


def buttons(rows: Sequence[Sequence[Any]], name: str, scores: bool = False) -> None:
    """The first row is the header. `name` is the file's."""
    key = choices.numbered(name)
    with st.container(horizontal=True, horizontal_alignment="right"):
        st.download_button("CSV", lambda: as_csv(rows), f"{name}.csv", "text/csv", f"csv:{key}", **LOOKS)
        if scores:
            st.download_button("LaTeX", lambda: as_latex(rows), f"{name}.tex", "text/x-tex", f"tex:{key}", **LOOKS)


def table(frame: pd.DataFrame, name: str, scores: bool = False, **settings: Any) -> Any:
    """`st.dataframe`, with its downloads under it. Those keep shares as fractions."""
    columns = settings.get("column_config", {})
    shares = [name for name in frame.columns if _is_share(columns.get(name))]
    in_per_cent = frame.copy()
    in_per_cent[shares] = 100 * frame[shares].astype(float)
    with st.container(gap=None):
        shown = st.dataframe(in_per_cent, hide_index=True, placeholder="", **settings)
        buttons(_rows(frame, columns), name, scores)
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
