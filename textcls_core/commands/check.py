"""`textcls check`: test how a model behaves."""

from pathlib import Path
from typing import Annotated

from typer import Option

from textcls_core.commands import arguments as given
from textcls_core.commands.output import mention, percent, progress, table, to_json
from textcls_core.data.reading.table import Reading

_SHOWN_CHARACTERS = 70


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
