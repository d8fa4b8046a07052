"""`textcls compare`: put models side by side."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import COMPARISON, check_output
from textcls_core.commands.output import checkpoint_title, name_columns, percent, progress, say, table, to_json, warn
from textcls_core.commands.table_files import Cells, write_table
from textcls_core.data.reading.table import Reading
from textcls_core.system.errors import TextClsError
from textcls_core.system.progress import Report

if TYPE_CHECKING:
    import pandas as pd

    from textcls_core.data.corpus import Corpus
    from textcls_core.evaluation.side_by_side import Entry

_SIZES = "50,200,1000,all"


@dataclass(frozen=True)
class _Result:
    records: list[dict[str, Any]]  # the figures, for a spreadsheet
    cells: Cells  # the same, for a reader
    json: Any
    verdict: str = ""  # shown in place of the table


def compare(
    names: Annotated[
        list[str],
        Argument(help="One corpus, for a table of its models; or checkpoints. With --data, also models to train."),
    ],
    data: Annotated[
        str | None, Option(help="Test them on this corpus or file. Default: the answers that each checkpoint holds.")
    ] = None,
    out: Annotated[Path | None, Option(help="Also write the table: .csv, .xlsx, .md or .tex.")] = None,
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
    text_column: given.TextColumn = None,
    label_column: given.LabelColumn = None,
    label_separator: given.LabelSeparator = None,
    split_column: given.SplitColumn = None,
    sheet: given.Sheet = None,
    encoding: given.Encoding = None,
    header: given.Header = None,
    as_json: given.Json = False,
) -> None:
    """Tabulate a corpus's models, or test whether models really differ."""
    check_output(out, COMPARISON, [data])
    if (sizes and not curve) or (curve and (data is None or split)):
        raise TextClsError("--sizes needs --curve, which needs --data and takes no --split.")
    reading = given.reading(text_column, label_column, split_column, sheet, encoding, header, label_separator)
    if data is not None and curve:
        from textcls_core.experiments.learning_curves import learning_curve

        numbers = _numbers(sizes or _SIZES)
        with progress() as report:
            corpus = _corpus(data, reading, report)
            settings: dict[str, Any] = {"seeds": seeds, "preset": preset, "seed": seed, "device": device}
            points = learning_curve(names, corpus, sizes=numbers, workers=jobs, report=report, **settings)
        result = _of_curve(points)
    elif data is not None:
        from textcls_core.experiments.comparing import measure, named_classifiers

        with progress() as report:
            models = named_classifiers(names, preset, seed, device)
            entries = measure(models, _corpus(data, reading, report), seeds, split, jobs, report)
        result = _of_entries(entries, with_verdict=len(models) == 2 and all(one.is_trained for one in models.values()))
    elif (split, preset, seeds, seed) != (None, "full", 1, 0):
        raise TextClsError("--split, --preset, --seeds and --seed need --data.")
    elif len(names) == 1:
        result = _of_corpus(names[0])
    else:
        result = _of_entries(_stored_entries(names), with_verdict=len(names) == 2)
    if out:
        write_table(out, result.records, result.cells)
    if as_json:
        print(to_json(result.json))
    elif result.verdict:
        say(result.verdict)
    else:
        table(result.cells[0], result.cells[1:])


def _corpus(data: str, reading: Reading, report: Report) -> "Corpus":
    from textcls_core.data.corpus import open_corpus

    corpus = open_corpus(data, reading, report)
    name_columns(corpus.read_as)
    warn(corpus.notes())
    return corpus


def _numbers(sizes: str) -> list[int]:
    try:
        return [0 if size.strip() == "all" else int(size) for size in sizes.split(",")]
    except ValueError:
        raise TextClsError(f"--sizes takes numbers of labels, such as {_SIZES}, not {sizes!r}.") from None


def _of_curve(points: "pd.DataFrame") -> _Result:
    records: list[Any] = points.astype(object).where(points.notna(), None).to_dict("records")
    warn(f"{one['model']} failed with {one['labels']:,} labels. {one['error']}" for one in records if one["error"])
    accuracy = {(one["model"], one["labels"]): percent(one["accuracy"]) for one in records}
    models, sizes = points["model"].unique(), points["labels"].unique()
    cells = [["model", *(f"{size:,} labels" for size in sizes)]]
    cells += [[model, *(accuracy[model, size] for size in sizes)] for model in models]
    return _Result(records, cells, records)


def _stored_entries(names: list[str]) -> list["Entry"]:
    from textcls_core.checkpoints.header import PREDICTIONS
    from textcls_core.checkpoints.listing import find
    from textcls_core.evaluation.evaluation import Evaluation
    from textcls_core.evaluation.side_by_side import Entry

    entries = []
    for name in names:
        found = find(name)
        if not (found.folder / PREDICTIONS).is_file():
            raise TextClsError(f"{name} was saved without test predictions. Give labelled texts with --data.")
        entries.append(Entry(name, [Evaluation.stored(found)], found.card.parameters, found.card.seconds))
    return entries


def _of_entries(entries: list["Entry"], with_verdict: bool) -> _Result:
    from textcls_core.evaluation.comparison import Comparison
    from textcls_core.evaluation.side_by_side import comparison_table

    records = comparison_table(entries).to_dict("records")
    cells = [["model", "accuracy", "95% interval", "difference (points)", "95% interval", "parameters", "training"]]
    for row in records:
        points, low, high = (f"{100 * row[name]:+.1f}" for name in ("difference", "difference_low", "difference_high"))
        difference = ["", ""] if row is records[0] else [points, f"{low} to {high}"]
        accuracy = [percent(row["accuracy"]), f"{row['low']:.1%} to {row['high']:.1%}"]
        cells.append([row["model"], *accuracy, *difference, f"{row['parameters']:,}", f"{row['seconds']:.0f} s"])
    if not with_verdict:
        return _Result(records, cells, records)
    names = [entry.name for entry in entries]
    first, second = (entry.evaluations[0] for entry in entries)
    pair = Comparison(first, second.spelled_like(first))
    return _Result(records, cells, pair.as_json(*names), pair.verdict(*names))


def _of_corpus(name: str) -> _Result:
    from textcls_core.checkpoints import listing
    from textcls_core.checkpoints.tasks import corpus_name, tasks
    from textcls_core.evaluation.comparison import leaderboard
    from textcls_core.experiments.job import Job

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
                f"{row['parameters']:,}",
                f"{row['bytes'] / 1e6:.1f}",
                f"{row['training_seconds']:.0f} s",
                f"{row['texts_per_second'] or 0:,.0f}",
            ]
        )
    return _Result(records, cells, rows)
