"""The form in which a user checks, and changes, how an uploaded file is read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from io import BytesIO

import pandas as pd
import streamlit as st

from textcls_core import TextClsError
from textcls_core.data.corpus import Corpus, corpus_of
from textcls_core.data.reading.columns import Columns, described, read_as
from textcls_core.data.reading.decoding import COMMON_ENCODINGS
from textcls_core.data.reading.formats import check_belong_together, sheet_names
from textcls_core.data.reading.preview import Preview, preview
from textcls_core.data.reading.table import Reading, Table
from textcls_core.data.samples import ROWS, SAMPLED, sample_file
from textcls_core.data.splits import text_hash
from textcls_ui.parts import files, html
from textcls_ui.parts.files import Files
from textcls_ui.shell import choices, notices, resources, widgets
from textcls_ui.shell.translations import core, inert, t


@dataclass(frozen=True)
class Upload:
    files: Files
    reading: Reading
    table: Table
    columns: Columns

    @property
    def identity(self) -> tuple[object, ...]:
        return self.files.path, self.reading, self.columns

    def corpus(self) -> Corpus:
        return resources.cached(
            self.identity, lambda on_progress: corpus_of(self.table, self.columns, on_progress), resources.CORPORA
        )


def _one(name: str) -> str | None:
    return next(iter(choices.get(name)), None)


def _preview(uploaded: Files, reading: Reading, labelled: bool, label_set: tuple[str, ...] = ()) -> Preview:
    key = ("preview", uploaded.path, reading, labelled, label_set)
    return resources.cached(key, lambda _: preview(uploaded.path, reading, labelled, label_set), resources.TABLES)


def hold_sample(box: str, language: str, labelled: bool, rows: int = ROWS) -> None:
    """Put a sample file in a box, as if the user had uploaded it."""
    corpus = resources.corpus(SAMPLED["zh" if language == "zh" else "en"])
    upload = BytesIO(sample_file(corpus, labelled, rows))
    vars(upload).update(name=f"sample-{corpus.name}.csv", file_id="sample")
    files.held()[box] = Files.of([upload])


def read(
    box: str, labelled: bool, label_set: tuple[str, ...] = (), steps: Mapping[str, str] | None = None, sample: str = ""
) -> Upload | None:
    """None until a file is there and its columns are settled. `label_set` is that of a multi-label model.

    Until then it shows the `steps`, and offers a `sample` file in that language.
    """
    introduction = st.container()
    formats = t(
        "CSV, TSV, xlsx, JSON, JSON Lines, Parquet, fastText or plain lines; a zip with a folder for each class; or "
        "train, dev and test files together."
    )
    label = t("A file of labelled texts") if labelled else t("A file of texts")
    if not (uploaded := files.pick(box, label, help=formats)):
        st.caption(formats)
        if steps:
            with introduction:
                html.steps(steps)
        if sample and st.button(t("Try a sample file"), f"sample:{box}", icon=":material/science:", type="primary"):
            hold_sample(box, sample, labelled)
            st.rerun()
        return None
    check_belong_together(uploaded.names)
    of_file = f"file:{uploaded.digest}"
    header = {"yes": True, "no": False}.get(choices.first(f"{of_file}:header"))
    reading = Reading(sheet=_one(f"{of_file}:sheet"), encoding=_one(f"{of_file}:encoding"), header=header)
    try:
        found = _preview(uploaded, reading, labelled)
    except TextClsError:  # the boxes stay in view, since a choice in them may be the cause
        with st.container(horizontal=True):
            _table_boxes(of_file, Preview(reading, sheet_names(uploaded.path)))
        raise
    of_table = f"{of_file}:{text_hash(repr(found.table and found.table.columns))}"  # another sheet has other columns
    reading = replace(reading, text_column=tuple(choices.get(f"{of_table}:text")))
    if labelled:
        reading = replace(reading, split_column=_one(f"{of_table}:split"))
        several = choices.get(f"{of_table}:yes-no")
        reading = reading.labelled_by(several if len(several) > 1 else choices.get(f"{of_table}:label"))
        reading = (
            reading if len(several) > 1 else replace(reading, label_separator=_one(f"{of_table}:separator") or None)
        )
    found = _preview(uploaded, reading, labelled, label_set)

    with st.container(horizontal=True):
        _table_boxes(of_file, found)
        if found.table:
            _column_boxes(of_table, found.table.columns, found.reading, labelled)
    if found.table:
        first_rows = pd.DataFrame(found.rows, columns=found.table.columns)
        st.dataframe(first_rows, hide_index=True, height=143, placeholder="", alt=t("The first rows"))
        if labelled:
            _several_labels(of_table, found.table.columns)
    if found.question:
        names = ", ".join(found.question.candidates)
        advice = t("Choose from: {names}.", names=names) if names else ""
        st.info(inert(f"{core(found.question.cause)} {advice}"))
    if not (found.table and found.columns):
        return None
    st.caption(inert(core(described(read_as(found.table, found.columns)))))
    if not labelled:  # a corpus has them among its own notes
        notices.warn(found.notes)
    return Upload(uploaded, reading, found.table, found.columns)


def _table_boxes(of_file: str, found: Preview) -> None:
    encodings = {name: name for name in COMMON_ENCODINGS}
    sheets = {name: name for name in found.sheets}
    headers = {"yes": t("Names the columns"), "no": t("Is a text")}
    header = {True: "yes", False: "no", None: None}[found.reading.header]
    widgets.select_or_none(t("Encoding"), f"{of_file}:encoding", encodings, placeholder=t("Detect"))
    widgets.select_or_none(t("First row"), f"{of_file}:header", headers, header, placeholder=t("Choose"))
    if len(sheets) > 1:
        widgets.select_or_none(t("Sheet"), f"{of_file}:sheet", sheets, found.reading.sheet, placeholder=t("Choose"))


def _column_boxes(of_table: str, columns: list[str], guess: Reading, labelled: bool) -> None:
    """Each box starts at the guess, or empty where there is none."""
    names = {name: name for name in columns}
    joined = t("Pick several to join them, such as a title and a body.")
    widgets.multiselect(t("Text column"), f"{of_table}:text", names, guess.text_column, help=joined)
    if labelled:
        label = guess.label_column or None
        widgets.select_or_none(t("Label column"), f"{of_table}:label", names, label, placeholder=t("Choose"))
        splits = {"": t("None: split it for me")} | names
        widgets.select(t("Split column"), f"{of_table}:split", splits, guess.split_column or "")


def _several_labels(of_table: str, columns: list[str]) -> None:
    with st.expander(t("Multi-label: a text can have several labels")), st.container(horizontal=True):
        about = t("What stands between the labels in one cell, such as a semicolon. A list needs none.")
        widgets.text(t("Label separator"), f"{of_table}:separator", max_chars=5, help=about)
        about = t("Two or more, each of which says yes or no to the label that is its name.")
        widgets.multiselect(t("Yes/no columns"), f"{of_table}:yes-no", {name: name for name in columns}, [], help=about)
