"""Commands that train."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import COMPARISON, check_not_an_input, check_output
from textcls_core.commands.output import mention, name_columns, percent, progress, say, table, to_json, warn
from textcls_core.data.reading.table import Reading
from textcls_core.system.messages import from_stored
from textcls_core.system.progress import duration

if TYPE_CHECKING:
    from textcls_core.experiments.plan import Plan
    from textcls_core.experiments.table import Table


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
    from textcls_core.experiments import exports, trials
    from textcls_core.experiments import plan as plans
    from textcls_core.experiments.table import run, sweep_records
    from textcls_core.job import Job

    options = given.assignments(settings, "--set")
    job = Job(model=model, data=data, preset=preset, options=options, seed=seed, device=device, reading=reading)
    typed = {name: plans.typed_values(values) for name, values in given.assignments(grid, "--grid").items()}
    check_output(out, COMPARISON, [data])
    values = plans.read_grid(job, typed, seeds)
    plans.sweep(job, values, seeds, metric).check()  # before the corpus is read
    with progress() as on_progress:
        corpus = job.corpus(on_progress)
        name_columns(corpus.read_as)
        corpus.need_one_label()
        plan = plans.sweep(job, plans.with_real_sizes(job, values, corpus), seeds, metric)
        cost = trials.estimate(plan.trials(corpus), on_progress)
        done = cost.trials - cost.to_do
        line = f"{cost.trials} trials, {done} done already; about {duration(cost.seconds)} on one worker."
        if estimate:
            return print(
                to_json({"runs": cost.trials, "to_do": cost.to_do, "seconds": cost.seconds}) if as_json else line
            )
        mention(line)
        found = run(plan, corpus, on_progress, jobs, scheduler)
    for row in found.rows:
        if row.failed:
            warn([f"{row.arm} failed with {row.failed} of {seeds} seeds. {from_stored(row.error)}"])
    if out:
        exports.of_arms(found).write(out)
    if as_json:
        return print(to_json(sweep_records(plan, found)))
    _show_sweep(plan, found)


def _show_sweep(plan: "Plan", found: "Table") -> None:
    from textcls_core.experiments.exports import DIFFERENCE_HEADER, difference_cells, metric_title

    best = found.best
    metric = metric_title(found.metric)
    rows = []
    for arm, row in zip(plan.arms, found.rows, strict=True):
        spread = f"{row.lowest:.1%} to {row.highest:.1%}" if row.finished else ""
        scores = [percent(row.score), spread, *difference_cells(row.difference_columns)]
        rows.append([*arm.setting.values(), row.finished, row.failed, *scores, "best" if row is best else ""])
    table([*plan.grid, "finished", "failed", f"validation {metric}", "across seeds", *DIFFERENCE_HEADER, ""], rows)
    say("", f"Corpus: {found.corpus}. Preset: {plan.job.preset}.", *found.verdicts())
    if found.is_close:
        say("Another seed could change the winner.")
    if best and best.test_score is not None:
        say(f"It has a test {metric} of {best.test_score:.1%}.")
