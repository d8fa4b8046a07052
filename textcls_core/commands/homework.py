"""`textcls mark` and `textcls assignment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import MARKS, check_output
from textcls_core.commands.output import mention, name_columns, percent, progress, say, table, to_json, warn
from textcls_core.data.reading.table import Reading
from textcls_core.data.writing import write_rows
from textcls_core.system.errors import TextClsError

Out = Annotated[Path | None, Option(help="Also write the marks to this .xlsx or .csv file.")]


@given.with_reading_flags
def mark(
    folder: Annotated[Path, Argument(help="It holds the hand-ins, as zips or folders.", show_default=False)],
    test: Annotated[str, Option(help="Your labelled texts: a file, or a corpus's name.", show_default=False)],
    out: Out = None,
    reading: Reading = given.GUESSED,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Score every hand-in on your own texts: all of them, or their test split if they name one."""
    from textcls_core.course.marking import SAME_WEIGHTS, mark_folder, mark_rows
    from textcls_core.data.corpus import open_corpus
    from textcls_core.evaluation.evaluation import left_out_line
    from textcls_core.system.devices import resolve_device

    resolve_device(device)
    check_output(out, MARKS, [test])
    with progress() as on_progress:
        corpus = open_corpus(
            test,
            reading,
            on_progress,
        )
        name_columns(corpus.read_as)
        warn(corpus.notes())
        rows = corpus.rows[corpus.rows["split"] == "test"] if "test" in corpus.given_splits else corpus.rows
        marks = mark_folder(folder, rows, device, [Path(test), *([out] if out else [])], on_progress)
    for one in marks:
        if one.same_as:
            mention(f"{one.name} has the same weights as {', '.join(one.same_as)}.")
        if one.seen:
            mention(f"{one.name}: {left_out_line(one.seen, len(rows))}")
    if any(one.same_as for one in marks):
        mention(SAME_WEIGHTS)
    if out:
        write_rows(out, mark_rows(marks))
    if as_json:
        return print(to_json([one.model_dump(exclude={"weights"}) for one in marks]))
    say(f"{len(rows):,} texts")
    shown = [
        [
            one.name,
            one.model or "",
            percent(one.accuracy),
            " to ".join(map(percent, one.interval or [])),
            one.error or "",
        ]
        for one in marks
    ]
    table(["name", "model", "accuracy", "95% interval", "error"], shown)


@given.with_reading_flags
def assignment(
    name: Annotated[str | None, Argument(help="Default: list the assignments.")] = None,
    data: Annotated[
        str | None, Option(help="Set it, on this file or saved corpus. Its test split stays hidden.")
    ] = None,
    description: Annotated[str | None, Option(help="What the students should do.")] = None,
    close: Annotated[bool, Option("--close", help="End it for good, and show the test scores.")] = False,
    out: Out = None,
    reading: Reading = given.GUESSED,
    as_json: given.Json = False,
) -> None:
    """Set an assignment for a classroom server, show its board, or close it."""
    from textcls_core.course.assignments import Assignment, assignments, set_assignment
    from textcls_core.course.marking import SAME_WEIGHTS
    from textcls_core.data.corpus import open_corpus

    if name is None:
        if data or close or out or description:
            raise TextClsError("--data, --description, --close and --out need the assignment's name.")
        found = [one.about.model_dump(include={"name", "hidden_texts", "closed"}) for one in assignments().values()]
        return (
            print(to_json(found))
            if as_json
            else table(["name", "hidden texts", "closed"], [list(one.values()) for one in found])
        )
    check_output(out, MARKS, [data])
    if data:
        with progress() as on_progress:
            corpus = open_corpus(
                data,
                reading,
                on_progress,
            )
        name_columns(corpus.read_as)
        warn(corpus.notes())
        set_assignment(name, corpus)
    chosen = Assignment.named(name)
    if description is not None:
        chosen.describe(description)
    if close:
        chosen.close()
    warn(chosen.notes())
    if any(row["same_as"] for row in chosen.board()):
        mention(SAME_WEIGHTS)
    board = chosen.board_rows(for_teacher=True)
    if out:
        write_rows(out, board)
    if as_json:
        return print(to_json(chosen.board()))
    about = chosen.about
    say(f"{about.name} is {'closed' if about.closed else 'open'}, with {about.hidden_texts:,} hidden texts.")
    titles, *rows = board
    table(titles, rows)
