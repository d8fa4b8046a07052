"""`textcls themes`: what the texts of a file are about."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.output import mention, name_columns, progress, say, to_json, warn
from textcls_core.data.reading.columns import choose, read_as
from textcls_core.data.reading.formats import open_table


def themes(
    file: Annotated[Path, Argument(help="The texts. They need no labels.", show_default=False)],
    count: Annotated[int | None, Option(help="How many themes. Default: from 3 to 10, by the number of texts.")] = None,
    text_column: given.TextColumn = None,
    sheet: given.Sheet = None,
    encoding: given.Encoding = None,
    header: given.Header = None,
    as_json: given.Json = False,
) -> None:
    """Propose themes for a file's texts, each with its words, some quotes and a rough size."""
    from textcls_core.data.unlabelled import warn_of_skipped
    from textcls_core.reports.themes import MOST_TEXTS, find_themes, left_out_note

    reading = given.reading(text_column, sheet=sheet, encoding=encoding, header=header)
    table = open_table(file, reading)
    columns = choose(table, reading, labelled=False)
    name_columns(read_as(table, columns, labelled=False))
    warn([*table.notes, *columns.notes])
    texts = []
    broken = []
    written = 0
    for row in table.rows():
        texts.append(columns.text_of(row))
        written += bool(texts[-1])
        if row.problem:
            broken.append(row.place)
        if written > MOST_TEXTS:  # they will be refused, so the rest need not be read
            break
    warn_of_skipped(table, broken)
    with progress() as on_progress:
        found = find_themes(texts, count, on_progress)
    if not found.encoder:
        mention(
            "No encoder is on this machine, so only shared words were used. `textcls download` gives better themes."
        )
    left_out = []
    if blank := len(texts) - written - len(broken):
        left_out.append(f"Blank rows that are left out: {blank:,}.")
    if written > found.with_a_point:
        left_out.append(left_out_note(written - found.with_a_point))
    if as_json:
        warn(left_out)
        return print(to_json([theme.as_json() for theme in found.themes]))
    for theme in found.themes:
        say(f"{theme.name}: about {len(theme.rows) / found.with_a_point:.0%} of the texts")
        say(f"  Words: {', '.join(theme.words)}", *(f"  “{example}”" for example in theme.examples), "")
    say(f"The sizes are shares of the {found.with_a_point:,} texts that name a subject.", *left_out)
    say("A text can have several themes. The sizes are rough: to measure them, label a sample on the Label page.")
