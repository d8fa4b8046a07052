"""`textcls compare`: put models side by side."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import COMPARISON, check_output
from textcls_core.commands.output import checkpoint_title, name_columns, percent, progress, say, table, to_json, warn
from textcls_core.data.reading.table import Reading
from textcls_core.system.errors import TextClsError
from textcls_core.system.progress import ProgressCallback

if TYPE_CHECKING:
    from textcls_core.data.corpus import Corpus
    from textcls_core.evaluation.side_by_side import ModelAnswers
    from textcls_core.experiments.exports import Export
    from textcls_core.experiments.table import Table

_SIZES = "50,200,1000,all"


@dataclass(frozen=True)
class _Result:
    export: "Export"
    json: Any
    verdict: str = ""  # shown in place of the table
    notes: Sequence[str] = ()  # shown in place of every model's settings


@given.with_reading_flags
def compare(
    names: Annotated[
        list[str],
        Argument(
            help="One corpus, for a table of its models; or checkpoints. With --data, also models to train, "
            "which can have options: cgga:kernel_size=5,layers=2."
        ),
    ],
    data: Annotated[
        str | None, Option(help="Test them on this corpus or file. Default: the answers that each checkpoint holds.")
    ] = None,
    out: given.ResultFile = None,
    metric: given.Metric = "accuracy",
    folds: Annotated[int, Option(min=0, max=20, help="Cross-validate the models on this many folds of --data.")] = 0,
    curve: Annotated[
        bool, Option("--curve", help="Train each model on more and more labels of --data: a learning curve.")
    ] = False,
    sizes: Annotated[str | None, Option(help=f"The curve's numbers of labels. Default: {_SIZES}.")] = None,
    split: given.Split = None,
    preset: given.Preset = "full",
    seeds: Annotated[int, Option(min=1, help="How often each model that is given by name is trained.")] = 1,
    seed: given.FirstSeed = 0,
    jobs: given.Jobs = 1,
    device: given.Device = "auto",
    reading: Reading = given.GUESSED,
    as_json: given.Json = False,
) -> None:
    """Tabulate a corpus's models, or test whether models really differ."""
    check_output(out, COMPARISON, [data])
    if (sizes and not curve) or (curve and (data is None or split)):
        raise TextClsError("--sizes needs --curve, which needs --data and takes no --split.")
    if folds and (curve or data is None):
        raise TextClsError("--folds needs --data, and takes no --curve.")
    from textcls_core.evaluation.side_by_side import check_metric

    check_metric(metric)
    if data is not None:
        from textcls_core.experiments import comparing
        from textcls_core.experiments.table import Table

        numbers = _numbers(sizes or _SIZES)
        with progress() as on_progress:
            models = comparing.named_classifiers(names, preset, seed, device)
            corpus = _corpus(data, reading, on_progress)
            if curve:
                result = _of_curve(comparing.measure_curve(models, corpus, numbers, seeds, metric, jobs, on_progress))
            else:
                answers = comparing.measure(models, corpus, seeds, split, jobs, on_progress, folds)
                settings = comparing.differing_settings(models, corpus)
                found = Table.of_answers(answers, corpus.name, settings, metric, folds)
                result = _of_answers(found, answers, all_trained=all(one.is_trained for one in models.values()))
    elif (split, preset, seeds, seed) != (None, "full", 1, 0):
        raise TextClsError("--split, --preset, --seeds and --seed need --data.")
    elif len(names) == 1:
        if metric != "accuracy":
            raise TextClsError("--metric needs two or more checkpoints, or --data.")
        result = _of_corpus(names[0])
    else:
        result = _of_stored_answers(names, metric)
    if out:
        result.export.write(out)
    if as_json:
        return print(to_json(result.json))
    if result.verdict:
        say(result.verdict)
    else:
        table(result.export.cells[0], result.export.cells[1:])
    say("", *(result.notes or result.export.lines()))


def _corpus(data: str, reading: Reading, on_progress: ProgressCallback) -> "Corpus":
    from textcls_core.data.corpus import open_corpus

    corpus = open_corpus(data, reading, on_progress)
    name_columns(corpus.read_as)
    warn(corpus.notes())
    return corpus


def _numbers(sizes: str) -> list[int]:
    from textcls_core.experiments.plan import typed_values

    try:
        return [0 if size == "all" else int(size) for size in typed_values(sizes)]
    except ValueError:
        raise TextClsError(f"--sizes takes numbers of labels, such as {_SIZES}, not {sizes!r}.") from None


def _of_curve(found: "Table") -> _Result:
    from textcls_core.experiments import exports

    export = exports.of_curve(found)
    for point in export.records:
        if point["error"]:
            warn([f"{point['model']} failed with {point['labels']:,} labels. {point['error']}"])
    return _Result(export, export.records)


def _of_stored_answers(names: list[str], metric: str) -> _Result:
    """Compare checkpoints by the test answers that they hold."""
    from textcls_core.checkpoints.header import PREDICTIONS
    from textcls_core.checkpoints.listing import find
    from textcls_core.evaluation.evaluation import Evaluation
    from textcls_core.evaluation.side_by_side import ModelAnswers
    from textcls_core.experiments.comparing import model_and_options
    from textcls_core.experiments.settings import of_checkpoints
    from textcls_core.experiments.table import Table
    from textcls_core.models.registry import MODELS

    checkpoints = {}
    answers = []
    for name in names:
        to_train = None if os.path.lexists(name) else model_and_options(name)
        if to_train and to_train[0] in MODELS:
            raise TextClsError(f"{name} is a model to train. Give the corpus to train it on with --data.")
        checkpoint = checkpoints[name] = find(name)
        if not (checkpoint.folder / PREDICTIONS).is_file():
            raise TextClsError(f"{name} was saved without test predictions. Give labelled texts with --data.")
        card = checkpoint.card
        answers.append(ModelAnswers(name, [Evaluation.stored(checkpoint)], card.parameters, card.seconds))
    corpus = checkpoints[names[0]].card.corpus or "unknown"
    found = Table.of_answers(answers, corpus, of_checkpoints(checkpoints), metric)
    return _of_answers(found, answers, all_trained=True)


def _of_answers(found: "Table", answers: list["ModelAnswers"], all_trained: bool) -> _Result:
    from textcls_core.evaluation.comparison import Comparison
    from textcls_core.experiments import exports

    export = exports.of_comparison(found)
    if not (all_trained and len(answers) == 2 and found.metric == "accuracy"):  # McNemar's test is of right and wrong
        return _Result(export, export.records)
    names = [one.name for one in answers]
    first, second = (one.evaluations[0] for one in answers)
    pair = Comparison(first, second.spelled_like(first))
    settings = {column: [record[column] for record in export.records] for column in ("preset", "settings")}
    return _Result(export, pair.as_json(*names) | {"corpus": found.corpus} | settings, pair.verdict(*names))


def _of_corpus(name: str) -> _Result:
    from textcls_core.checkpoints import listing
    from textcls_core.checkpoints.tasks import corpus_name, tasks
    from textcls_core.evaluation.comparison import leaderboard
    from textcls_core.experiments.exports import Export
    from textcls_core.experiments.settings import differing_names, of_checkpoints
    from textcls_core.experiments.table import settings_columns
    from textcls_core.job import Job

    by_task = tasks(one for one in listing.checkpoints() if one.card.corpus and one.card.test)
    if name not in by_task:
        raise TextClsError(f"No model was trained on {name!r}. Give two checkpoints, or one of: {', '.join(by_task)}.")
    found = by_task[name]
    if namesakes := [task for task, some in by_task.items() if task != name and corpus_name(some[0]) == name]:
        warn(
            [f"Some models were tested on other texts under this name, and are left out. See: {', '.join(namesakes)}."]
        )
    if name == corpus_name(found[0]) and not any(one.header.model == "svm" for one in found):
        command = Job(model="svm", data=name).command("svm")
        warn([f"No SVM is trained on this corpus. To compare with one: {command}"])
    by_name = {one.name: one for one in found}
    rows = leaderboard(found)
    settings = of_checkpoints({row["name"]: by_name[row["name"]] for row in rows})
    rows = [row | settings_columns(name, settings, row["name"]) for row in rows]
    records = []
    cells = [["checkpoint", "accuracy", "95% interval", "parameters", "MB", "training", "texts/s"]]
    for row in rows:
        low, high = row["interval"]
        records.append({key: value for key, value in row.items() if key != "interval"} | {"low": low, "high": high})
        cells.append(
            [
                checkpoint_title(row["name"], row["transductive"], row["unfinished"]),
                percent(row["accuracy"]),
                f"{low:.1%} to {high:.1%}",
                "" if row["total_parameters"] is None else f"{row['total_parameters']:,}",
                "" if row["total_bytes"] is None else f"{row['total_bytes'] / 1e6:.1f}",
                f"{row['training_seconds']:.0f} s",
                f"{row['texts_per_second'] or 0:,.0f}",
            ]
        )
    notes = []
    if len(rows) > 2 and (differing := differing_names(settings)):  # all their values would fill the screen
        notes = [
            f"Corpus: {name}. The settings that differ: {', '.join(differing)}.",
            "To see their values, name two of the checkpoints, or write the table with --out.",
        ]
    return _Result(Export(records, cells, name, settings), rows, notes=notes)
