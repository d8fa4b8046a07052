"""`textcls compare`: put models side by side."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import COMPARISON, check_output
from textcls_core.commands.output import checkpoint_title, name_columns, percent, progress, say, table, to_json, warn
from textcls_core.commands.results import DIFFERENCE_HEADER, ResultTable, difference_cells, metric_title, score_cell
from textcls_core.data.reading.table import Reading
from textcls_core.experiments.typed_values import typed_values
from textcls_core.system.errors import TextClsError
from textcls_core.system.progress import ProgressCallback

if TYPE_CHECKING:
    import pandas as pd

    from textcls_core.data.corpus import Corpus
    from textcls_core.evaluation.side_by_side import ModelAnswers

_SIZES = "50,200,1000,all"


@dataclass(frozen=True)
class _Result:
    table: ResultTable
    json: Any
    verdict: str = ""  # shown in place of the table


@given.with_reading_flags
def compare(
    names: Annotated[
        list[str],
        Argument(help="One corpus, for a table of its models; or checkpoints. With --data, also models to train."),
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
    if data is not None and curve:
        from textcls_core.experiments.learning_curves import learning_curve

        numbers = _numbers(sizes or _SIZES)
        with progress() as on_progress:
            corpus = _corpus(data, reading, on_progress)
            settings: dict[str, Any] = {"seeds": seeds, "preset": preset, "seed": seed, "device": device}
            points = learning_curve(
                names, corpus, sizes=numbers, metric=metric, workers=jobs, report=on_progress, **settings
            )
        result = _of_curve(points, metric)
    elif data is not None:
        from textcls_core.experiments.comparing import measure, named_classifiers

        with progress() as on_progress:
            models = named_classifiers(names, preset, seed, device)
            entries = measure(models, _corpus(data, reading, on_progress), seeds, split, jobs, on_progress, folds)
        result = _of_entries(entries, metric, folds, all_trained=all(one.is_trained for one in models.values()))
    elif (split, preset, seeds, seed) != (None, "full", 1, 0):
        raise TextClsError("--split, --preset, --seeds and --seed need --data.")
    elif len(names) == 1:
        if metric != "accuracy":
            raise TextClsError("--metric needs two or more checkpoints, or --data.")
        result = _of_corpus(names[0])
    else:
        result = _of_entries(_stored_entries(names), metric, folds, all_trained=True)
    if out:
        result.table.write(out)
    if as_json:
        print(to_json(result.json))
    elif result.verdict:
        say(result.verdict)
    else:
        table(result.table.cells[0], result.table.cells[1:])


def _corpus(data: str, reading: Reading, on_progress: ProgressCallback) -> "Corpus":
    from textcls_core.data.corpus import open_corpus

    corpus = open_corpus(data, reading, on_progress)
    name_columns(corpus.read_as)
    warn(corpus.notes())
    return corpus


def _numbers(sizes: str) -> list[int]:
    try:
        return [0 if size == "all" else int(size) for size in typed_values(sizes)]
    except ValueError:
        raise TextClsError(f"--sizes takes numbers of labels, such as {_SIZES}, not {sizes!r}.") from None


def _of_curve(points: "pd.DataFrame", metric: str) -> _Result:
    records: list[Any] = points.astype(object).where(points.notna(), None).to_dict("records")
    warn(f"{one['model']} failed with {one['labels']:,} labels. {one['error']}" for one in records if one["error"])
    point = {(one["model"], one["labels"]): one for one in records}
    models, sizes = points["model"].unique(), points["labels"].unique()
    cells = [["model", *(f"{size:,} labels" for size in sizes)]]
    cells += [[model, *(score_cell(point[model, size], metric) for size in sizes)] for model in models]
    for model in models[1:]:
        differences = [difference_cells(point[model, size]) for size in sizes]
        shown = [f"{difference} ({interval})" if interval else "" for difference, interval in differences]
        cells.append([f"{model} less {models[0]}", *shown])
    cells.append(["seeds", *(str(point[models[0], size]["draws"]) for size in sizes)])
    return _Result(ResultTable(records, cells, metric), records)


def _stored_entries(names: list[str]) -> list["ModelAnswers"]:
    from textcls_core.checkpoints.header import PREDICTIONS
    from textcls_core.checkpoints.listing import find
    from textcls_core.evaluation.evaluation import Evaluation
    from textcls_core.evaluation.side_by_side import ModelAnswers

    entries = []
    for name in names:
        found = find(name)
        if not (found.folder / PREDICTIONS).is_file():
            raise TextClsError(f"{name} was saved without test predictions. Give labelled texts with --data.")
        entries.append(ModelAnswers(name, [Evaluation.stored(found)], found.card.parameters, found.card.seconds))
    return entries


def _of_entries(entries: list["ModelAnswers"], metric: str, folds: int, all_trained: bool) -> _Result:
    from textcls_core.evaluation.comparison import Comparison
    from textcls_core.evaluation.side_by_side import comparison_rows

    records = comparison_rows(entries, metric, folds)
    costs = ["trained parameters", "training", "seeds"]  # a backbone's own parameters are not trained
    cells = [["model", metric_title(metric), "95% interval", *DIFFERENCE_HEADER, *costs]]
    for row in records:
        score = [score_cell(row, metric), f"{row['low']:.1%} to {row['high']:.1%}"]
        cost = [f"{row['parameters']:,}", f"{row['seconds']:.0f} s", str(row["seeds"])]
        cells.append([row["model"], *score, *difference_cells(row), *cost])
    result = ResultTable(records, cells, metric)
    if not (all_trained and len(entries) == 2 and metric == "accuracy"):  # McNemar's test is of right and wrong
        return _Result(result, records)
    names = [entry.name for entry in entries]
    first, second = (entry.evaluations[0] for entry in entries)
    pair = Comparison(first, second.spelled_like(first))
    return _Result(result, pair.as_json(*names), pair.verdict(*names))


def _of_corpus(name: str) -> _Result:
    from textcls_core.checkpoints import listing
    from textcls_core.checkpoints.tasks import corpus_name, tasks
    from textcls_core.evaluation.comparison import leaderboard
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
    rows = leaderboard(found)
    records, cells = [], [["checkpoint", "accuracy", "95% interval", "parameters", "MB", "training", "texts/s"]]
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
    return _Result(ResultTable(records, cells), rows)
