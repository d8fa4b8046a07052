"""`textcls evaluate` scores a model, and `textcls check` tests how it behaves."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import MISTAKES, check_output
from textcls_core.commands.output import mention, name_columns, percent, progress, say, table, to_json, warn
from textcls_core.data.reading.table import Reading
from textcls_core.data.writing import write_rows
from textcls_core.system.errors import TextClsError

if TYPE_CHECKING:
    from textcls_core.evaluation.evaluation import Evaluation
_SHOWN_CHARACTERS = 70


@given.with_reading_flags
def evaluate(
    checkpoint: given.CheckpointName,
    data: Annotated[str | None, Argument(help="A corpus or a labelled file. Default: the stored test answers.")] = None,
    split: given.Split = None,
    include_seen: Annotated[
        bool, Option("--include-seen", help="Also score the texts that the model saw in training.")
    ] = False,
    mistakes: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the texts that it got wrong, as .csv or .xlsx.")
    ] = None,
    reading: Reading = given.GUESSED,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Score a model: accuracy, F1 and the confusion matrix."""
    from textcls_core.checkpoints.listing import find
    from textcls_core.data.corpus import open_corpus
    from textcls_core.evaluation.calibration import calibration_error
    from textcls_core.evaluation.evaluation import REFIT, Evaluation
    from textcls_core.evaluation.intervals import score_intervals

    check_output(mistakes, MISTAKES, [data])
    found = find(checkpoint)
    if data is None:
        result = Evaluation.stored(found)
        split = "test"
    else:
        from textcls_core.classifier import load
        from textcls_core.evaluating import evaluate_on

        with progress() as on_progress:
            corpus = open_corpus(data, reading, on_progress, found.header.label_set)
            name_columns(corpus.read_as)
            warn(corpus.notes())
            result, split = evaluate_on(load(checkpoint, device), corpus, split, on_progress, include_seen)
    if mistakes:
        _write_mistakes(mistakes, result, found.card.corpus)
    mention(result.left_out)
    warn(result.notes())
    if found.transductive:
        warn(["This model is transductive: its test texts were in its graph."])
    if found.card.refit and data is None:
        warn([REFIT])
    scores = result.scores
    intervals = score_intervals(result.scores)
    if as_json:
        details = {
            "labels": result.labels,
            "confusion": None if result.multi_label else scores.confusion.tolist(),
            "unknown_labels": result.unknown_labels,
            "split": split,
            "intervals": intervals,
            "calibration_error": None if result.multi_label else calibration_error(result.answered),
            "seen": result.seen,
            "seen_left_out": result.seen_left_out,
            "classes": result.by_class().to_dict("records"),
        }
        return print(to_json(scores.summary() | details))
    say(f"{len(result.answered):,} texts ({split}), with 95% intervals")
    for name, (low, high) in intervals.items():
        title = "all labels right" if result.multi_label and name == "accuracy" else name.replace("_", " ")
        say(f"{title}: {scores.summary()[name]:.1%} ({low:.1%} to {high:.1%})")
    say("")
    by_class = result.by_class().rename(columns={"f1": "F1", "false_alarms": "false alarms"})
    rows = [[label, *map(percent, rest[:3]), *rest[3:]] for label, *rest in by_class.itertuples(index=False)]
    table(by_class.columns, rows)
    if not result.multi_label:
        say("")
        _show_mistakes(result)


def _write_mistakes(path: Path, result: "Evaluation", corpus: str | None) -> None:
    """Stored answers have no texts, so those come from the corpus."""
    from textcls_core.data.corpus import is_available, named_corpus
    from textcls_core.data.multi_label import unpack
    from textcls_core.evaluation.evaluation import with_texts

    rows = result.mistakes
    if "text" not in rows:
        rows = with_texts(rows, named_corpus(corpus).test["text"] if corpus and is_available(corpus) else [])
    if len(rows) < len(result.mistakes):
        raise TextClsError("A checkpoint holds no texts, and its corpus is not here. Give the corpus after its name.")
    cells = [
        [row.text, "; ".join(unpack(row.label)), "; ".join(unpack(row.predicted)), round(float(row.confidence), 4)]
        for row in rows.itertuples()
    ]
    write_rows(path, [["text", "label", "predicted", "confidence"], *cells])
    mention(f"Wrote {len(cells):,} mistakes to {path}, the most confident first.")


def _show_mistakes(result: "Evaluation") -> None:
    from textcls_core.evaluation.evaluation import MAX_MATRIX_LABELS

    if len(result.labels) <= MAX_MATRIX_LABELS:
        return table(["true \\ predicted", *result.labels], zip(result.labels, *result.scores.confusion.T, strict=True))
    say(f"The confusion matrix is printed for up to {MAX_MATRIX_LABELS} labels; --json always has it.")
    if len(mistakes := result.most_confused(20)):
        say("The commonest mistakes:")
        table(["true", "predicted", "texts"], mistakes[["label", "predicted", "texts"]].itertuples(index=False))


@given.with_reading_flags
def check(
    checkpoint: given.CheckpointName,
    suite: Annotated[Path | None, Option(metavar="FILE", help="A file with more tests, of your own.")] = None,
    data: Annotated[
        str | None, Option(help="A corpus or labelled file whose validation texts are changed. Default: its own.")
    ] = None,
    reading: Reading = given.GUESSED,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Test how a model behaves: with typos, negation, identity terms and more."""
    from textcls_core.classifier import load
    from textcls_core.data.corpus import open_corpus

    model = load(checkpoint, device)
    with progress() as on_progress:
        corpus = open_corpus(data, reading, on_progress) if data else model.own_corpus()
        results = model.check(suite, corpus.validation["text"] if corpus else [], report=on_progress)
    if corpus is None:
        mention("Its own validation texts are not on this machine, so they were not tested. Give them with --data.")
    if as_json:
        return print(to_json([result.as_json() for result in results]))
    rows = []
    for result in results:
        example = min(result.failures, key=lambda one: len(one.text) > _SHOWN_CHARACTERS, default=None)
        shown = [example.text[:_SHOWN_CHARACTERS], example.expected, example.predicted] if example else [""] * 3
        rows.append([result.name, result.cases, percent(result.failure_rate), *shown])
    table(["test", "cases", "failed", "a text that fails", "expected", "predicted"], rows)
