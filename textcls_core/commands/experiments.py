"""Commands that train."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import COMPARISON, check_not_an_input, check_output
from textcls_core.commands.output import mention, name_columns, percent, progress, say, table, to_json, warn
from textcls_core.commands.results import DIFFERENCE_HEADER, ResultTable, difference_cells, metric_title, score_cell
from textcls_core.data.reading.table import Reading
from textcls_core.experiments.typed_values import typed_values
from textcls_core.system.messages import from_stored
from textcls_core.system.progress import duration

if TYPE_CHECKING:
    from textcls_core.experiments.sweeps import SweepSummary


@given.with_reading_flags
def train(
    model: given.Model,
    data: given.Data,
    out: Annotated[Path, Option(help="The folder for the checkpoint.", show_default=False)],
    preset: given.Preset = "full",
    settings: given.Settings = None,
    seed: int = 0,
    device: given.Device = "auto",
    folds: Annotated[
        int | None,
        Option(min=0, max=20, help="Also cross-validate, with this many folds. Default: 5 under 1,000 rows."),
    ] = None,
    refit: Annotated[bool, Option("--refit", help="Once the scores are taken, train again on every row.")] = False,
    teacher: Annotated[str, Option(help="Also learn this checkpoint's answers.", show_default=False)] = "",
    unlabelled: Annotated[str, Option(help="A file of more texts, for the teacher to label.", show_default=False)] = "",
    reading: Reading = given.GUESSED,
    as_json: given.Json = False,
) -> None:
    """Train a model and score it on the test split. After an interruption, the same command goes on where it was."""
    from textcls_core.checkpoints.listing import find
    from textcls_core.evaluation.evaluation import left_out_line
    from textcls_core.experiments.cross_validation import cross_validator
    from textcls_core.job import Job, train_and_save

    options = given.assignments(settings, "--set")
    job = Job(model=model, data=data, preset=preset, options=options, seed=seed, device=device, reading=reading)
    job.teacher = teacher
    job.unlabelled = unlabelled
    job.refit = refit
    with progress() as on_progress:
        job.check()
        check_not_an_input(out, [data, unlabelled, teacher and find(teacher).folder])
        corpus = job.corpus(on_progress)
        name_columns(corpus.read_as)
        cross_validate = cross_validator(job, corpus, on_progress, folds)
        card = train_and_save(job, corpus, out, on_progress, cross_validate=cross_validate).card_
    if card.test and card.seen_in_test:
        mention(left_out_line(card.seen_in_test, len(corpus.test)))
    if as_json:
        test = card.test.model_dump() if card.test else {"accuracy": None, "macro_f1": None}
        more = card.model_dump(
            include={"parameters", "seconds", "device", "validation", "cross_validation", "refit", "seen_in_test"}
        )
        return print(to_json(test | more | {"checkpoint": str(out)}))
    if crossed := card.cross_validation:
        interval = " to ".join(map(percent, crossed.interval))
        say(f"Cross-validation: accuracy {crossed.accuracy:.1%} ({interval}), on {crossed.texts:,} texts")
    for name, scores in (("Validation", card.validation), ("Test", card.test)):
        if scores:
            first = f"accuracy {scores.accuracy:.1%}" if scores.micro_f1 is None else f"micro F1 {scores.micro_f1:.1%}"
            say(f"{name}: {first}, macro F1 {scores.macro_f1:.1%}, on {scores.texts:,} texts")
    if card.refit:
        say(f"After these scores were taken, it was trained again on all {card.train_texts:,} texts.")
    beside = " beside those of its backbone" if card.backbone else ""
    say(f"{card.parameters:,} parameters{beside}, {card.seconds:.0f} s on {card.device}. Saved in {out}.")


@given.with_reading_flags
def sweep(
    model: given.Model,
    data: given.Data,
    grid: Annotated[list[str], Option(help="NAME=VALUE,VALUE,… Give it once or twice.", show_default=False)],
    seeds: Annotated[int, Option(min=1, help="Trials of each setting.")] = 3,
    seed: given.FirstSeed = 0,
    preset: given.Preset = "quick",
    settings: given.Settings = None,
    estimate: Annotated[bool, Option("--estimate", help="Only say how long it would take.")] = False,
    metric: given.Metric = "accuracy",
    out: given.ResultFile = None,
    jobs: given.Jobs = 1,
    scheduler: given.Scheduler = None,
    device: given.Device = "auto",
    reading: Reading = given.GUESSED,
    as_json: given.Json = False,
) -> None:
    """Train with each value of one or two options, over several seeds. Finished trials are not repeated."""
    from textcls_core.experiments.sweeps import Sweep
    from textcls_core.job import Job

    options = given.assignments(settings, "--set")
    job = Job(model=model, data=data, preset=preset, options=options, seed=seed, device=device, reading=reading)
    axes = {name: typed_values(values) for name, values in given.assignments(grid, "--grid").items()}
    check_output(out, COMPARISON, [data])
    plan = Sweep(job=job, grid=axes, seeds=seeds, metric=metric).checked()
    with progress() as on_progress:
        corpus = job.corpus(on_progress)
        name_columns(corpus.read_as)
        corpus.need_one_label()
        plan = plan.on(corpus)
        cost = plan.estimate(corpus, on_progress)
        done = cost.trials - cost.to_do
        line = f"{cost.trials} trials, {done} done already; about {duration(cost.seconds)} on one worker."
        if estimate:
            return print(
                to_json({"runs": cost.trials, "to_do": cost.to_do, "seconds": cost.seconds}) if as_json else line
            )
        print(line, file=sys.stderr)
        rows = plan.run(on_progress, corpus, jobs, scheduler)
    summary = plan.summarise(rows)
    warn(f"{one.name} failed with {one.failed} of {seeds} seeds. {one.error}" for one in summary.settings if one.failed)
    if out:
        _sweep_table(summary, metric).write(out)
    if as_json:
        return print(to_json([row | {"error": from_stored(row["error"])} for row in rows]))
    _show_sweep(summary, metric)


def _sweep_table(summary: "SweepSummary", metric: str) -> ResultTable:
    records, cells = [], [["model", f"validation {metric_title(metric)}", "seeds", *DIFFERENCE_HEADER]]
    for one in summary.settings:
        scores = {metric: one.mean, "low": one.low, "high": one.high, "sd": one.sd, "seeds": one.finished}
        record = {"model": one.name} | scores | one.difference
        records.append(record)
        cells.append([one.name, score_cell(record, metric), str(one.finished), *difference_cells(record)])
    return ResultTable(records, cells, metric)


def _show_sweep(summary: "SweepSummary", metric: str) -> None:
    best, rows = summary.best, []
    for setting in summary.settings:
        spread = f"{setting.low:.1%} to {setting.high:.1%}" if setting.finished else ""
        mark = "best" if setting is best else ""
        scores = [percent(setting.mean), spread, *difference_cells(setting.difference)]
        rows.append([*setting.options.values(), setting.finished, setting.failed, *scores, mark])
    titles = ["finished", "failed", f"validation {metric_title(metric)}", "across seeds", *DIFFERENCE_HEADER, ""]
    table([*summary.settings[0].options, *titles], rows)
    say("", summary.verdict())
    if summary.is_close:
        say("Another seed could change the winner.")
    if best and best.test is not None:
        say(f"It has a test {metric_title(metric)} of {best.test:.1%}.")
