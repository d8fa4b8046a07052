"""What a run of each kind has to show. Validation comes first; the test score only on request."""

from dataclasses import asdict
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import is_available
from textcls_core.evaluation.evaluation import REFIT, Evaluation, stored_scores
from textcls_core.experiments.learning_curves import LearningCurve
from textcls_core.experiments.sweeps import Sweep, SweepSummary
from textcls_core.job import Job
from textcls_core.runs import queue
from textcls_core.runs.status import Status
from textcls_core.runs.summary import RunSummary
from textcls_core.system.messages import from_stored
from textcls_ui.charts import matrices, plots
from textcls_ui.parts import exports, html, live_run, names, pickers, plain_names
from textcls_ui.parts.measures import test_title, validation_title
from textcls_ui.shell import choices, navigation, resources, visitor, widgets
from textcls_ui.shell.translations import core, inert, m, t


def kind_titles() -> dict[str, str]:
    return {
        "train": t("training"),
        "import": t("import"),
        "sweep": t("sweep"),
        "cross-validation": t("cross-validation"),
        "learning-curve": t("learning curve"),
        "study": t("study"),
    }


def test_asked(name: str) -> bool:
    why = t(
        "Choose settings by the validation score. Once you pick by the test score, it no longer says how the model "
        "does on new texts."
    )
    return widgets.toggle(t("Show the test score"), f"test:{name}", help=why)


def show(summary: RunSummary, curves: bool) -> None:
    run, kind = summary.run, summary.manifest.kind
    remarks = [names.settings(summary.changes), core(summary.unfinished)]
    if summary.checkpoint and summary.checkpoint.header.is_from_hub:
        html.made_by(summary.checkpoint)
    else:
        html.source(summary.job.data, names.run(summary), " · ".join(filter(None, remarks)))

    def draw(status: Status) -> None:
        if kind == "sweep":
            _sweep(summary, status)
        elif kind == "learning-curve":
            _learning_curve(summary)
        elif kind == "cross-validation" and (result := run.result):
            cross_validation(result)
        elif not status.active and (checkpoint := RunSummary.of(run).checkpoint):
            _model(checkpoint, run.number)
        elif status.history:
            st.metric(t("Validation accuracy"), f"{status.history[-1].validation_accuracy:.1%}")
        if curves and (status.losses or status.history):
            plots.curves(status.history, status.losses)

    live_run.follow(run, draw)


def validation_scores(checkpoint: Checkpoint) -> DeltaGenerator:
    """Their row, which has room for more."""
    row = st.container(horizontal=True, gap="large")
    if validation := checkpoint.card.validation:
        row.metric(validation_title(checkpoint), f"{validation.accuracy:.1%}", width="content")
        row.metric(t("Validation macro F1"), f"{validation.macro_f1:.1%}", width="content")
    return row


def _model(checkpoint: Checkpoint, number: int) -> None:
    card = checkpoint.card
    if card.cross_validation:
        cross_validation(card.cross_validation.model_dump())
    scores = validation_scores(checkpoint)
    if card.test and test_asked(str(number)) and (test := stored_scores(checkpoint)):
        scores.metric(test_title(checkpoint), f"{test.accuracy:.1%}", width="content")
        if left_out := Evaluation.stored(checkpoint).left_out:
            st.caption(core(left_out))
    if card.refit:
        st.caption(core(REFIT))
    if not (listed := pickers.as_listed(checkpoint)):
        return
    st.caption(m("It is in every model picker, as {name}.", name=pickers.model_title(listed)))
    chosen = pickers.choices_of(listed)
    with st.container(horizontal=True):
        navigation.button(t("Classify with it"), "Classify", chosen, key=f"classify:{number}", type="primary")
        navigation.button(t("Evaluate it"), "Evaluate", chosen, key=f"evaluate:{number}")
        if card.test:
            navigation.button(t("Compare it"), "Compare", chosen | {"against": []}, key=f"compare:{number}")


def cross_validation(result: dict[str, Any]) -> None:
    left, right = st.columns(2)
    interval = "{:.1%} – {:.1%}".format(*result["interval"])
    left.metric(t("Cross-validated accuracy"), f"{result['accuracy']:.1%}", interval, "off", delta_arrow="off")
    right.metric(t("Macro F1"), f"{result['macro_f1']:.1%}")
    st.caption(
        t(
            "Each of the {count:,} texts was scored by a model that had not seen it. By fold: {folds}.",
            count=result["texts"],
            folds=", ".join(f"{score:.1%}" for score in result["folds"]),
        )
    )


def _ended_trials(summary: RunSummary, plan: Sweep | LearningCurve) -> list[dict[str, Any]]:
    """Its result, or as much of it as there is while it goes on."""
    job = summary.job
    if (result := summary.run.result) or not is_available(job.data):
        return result or []
    corpus = resources.corpus(job.data)
    return plan.so_far(corpus) if job.fingerprint in ("", corpus.fingerprint) else []


def _learning_curve(summary: RunSummary) -> None:
    plan = LearningCurve.model_validate(summary.manifest.job)
    points = _ended_trials(summary, plan)
    if scored := [point for point in points if not point["error"]]:
        table = pd.DataFrame(scored).drop(columns="error")
        table["model"] = table["model"].map(names.model)
        lines = table.assign(x=table["labels"], y=table["accuracy"], line=table["model"])
        chart = plots.lines(lines, t("Labelled texts"), t("Test accuracy"), height=380, logarithmic=True)
        plots.show(chart, t("Learning curve"))
        columns: dict[str, Any] = {"model": t("Model"), "labels": t("Labelled texts"), "draws": t("Draws")}
        columns |= plots.percent_columns({"accuracy": t("Mean"), "low": t("Worst draw"), "high": t("Best draw")})
        exports.table(table, "learning-curve", scores=True, column_config=columns | {"seconds": t("Seconds")})
    for point in points:
        if point["error"]:
            cause = plain_names.in_message(from_stored(point["error"]))
            st.warning(inert(f"{names.model(point['model'])}, {point['labels']}: {cause}"))
    st.code(plan.command(), "bash", wrap_lines=True)


def _sweep(summary: RunSummary, status: Status) -> None:
    plan = Sweep.model_validate(summary.manifest.job)
    trials = _ended_trials(summary, plan)
    if not trials:
        return
    found, varied = plan.summarise(trials), [names.option(name) for name in plan.grid]
    st.markdown(inert(core(found.verdict(names.settings))))
    if found.best and visitor.is_teacher():
        best = plan.job.model_copy(update={"options": plan.job.options | found.best.options})
        if st.button(t("Train the best setting"), f"best:{summary.run.number}", type="primary"):
            _train(best)
    if found.best and found.is_close:
        st.caption(t("Another seed could change the winner: the gaps are not clearly larger than the spread."))
    _sweep_table(found, varied)
    for one in found.settings:
        if one.error:
            st.warning(inert(f"{names.settings(one.options)}: {plain_names.in_message(one.error)}"))
    if not status.active and found.best and found.best.test is not None and test_asked(str(summary.run.number)):
        st.metric(t("Test accuracy of the best setting"), f"{found.best.test:.1%}")
    st.code(plan.command(), "bash", wrap_lines=True)


def _sweep_table(found: SweepSummary, varied: list[str]) -> None:
    """Its main numbers come first, and the interval takes one column, so that a small screen shows them."""
    columns: dict[str, Any] = plots.percent_columns({"mean": t("Mean")})
    if any(one.difference["difference"] for one in found.settings):
        columns |= plots.percent_columns({"difference": t("Difference from the best")})
        columns["interval"] = t("95% interval")
        ends = {"difference_low": t("95% interval, from"), "difference_high": t("95% interval, to")}
        columns |= plots.percent_columns(ends)
    columns |= plots.percent_columns({"low": t("Lowest seed"), "high": t("Highest seed")})
    columns |= {"finished": t("Finished"), "failed": t("Failed")}
    rows = []
    for one in found.settings:
        low, high = one.difference["difference_low"], one.difference["difference_high"]
        row = dict(zip(varied, one.options.values(), strict=True)) | asdict(one) | one.difference
        rows.append(row | {"interval": "" if low is None else f"[{low:.1%}, {high:.1%}]"})
    table = pd.DataFrame(rows)[[*varied, *columns]]
    if len(scored := table.dropna(subset="mean")):
        plots.show(_sweep_chart(scored, varied), t("Validation accuracy"))
    shown = [name for name in table if name not in ("difference_low", "difference_high")]  # the downloads have these
    exports.table(table, "sweep", scores=True, column_config=columns, column_order=shown)


def _train(job: Job) -> None:
    """A sweep keeps no weights, so its winner is trained once more, as a run of its own."""
    choices.forget("runs")
    navigation.go("Train", {"run": [str(queue.start_training(job).number)]})


def _sweep_chart(table: pd.DataFrame, varied: list[str]) -> Any:
    score, values = t("Validation accuracy"), table[varied[0]]
    if len(varied) == 2:
        cells = table.pivot(index=varied[0], columns=varied[1], values="mean")
        return matrices.grid(cells.to_numpy(float), list(cells.index), list(cells.columns), (*varied, score), ".1%")
    if pd.api.types.is_numeric_dtype(values) and values.dtype != bool:
        points = table.assign(x=values, y=table["mean"], line=t("Mean and range across seeds"))
        return plots.lines(points, varied[0], score, whole=pd.api.types.is_integer_dtype(values))
    return plots.intervals(table.assign(name=values.astype(str), value=table["mean"]), score)
