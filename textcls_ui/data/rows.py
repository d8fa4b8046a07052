"""Every row of a corpus: to search, to download, and to see what a correction changed."""

from collections.abc import Hashable, Iterator
from typing import Any

import pandas as pd
import streamlit as st

from textcls_core.data.corpus import Corpus
from textcls_core.data.multi_label import is_packed, unpack
from textcls_core.data.writing import XLSX_CHARACTERS, XLSX_ROWS
from textcls_core.evaluation.mistakes import containing
from textcls_core.text.showing import as_shown
from textcls_ui.parts import files
from textcls_ui.shell import resources, widgets
from textcls_ui.shell.translations import label_namer, t

_PER_PAGE = 200
_LONGEST_CELL = 2000


def split_titles() -> dict[str, str]:
    return {"train": t("train"), "validation": t("validation"), "test": t("test")}


def search(corpus: Corpus, identity: Hashable) -> None:
    rows, name = corpus.rows, label_namer(corpus.name)
    labels = {label: name(label) for label in sorted(corpus.labels)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        phrase = widgets.text(t("Search for a phrase"), "search", max_chars=200)
        split = widgets.select_or_none(t("Split"), "split", split_titles(), placeholder=t("All"), width=160)
        label = widgets.select_or_none(t("Label"), f"only:{corpus.name}", labels, placeholder=t("All"), width=240)
    if phrase:
        rows = rows[resources.cached(("search", identity, phrase), lambda _: containing(corpus.rows, phrase))]
    if split:
        rows = rows[rows["split"] == split]
    if label:
        rows = rows[rows["label"].isin([some for some in set(rows["label"]) if label in unpack(some)])]
    st.caption(
        t(
            "Rows that match: {count:,} of {total:,}. The downloads hold all the rows.",
            count=len(rows),
            total=len(corpus.rows),
        )
    )
    _table(corpus, rows)
    _downloads(corpus.name, corpus.rows)


def changes(corpus: Corpus, earlier: pd.Series) -> None:
    rows = corpus.rows.iloc[earlier.index].assign(earlier_label=earlier.to_numpy())
    st.caption(t("Rows whose label was changed when this corpus was made: {count:,}.", count=len(rows)))
    _table(corpus, rows)
    _downloads(f"{corpus.name}-changes", rows)


def _table(corpus: Corpus, rows: pd.DataFrame) -> None:
    place = st.container()
    rows = rows.iloc[widgets.page_of(f"page:{corpus.name}:{len(rows)}", len(rows), _PER_PAGE)]
    table = {t("Row"): rows.index + 1, t("Split"): rows["split"].map(split_titles())}
    if "earlier_label" in rows:
        table[t("Earlier label")] = rows["earlier_label"]
    table[t("Label")] = rows["label"].map(label_namer(corpus.name))
    table[t("Text")] = rows["text"].str[:_LONGEST_CELL].map(as_shown)
    place.dataframe(pd.DataFrame(table), hide_index=True)


def _downloads(stem: str, rows: pd.DataFrame) -> None:
    def with_header() -> Iterator[Any]:
        yield list(rows.columns)
        listed = rows["label"].map(lambda label: unpack(label) if is_packed(label) else label)
        yield from rows.assign(label=listed).itertuples(index=False)

    fits_xlsx = len(rows) < XLSX_ROWS and rows["text"].str.len().max() <= XLSX_CHARACTERS
    with st.container(horizontal=True):
        files.download_rows(stem, with_header, fits_xlsx)
