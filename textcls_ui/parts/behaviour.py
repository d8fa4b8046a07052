"""Behavioural tests against models. A cell opens the texts that fail."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import is_available
from textcls_core.data.splits import text_hash
from textcls_core.evaluation.behaviour.cases import UNSURE, CheckResult, run_tests
from textcls_core.evaluation.behaviour.checking import PURPOSES, check, named_apart, sentiment_labels
from textcls_core.evaluation.behaviour.suites import MOST_BYTES, parse_suite
from textcls_core.system.messages import Message
from textcls_ui.charts import matrices, plots
from textcls_ui.parts import files, html, pickers, results
from textcls_ui.shell import choices, demo, notices, resources, visitor, widgets
from textcls_ui.shell.translations import core, inert, label_namer, m, t

Results = dict[str, CheckResult]  # by the test's name


def show(checkpoints: Sequence[Checkpoint]) -> None:
    st.caption(t("Each test tries one ability on many texts. A cell gives the share of them that the model fails."))
    place = st.container()
    found = [dict[str, CheckResult]() for _ in checkpoints]
    with st.expander(t("Add a test of your own"), expanded=bool(choices.first("suite"))):
        form, outcome = st.columns(2, gap="large")
        with form:
            suite = _own_suite(checkpoints[0])
        with outcome, notices.guarded():
            if suite.strip():
                found = [_own_results(one, suite) for one in checkpoints]
                _own_outcome(checkpoints, found)
    with place:
        for one, own in zip(checkpoints, found, strict=True):
            with notices.guarded():
                own |= _results(one)
        if any(found):
            _grid(checkpoints, found)


def _title(test: str) -> str:
    """Every test of the user's is marked, so that it has no built-in test's title in any language."""
    return core(test) if isinstance(test, Message) else t("{name} (yours)", name=test)


def _own_outcome(checkpoints: Sequence[Checkpoint], found: Sequence[Results]) -> None:
    """It stands beside the box, since the grid above is then out of sight."""
    for name in dict.fromkeys(name for some in found for name in some):
        lines = [f"**{inert(_title(name))}**", ""]
        for checkpoint, some in zip(checkpoints, found, strict=True):
            if name in some:
                lines.append(f"- {inert(pickers.model_title(checkpoint))}: {_failed(some[name])}")
        st.info("\n".join(lines))
    if any(found):
        st.caption(t("Your tests are now the first rows of the grid above."))
    else:
        st.warning(t("No text of your tests could be read."))


def _failed(result: CheckResult) -> str:
    return t("{failed:,} of {cases:,} cases fail.", failed=len(result.failures), cases=result.cases)


def _own_suite(checkpoint: Checkpoint) -> str:
    labels = checkpoint.header.labels
    example = t(
        "[Faint praise]\ntemplate = The {{thing}} was {{word}}, I suppose.\nthing = film, book\n"
        "word = fine, watchable\nexpect = {label}",
        label=sentiment_labels(labels).get("negative", labels[0]),
    )
    st.caption(t("Can you break this model? Write a template, a list of words for each gap, and the label you expect."))
    suite = widgets.text(
        t("Your tests"),
        "suite",
        "",
        st.text_area,
        placeholder=example,
        height=160,
        max_chars=demo.most_characters() or MOST_BYTES,
    )
    with st.container(horizontal=True):
        st.button(t("Run my tests"), type="primary")  # the press sends what was typed
        if suite.strip():
            files.download(t("Save as a file"), suite.encode, "suite.txt", key="suite-file")
        else:
            st.button(t("Start from the example"), on_click=notices.on_press(choices.remember, "suite", example))
    return suite


def _own_results(checkpoint: Checkpoint, suite: str) -> Results:
    demo.check_text(suite)
    tests = named_apart(parse_suite(suite))
    trained = resources.trained(checkpoint)
    key = ("own tests", resources.identity(checkpoint), suite)
    return {one.name: one for one in resources.cached(key, lambda on_progress: run_tests(trained, tests, on_progress))}


def _results(checkpoint: Checkpoint) -> Results:
    name = pickers.task_of(checkpoint)
    trained = resources.trained(checkpoint)
    is_here = checkpoint.card.corpus == name and is_available(name, visitor.owner())
    texts = resources.corpus(name).validation["text"].tolist() if is_here else []
    key = ("tests", resources.identity(checkpoint), is_here and resources.corpus_identity(name))
    return {one.name: one for one in resources.cached(key, lambda on_progress: check(trained, texts, {}, on_progress))}


def _grid(checkpoints: Sequence[Checkpoint], found: Sequence[Results]) -> None:
    tests = {str(name): _title(name) for some in found for name in some}
    models = {pickers.short_name(one): pickers.model_title(one) for one in checkpoints}
    rates = np.array([[some[name].failure_rate if name in some else np.nan for some in found] for name in tests])

    def clicked(event: Any) -> tuple[str, str] | None:
        cells = plots.picked(event, "cell")
        return (list(tests)[cells[0]["i"]], list(models)[cells[0]["j"]]) if cells else None

    def open_cell(cell: tuple[str, str]) -> None:
        choices.remember("test", cell[0])
        choices.remember("tested", cell[1])

    grid, cell = st.columns(2, gap="large")
    with cell, st.container(horizontal=True):
        test = widgets.select(t("Test"), "test", tests, list(tests)[int(np.nanargmax(rates)) // len(models)])
        model = widgets.select(t("Model"), "tested", models) if len(models) > 1 else next(iter(models))
    opened = list(tests).index(test), list(models).index(model)
    with grid:
        rows = list(tests.values())
        columns = list(models.values())
        titles = (t("Test"), t("Model"), t("Failed"))
        columns = columns if len(columns) > 1 else [t("Failed")]
        chart = matrices.grid(rates, rows, columns, titles, ".0%", marked=opened, rates=True)
        key = choices.widget_key("tests", None, open_cell, (tests, models), clicked)
        plots.show(chart, t("Behavioural tests"), key=key, on_select="rerun")
    with cell:
        if result := found[opened[1]].get(test):
            _failures(checkpoints[opened[1]], result)
        else:
            st.info(t("This test does not apply to this model."))


def _failures(checkpoint: Checkpoint, result: CheckResult) -> None:
    st.caption(f"{core(PURPOSES.get(result.name, ''))} {_failed(result)}")
    if not result.failures:
        return
    label_name = label_namer(checkpoint.card.corpus)

    def verdict(row: Any) -> None:
        said = {"predicted": label_name(row.predicted), "confidence": row.confidence}
        if result.failures[row.Index].original:
            st.caption(
                m(
                    "Now {predicted} ({confidence:.0%}); before the change, {label}",
                    label=label_name(row.expected),
                    **said,
                )
            )
            with st.popover(t("Before")):
                html.quote(row.original, 1500)
        else:
            label = t("Unsure") if row.expected == UNSURE else label_name(row.expected)
            st.caption(m("Expected: {label}; the model says {predicted} ({confidence:.0%})", label=label, **said))

    rows = pd.DataFrame(map(asdict, result.failures))
    results.texts(rows.assign(text_hash=rows["text"].map(text_hash)), [checkpoint], f"test:{result.name}", verdict)
