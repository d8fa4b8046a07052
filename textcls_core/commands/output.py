"""Results go to standard output; progress and warnings to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from textcls_core.data.reading.columns import described
from textcls_core.system.messages import plain
from textcls_core.system.progress import Progress, ProgressCallback


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def say(*lines: object) -> None:
    for line in lines:
        print(plain(line))


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Warning: {plain(note)}", file=sys.stderr)


def mention(line: str) -> None:
    """What is worth knowing, and no cause for doubt."""
    if line:
        print(plain(line), file=sys.stderr)


def checkpoint_title(name: str, transductive: bool, unfinished: str) -> str:
    if transductive:
        name += " (transductive)"
    return f"{name} ({unfinished})" if unfinished else name


def name_columns(read_as: dict[str, str]) -> None:
    """Say how a file was read. A corpus that came by name has nothing to say."""

    if read_as:
        print(plain(described(read_as)), file=sys.stderr)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=None, pad_edge=False)
    for name in header:
        drawn.add_column(Text(plain(name)), overflow="fold")
    for row in rows:
        drawn.add_row(*(Text(plain(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(drawn)


def percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{fraction:.1%}"


@contextmanager
def progress() -> Iterator[ProgressCallback]:
    """A bar on a terminal, and a line for each finished epoch anywhere."""
    from rich.console import Console
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
    from rich.progress import Progress as Bars

    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Bars(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bars:
        task = bars.add_task("", total=None)
        stage = ""
        epochs = 0

        def on_progress(now: Progress) -> None:
            nonlocal task, stage, epochs
            if now.stage != stage:
                bars.remove_task(task)
                task = bars.add_task(plain(now.stage), total=now.total or None)
                stage = now.stage
            bars.update(task, completed=now.done)
            for epoch in now.history[epochs:]:
                console.out(
                    f"Epoch {epoch.epoch}: training loss {epoch.train_loss:.3f}, "
                    f"validation accuracy {epoch.validation_accuracy:.1%}, {epoch.seconds:.0f} s",
                    highlight=False,
                )
            epochs = max(epochs, len(now.history))

        yield on_progress
