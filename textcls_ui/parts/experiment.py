"""The one view of an experiment: its verdict, its chart, its table, and the command that repeats it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from textcls_core.data.corpus import is_available
from textcls_core.experiments.plan import Plan
from textcls_core.experiments.studies.catalogue import study_named
from textcls_core.experiments.table import Row, Table, so_far
from textcls_core.runs import queue
from textcls_core.runs.summary import RunSummary
from textcls_core.system.messages import from_stored
from textcls_ui.charts import matrices, plots
from textcls_ui.parts import differences, exports, measures, names, plain_names
from textcls_ui.shell import choices, navigation, resources, visitor
from textcls_ui.shell.translations import core, inert, t

Title = Callable[[str], str]  # an arm's name in the app's words


def show(summary: RunSummary, plan: Plan) -> None:
    """While the run goes on, it shows the trials that have ended."""
    table = summary.table() or _so_far(summary, plan)
    if not (table and table.ended):
        return
    number = summary.run.number
    title = partial(_arm_title, plan)
    for verdict in table.verdicts(title):
        st.markdown(inert(core(verdict)))
    if table.best:
        _offer_best(plan, table, table.best, number)

    if len(table.rows) == 1 and (pooled := table.rows[0].pooled):
        measures.cross_validation(pooled)
    else:
        _chart(plan, table, title)
        _table(plan, table, title)
    for row in table.rows:
        if row.error:
            name = title(row.arm) if row.labels is None else f"{title(row.arm)}, {row.labels}"
            st.warning(inert(f"{name}: {plain_names.in_message(from_stored(row.error))}"))
    if len(plan.arms) > 1 and not plan.grid:  # a sweep's arms are named by their settings
        differences.show(table.corpus, table.settings, title)
    _test_scores(table, title, number)
    if command := plan.command():
        st.code(command, "bash", wrap_lines=True)


def _so_far(summary: RunSummary, plan: Plan) -> Table | None:
    job = plan.job
    if job.owner != visitor.owner() or not is_available(job.data, job.owner):
        return None
    corpus = resources.corpus(job.data)
    if job.fingerprint not in ("", corpus.fingerprint):
        return None
    key = ("trials", str(summary.run.folder), summary.manifest.created, corpus.fingerprint)
    return so_far(plan, resources.cached(key, lambda _: plan.trials(corpus), resources.TABLES))


def _arm_title(plan: Plan, name: str) -> str:
    if plan.study:
        return core(study_named(plan.study).title(name))
    if plan.grid:
        return names.settings(plan.arm(name).setting)
    return names.model(name)


def _score_title(table: Table) -> str:
    if table.metric != "accuracy" or table.folds:
        return measures.score_titles()[table.metric]
    return t("Validation accuracy") if table.on_validation else t("Test accuracy")


def _offer_best(plan: Plan, table: Table, best: Row, number: int) -> None:
    """A sweep keeps no weights, so its winner is trained once more, as a run of its own."""
    if visitor.is_local() and st.button(t("Train the best setting"), f"best:{number}", type="primary"):
        choices.forget("runs")
        navigation.go("Train", {"run": [str(queue.start_training(plan.arm(best.arm).job).number)]})
    if table.is_close:
        st.caption(t("Another seed could change the winner: the gaps are not clearly larger than the spread."))


def _chart(plan: Plan, table: Table, title: Title) -> None:
    """It leaves out an arm that failed with any seed, since the other seeds would flatter it."""
    rows = [row for row in table.rows if row.finished and not row.failed]
    if not rows:
        return
    score = _score_title(table)
    points = pd.DataFrame(
        {"name": title(row.arm), "value": row.score, "low": row.lowest, "high": row.highest} for row in rows
    )
    varied = [names.option(name) for name in plan.grid]
    values = [list(plan.arm(row.arm).setting.values()) for row in rows] if varied else []
    if plan.splits.sizes:
        lines = points.assign(x=[row.labels for row in rows], y=points["value"], line=points["name"])
        plots.show(plots.lines(lines, t("Labelled texts"), score, height=380, logarithmic=True), t("Learning curve"))
    elif len(varied) == 2:
        cells = pd.Series(points["value"].to_numpy(), pd.MultiIndex.from_tuples(map(tuple, values))).unstack()
        axes = [*varied, score]
        plots.show(matrices.grid(cells.to_numpy(float), list(cells.index), list(cells.columns), axes, ".1%"), score)
    elif varied and (numbers := np.array(values)[:, 0]).dtype.kind in "if":
        line = points.assign(x=numbers, y=points["value"], line=t("Mean and range across seeds"))
        plots.show(plots.lines(line, varied[0], score, whole=numbers.dtype.kind == "i"), score)
    else:
        plots.show(plots.intervals(points, score), score)
        st.caption(t("Each mark is the mean over seeds, with a line from the lowest seed to the highest."))


def _table(plan: Plan, table: Table, title: Title) -> None:
    """Its main numbers come first, and the interval takes one column, so that a small screen shows them."""
    columns: dict[str, Any] = {"arm": t("Setting") if plan.grid else t("Model")}
    if plan.splits.sizes:
        columns["labels"] = t("Labelled texts")
    columns |= plots.percent_columns({"score": _score_title(table)})
    if any(row.difference_interval not in (None, (0, 0)) for row in table.rows):
        heading = t("Difference from the best") if table.picks_best else t("Difference from the first")
        columns |= plots.percent_columns({"difference": heading})
        columns["interval"] = t("95% interval")
        ends = {"difference_low": t("95% interval, from"), "difference_high": t("95% interval, to")}
        columns |= plots.percent_columns(ends)
    columns |= plots.percent_columns({"lowest": t("Lowest seed"), "highest": t("Highest seed")})
    columns |= {"finished": t("Finished"), "failed": t("Failed"), "seconds": t("Seconds")}

    frame = pd.DataFrame(
        row.model_dump() | row.difference_columns | {"arm": title(row.arm), "interval": _interval(row)}
        for row in table.rows
    )
    exports.table(
        frame[list(columns)],
        plan.title.replace(" ", "-"),
        scores=True,
        compared=differences.in_words(table.corpus, table.settings, title),
        column_config=columns,
        column_order=[name for name in columns if name not in ("difference_low", "difference_high")],
    )
    if table.on_validation and (counts := [row.texts for row in table.rows if row.texts]):
        st.caption(
            t(
                "A difference is taken seed by seed and text by text, on {count:,} validation texts. Its "
                "interval covers the luck of both.",
                count=min(counts),
            )
        )


def _interval(row: Row) -> str:
    if row.difference_interval in (None, (0, 0)):
        return ""
    return "[{:z.1%}, {:z.1%}]".format(*row.difference_interval)


def _test_scores(table: Table, title: Title, number: int) -> None:
    """They come only on request, and a sweep shows only its best setting's."""
    if table.ended < table.planned:
        return
    rows = [row for row in table.rows if row.test_score is not None and (row is table.best or not table.picks_best)]
    if not (rows and measures.test_asked(str(number))):
        return
    with st.container(horizontal=True, gap="large"):
        for row in rows:
            if table.picks_best:
                label = t("Test accuracy of the best setting")
            else:
                label = inert(t("Test accuracy of {model}", model=title(row.arm)))
            st.metric(label, f"{row.test_score:.1%}", width="content")
