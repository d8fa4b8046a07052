"""`textcls predict`: classify texts, or a file of them."""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import CLASSIFIED, check_output
from textcls_core.commands.output import name_columns, percent, plain, progress, say, to_json, warn
from textcls_core.data.reading.columns import choose, read_as
from textcls_core.data.reading.decoding import arriving_lines
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading, Row, Table
from textcls_core.data.writing import write_rows
from textcls_core.system.errors import TextClsError

if TYPE_CHECKING:
    from textcls_core.models.answers import Answer
    from textcls_core.models.trained import TrainedModel


class _JsonList:
    """Writes answers as they come, so that a long file needs no more memory than a short one."""

    def __init__(self, stream: IO[str]) -> None:
        self.stream = stream
        self.is_empty = True

    def add(self, answer: "Answer") -> None:
        self.stream.write(f"{'[' if self.is_empty else ','}{to_json(answer.as_json())}\n")
        self.is_empty = False

    def end(self) -> None:
        self.stream.write("[]\n" if self.is_empty else "]\n")


def _print_answers(answers: Iterable["Answer"], as_json: bool) -> None:
    if as_json:
        listed = _JsonList(sys.stdout)
        for answer in answers:
            listed.add(answer)
        return listed.end()
    for answer in answers:
        note = f"Not classified: {answer.reason}." if answer.reason else " ".join(answer.warnings)
        if answer.labels is None:
            label = "" if answer.reason else answer.label
            sure = percent(answer.confidence)
        else:
            label = "; ".join(map(str, answer.labels))
            sure = "; ".join(percent(answer.probabilities[one]) for one in answer.labels)
        print(f"{plain(label)}\t{sure}\t{note}".rstrip("\t"))


class _Counts:
    """Of the labels of the answers that pass through it."""

    def __init__(self) -> None:
        self.labels: Counter[Any] = Counter()
        self.texts = 0
        self.unanswered = 0

    def add(self, answer: "Answer") -> "Answer":
        if answer.reason:
            self.unanswered += 1
        else:
            self.texts += 1
            self.labels.update([answer.label] if answer.labels is None else answer.labels)
        return answer

    def show(self, stream: IO[str]) -> None:
        for label, count in self.labels.most_common():
            print(f"{plain(label)}: {count:,} ({count / self.texts:.1%})", file=stream)
        if self.unanswered:
            print(f"Not classified, and left out of these shares: {self.unanswered:,}", file=stream)


def _piped_answers(model: "TrainedModel", encoding: str | None) -> Iterator["Answer"]:
    from textcls_core.classify_file import classify_cells

    for lines in arriving_lines(cast(BufferedReader, sys.stdin.buffer), "standard input", encoding):
        yield from classify_cells(model, lines)
        sys.stdout.flush()


def _write_answers(
    out: Path, table: Table, answered: Iterable[tuple[Row, "Answer"]], threshold: float, json_to: IO[str] | None
) -> None:
    from textcls_core.classify_file import Prediction, output_rows

    listed = _JsonList(json_to) if json_to else None

    def predictions() -> Iterator[tuple[Row, Prediction]]:
        for row, answer in answered:
            if listed:
                listed.add(answer)
            yield row, Prediction.of(answer)

    write_rows(out, output_rows(table, predictions(), threshold))
    if listed:
        listed.end()


def _predict_file(
    model: "TrainedModel",
    file: Path,
    reading: Reading,
    out: Path | None,
    threshold: float,
    counts: _Counts,
    as_json: bool,
) -> None:
    from textcls_core.classify_file import classify_rows

    table = open_table(file, reading)
    columns = choose(table, reading, labelled=False)
    name_columns(read_as(table, columns, labelled=False))
    warn([*table.notes, *columns.notes])
    if out is None:
        return _print_answers((counts.add(answer) for _, answer in classify_rows(model, table, columns)), as_json)
    # The JSON waits on disk until `out` is whole, so that a failure prints no half of it.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as waiting:
        with progress() as on_progress:
            answered = ((row, counts.add(answer)) for row, answer in classify_rows(model, table, columns, on_progress))
            _write_answers(out, table, answered, threshold, waiting if as_json else None)
        waiting.seek(0)
        shutil.copyfileobj(waiting, sys.stdout)
    if not as_json:
        say(f"Wrote {out}.")


def predict(
    checkpoint: given.CheckpointName,
    texts: Annotated[list[str] | None, Argument(help="Texts to classify.", show_default=False)] = None,
    file: Annotated[
        Path | None, Option(help="Classify every row of this file; with -, each line of standard input.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write the file's rows and answers to this .csv or .xlsx.")] = None,
    threshold: Annotated[float, Option(min=0, max=1, help="In --out, a less sure answer needs review.")] = 0.8,
    text_column: given.TextColumn = None,
    sheet: given.Sheet = None,
    encoding: given.Encoding = None,
    header: given.Header = None,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Classify texts, or a file of them."""
    if bool(texts) == bool(file):
        raise TextClsError("Give either some texts or --file.")
    if out and not file:
        raise TextClsError("--out needs --file.")
    check_output(out, CLASSIFIED, [file])
    # Not `load`: the estimator that it returns needs scikit-learn and pandas, which take as long to import as PyTorch.
    from textcls_core.checkpoints.listing import find
    from textcls_core.checkpoints.loading import read_model
    from textcls_core.models.answers import classify
    from textcls_core.system.devices import resolve_device

    reading = given.reading(text_column, sheet=sheet, encoding=encoding, header=header)
    model = read_model(find(checkpoint), resolve_device(device))
    counts = _Counts()
    if file is None:
        answers = [one.checked(f"Text {number}") for number, one in enumerate(classify(model, texts or []), start=1)]
        return _print_answers(answers, as_json)
    if str(file) != "-":
        _predict_file(model, file, reading, out, threshold, counts, as_json)
    elif text_column or sheet or header is not None or out:  # a table, which can only be read once it is whole
        with tempfile.TemporaryDirectory() as folder:
            with Path(folder, "stdin.csv").open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
            _predict_file(model, Path(copy.name), reading, out, threshold, counts, as_json)
    else:
        _print_answers(map(counts.add, _piped_answers(model, encoding)), as_json)
    counts.show(sys.stdout if out and not as_json else sys.stderr)
