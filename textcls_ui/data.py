"""The Data page: adding a corpus, browsing those that there are, and what to know about one before training on it."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from textcls_core.data.catalogue import CATALOGUE, CatalogueEntry
from textcls_core.data.checks import Checks
from textcls_core.data.corpus import Corpus, is_available
from textcls_core.data.library import LONGEST_NAME, Library, SavedCorpus
from textcls_core.data.multi_label import is_packed, unpack
from textcls_core.data.writing import XLSX_CHARACTERS, XLSX_ROWS
from textcls_core.evaluation.mistakes import containing
from textcls_core.models.registry import MODELS
from textcls_core.runs import classroom, queue
from textcls_core.system.messages import Message
from textcls_core.text.language import LANGUAGE_NAMES
from textcls_core.text.showing import as_shown
from textcls_ui.charts import plots
from textcls_ui.charts.palette import PINK, VIOLET
from textcls_ui.parts import deleting, exports, files, html, names, pickers, relabelling, uploads
from textcls_ui.shell import choices, navigation, notices, resources, visitor, widgets
from textcls_ui.shell.translations import core, inert, label_namer, language, t

_SHOWN_CLASSES = 40
_SHOWN_ROWS = 200
_PER_PAGE = 200
_LONGEST_CELL = 2000


def upload() -> None:
    steps = {
        t("Upload a file"): t("It needs a column of texts and a column of labels."),
        t("Read the checks"): t("They find repeated texts, conflicting labels and rare classes."),
        t("Save it and train"): t("Start with the SVM. It trains in seconds, and it is the baseline to beat."),
    }
    if not (file := uploads.read("data", labelled=True, steps=steps, sample=language())):
        return
    corpus = file.corpus()
    library = Library(visitor.owner())
    checked = _summary(corpus, file.identity)
    merges = _offer_merge(corpus)
    rows = relabelling.changed_rows(corpus, {}, merges)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        suggested = library.free_name(corpus.name, rows)
        name = widgets.text(t("Name"), f"name:{file.files.digest}", suggested, max_chars=LONGEST_NAME, width=320)
        pressed = st.button(t("Save and go to Train"), type="primary", disabled=len(corpus.labels) < 2)
    if pressed:
        with notices.guarded():
            earlier = corpus.rows["label"] if merges else None
            saved = classroom.save_corpus(library.owner, name, rows, earlier=earlier)
            navigation.go("Train", {"task": [saved], "train": [], "mode": []})
    _views(checked, file.identity, pd.Series(dtype=str))


def browse() -> None:
    library = Library(visitor.owner())
    _corpora_table(library)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = pickers.pick_corpus(label_visibility="collapsed", width=320)
        navigation.button(t("Train on it"), "Train", {"task": [name]})
        if name in library:
            consequence = t(
                "Its texts go, and so does all that was cached from them. "
                "Its models stay, but a stopped run can no longer be resumed."
            )
            deleting.button(name, consequence, _delete, library, name, library.stamp(name))
    if corpus := pickers.corpus_if_here(name):
        html.source(name)
        if name in CATALOGUE:
            st.caption(inert(f"{corpus.credit}. {core(CATALOGUE[name].terms)}"))
        identity = resources.corpus_identity(name)
        checked = _summary(corpus, identity)
        _offer_merge(corpus)
        _views(checked, identity, library.earlier_labels(name))


def _delete(library: Library, name: str, stamp: int) -> None:
    queue.delete_corpus(library, name, stamp)
    choices.forget("task")
    notices.later(Message("Deleted {name}.", name=name), "success")


def _corpora_table(library: Library) -> None:
    corpora: list[SavedCorpus | CatalogueEntry] = [*library.saved(), *CATALOGUE.values()]
    rows = [
        {
            t("Corpus"): names.corpus(one.name),
            t("Name to type"): one.name,
            t("Language"): core(LANGUAGE_NAMES[one.language]),
            t("Classes"): one.classes,
            t("Texts"): one.texts,
            t("On this machine"): is_available(one.name, library.owner),
            t("Credit"): one.credit,
            t("Terms"): core(getattr(one, "terms", "")),
        }
        for one in corpora
    ]
    exports.table(pd.DataFrame(rows), "corpora", height=215)


def _summary(corpus: Corpus, identity: Hashable) -> Checks:
    """Its counts and its warnings."""

    def checked(_: object) -> tuple[Checks, list[str]]:
        checks = Checks(corpus)
        return checks, checks.advice()

    checks, advice = resources.cached(("checks", identity), checked, resources.CORPORA)
    counts = {
        t("Texts"): len(corpus.rows),
        t("Classes"): len(checks.balance),
        t("Skipped rows"): sum(map(len, corpus.skipped.values())),
    }
    counts |= {
        t("Repeated rows"): checks.repeated_rows,
        t("Conflicting labels"): len(checks.conflicts),
        t("In two splits"): len(checks.shared),
    }
    for column, (name, count) in zip(st.columns(len(counts)), counts.items(), strict=True):
        column.metric(name, f"{count:,}")
    notices.warn([*corpus.notes(), *advice])
    return checks


def _offer_merge(corpus: Corpus) -> dict[str, str]:
    """It returns the merge that is chosen, if any."""
    if len(corpus.labels) <= 2 or corpus.multi_label:
        return {}
    with st.expander(t("Merge two classes")):
        name_of = label_namer(corpus.name)
        merges = relabelling.pick_merge(corpus, {label: name_of(label) for label in corpus.labels})
        with notices.guarded():
            relabelling.save(corpus, {}, merges)
    return merges


def _views(checks: Checks, identity: Hashable, earlier: pd.Series) -> None:
    """`earlier` are the labels that its corrected rows had before."""
    corpus = checks.corpus
    tabs: dict[str, tuple[str, Callable[[Checks], None]]] = {
        "balance": (t("Class balance"), _balance),
        "lengths": (t("Lengths"), _lengths),
        "words": (t("Telling words"), _words),
        "repeats": (t("Repeats"), _repeats),
        "texts": (t("Texts"), lambda _: _search(corpus, identity)),
    }
    if len(earlier):
        tabs["changes"] = t("Changed labels"), lambda _: _changes(corpus, earlier)
    widgets.show_tab("check", tabs, checks)


def _balance(checks: Checks) -> None:
    table = (
        checks.balance.head(_SHOWN_CLASSES)
        .rename(label_namer(checks.corpus.name))
        .rename(columns=_split_titles())
        .reset_index()
        .melt("label", var_name="part", value_name="texts")
    )
    chart = (
        alt.Chart(table, height=alt.Step(26))
        .mark_bar()
        .encode(
            alt.Y("label:N", title=None, sort=None, axis=alt.Axis(labelLimit=260)),
            alt.X("texts:Q", title=t("Texts")),
            plots.colour("part", _split_titles().values()),
            tooltip=[
                alt.Tooltip("label", title=t("Label")),
                alt.Tooltip("part", title=" "),
                alt.Tooltip("texts", title=t("Texts")),
            ],
        )
    )
    plots.show(chart, t("Class balance"))
    if len(checks.balance) > _SHOWN_CLASSES:
        st.caption(t("The first {count} are shown.", count=_SHOWN_CLASSES))
    st.caption(
        t(
            "{train:,} texts to train on, {validation:,} to choose settings with, and {test:,} for the final score.",
            **checks.split_sizes,
        )
    )
    if checks.corpus.multi_label:
        st.caption(t("In the chart, a text counts once for each of its labels."))


def _lengths(checks: Checks) -> None:
    with st.container(horizontal=True):
        model = widgets.select(t("Model"), "train", {name: names.model(name) for name in MODELS}, width=240)
        presets = {preset: core(title) for preset, title in pickers.PRESET_TITLES.items()}
        options = MODELS[model].resolve(widgets.select(t("Preset"), "preset", presets, width=240))
    with st.spinner(t("Working…")):
        lengths = checks.lengths(options.unit)
    st.markdown(
        t(
            "This model reads {limit:,} tokens of each text, so **{share:.0%}** of the texts are cut short. The "
            "median text has {median:,.0f}.",
            limit=options.max_length,
            share=(lengths > options.max_length).mean(),
            median=np.median(lengths),
        )
    )
    counts, edges = np.histogram(np.minimum(lengths, np.quantile(lengths, 0.99)), 40)
    chart = alt.Chart(pd.DataFrame({"x": edges[:-1], "x2": edges[1:], "texts": counts}), height=240).mark_rect(
        color=VIOLET
    )
    chart = chart.encode(
        alt.X("x:Q", title=t("Tokens in a text")),
        alt.X2("x2"),
        alt.Y("texts:Q", title=t("Texts in a sample")),
        alt.Y2(datum=0),
    )
    limit = alt.Chart(pd.DataFrame({"x": [options.max_length]})).mark_rule(color=PINK, strokeWidth=2).encode(x="x:Q")
    plots.show(chart + limit if options.max_length < 3 * edges[-1] else chart, t("Lengths"))


def _words(checks: Checks) -> None:
    with st.spinner(t("Working…")):
        name = label_namer(checks.corpus.name)
        telling = [(name(label), "  ".join(words)) for label, words in checks.telling_words.items()]
    exports.table(pd.DataFrame(telling, columns=[t("Label"), t("Telling words")]), "telling-words")
    st.caption(
        t(
            "Words that are much commoner in one class. A word that merely names the label, or a signature, will let "
            "a model cheat."
        )
    )


def _repeats(checks: Checks) -> None:
    titles: dict[str, Any] = {
        "text": st.column_config.TextColumn(t("Text"), width="large"),
        "times": t("Times"),
        "labels": t("Labels"),
        "splits": t("Splits"),
    }
    found = {
        t("Conflicting labels"): checks.conflicts,
        t("In two splits"): checks.shared,
        t("Repeated texts"): checks.repeats,
    }
    if len(checks.shared):
        st.caption(t("A validation or test text that a model saw in training is left out of its scores."))
    for title, table in found.items():
        st.markdown(f"**{title}: {len(table):,}**")
        if len(table) > _SHOWN_ROWS:
            st.caption(t("The first {count} are shown.", count=_SHOWN_ROWS))
        if len(table):
            first = table.head(_SHOWN_ROWS)
            exports.table(first.assign(text=first["text"].map(as_shown)), "rows", column_config=titles)


def _split_titles() -> dict[str, str]:
    return {"train": t("train"), "validation": t("validation"), "test": t("test")}


def _search(corpus: Corpus, identity: Hashable) -> None:
    rows = corpus.rows
    name = label_namer(corpus.name)
    labels = {label: name(label) for label in sorted(corpus.labels)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        phrase = widgets.text(t("Search for a phrase"), "search", max_chars=200)
        split = widgets.select_or_none(t("Split"), "split", _split_titles(), placeholder=t("All"), width=160)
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
    _rows_table(corpus, rows)
    _downloads(corpus.name, corpus.rows)


def _changes(corpus: Corpus, earlier: pd.Series) -> None:
    rows = corpus.rows.iloc[earlier.index].assign(earlier_label=earlier.to_numpy())
    st.caption(t("Rows whose label was changed when this corpus was made: {count:,}.", count=len(rows)))
    _rows_table(corpus, rows)
    _downloads(f"{corpus.name}-changes", rows)


def _rows_table(corpus: Corpus, rows: pd.DataFrame) -> None:
    place = st.container()
    rows = rows.iloc[widgets.page_of(f"page:{corpus.name}:{len(rows)}", len(rows), _PER_PAGE)]
    table = {t("Row"): rows.index + 1, t("Split"): rows["split"].map(_split_titles())}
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
