"""A report on the page, with its downloads."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.reports import page
from textcls_core.reports.report import Findings
from textcls_ui.parts import exports, files
from textcls_ui.shell import widgets
from textcls_ui.shell.translations import core, label_namer, t, translator


def pick_column(name: str, columns: list[str]) -> str | None:
    titles = {column: column for column in columns}
    about = t("Dates are grouped by month.")
    return widgets.select_or_none(t("Also by"), name, titles, placeholder=t("No column"), help=about, width=260)


def title_box(file: str, title: str, key: str) -> None:
    st.text_input(t("Title"), title, 200, key, placeholder=core(page.default_title(file)), width=300)


def show(found: Findings, title: str, row: DeltaGenerator, corpus: str | None = None) -> None:
    """The downloads join the `row`."""
    wording = translator(), label_namer(corpus), title
    rows: list[list[object]] = [
        [t("Group"), t("Label"), t("Model's raw share"), t("Share"), t("95% interval, from"), t("95% interval, to")]
    ]
    for group, part in [(t("All"), found.whole), *found.groups.items()]:
        for label, one in part.shares.items():
            figures = [one.counted, *([one.share or 0, *one.interval] if one.interval else [])]
            rows.append([group, label, *(round(figure, 4) for figure in figures), *[None] * (4 - len(figures))])
    with row:
        name = f"{Path(found.file).stem}-report.html"
        files.download(t("Download the report"), partial(page.page, found, *wording), name, type="primary")
        exports.buttons(rows, "shares", scores=True)
    st.html(f"<style>{page.STYLE}</style>{page.body(found, *wording)}")
