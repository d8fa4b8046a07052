"""`textcls report`: the share of each class in a file."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import REPORT, check_output
from textcls_core.commands.output import name_columns, percent, progress, say, table, to_json, warn
from textcls_core.data.reading.columns import choose, read_as
from textcls_core.data.reading.formats import open_table
from textcls_core.system.storage import staged


def report(
    checkpoint: given.CheckpointName,
    file: Annotated[Path, Argument(help="The texts.", show_default=False)],
    checked: Annotated[Path | None, Option(help="A random sample of them, with the labels that a person gave.")] = None,
    by: Annotated[str | None, Option(help="Also give the shares by this column. Dates are grouped by month.")] = None,
    out: Annotated[Path | None, Option(dir_okay=False, help="Write the report as one HTML file.")] = None,
    title: Annotated[str, Option(help="The title of that report.", show_default=False)] = "",
    text_column: given.TextColumn = None,
    label_column: given.LabelColumn = None,
    label_separator: given.LabelSeparator = None,
    sheet: given.Sheet = None,
    encoding: given.Encoding = None,
    header: given.Header = None,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Say what share of a file's texts is in each class. The label flags are for --checked; the others, for FILE."""
    from textcls_core.classifier import load
    from textcls_core.reports.checked import checked_by, read_checked
    from textcls_core.reports.page import page
    from textcls_core.reports.report import classify_file, findings

    check_output(out, REPORT, [file, checked])
    reading = given.reading(text_column, sheet=sheet, encoding=encoding, header=header)
    texts = open_table(file, reading)
    columns = choose(texts, reading, labelled=False)
    name_columns(read_as(texts, columns, labelled=False))
    warn([*texts.notes, *columns.notes])
    model = load(checkpoint, device)
    sample = None
    if checked:
        labels = given.reading(label_column=label_column, label_separator=label_separator)
        sample = read_checked(
            checked, labels, [texts.columns[place] for place in columns.text], model.header_.label_set
        )
        name_columns(sample.read_as)
        warn(sample.notes())
    with progress() as show_progress:
        classified = classify_file(model, Path(checkpoint).name, texts, columns, by, show_progress)
        check = checked_by(model, sample, classified.texts, classified.probabilities) if sample else None
        found = findings(classified, check, on_progress=show_progress)
    if out:
        with staged(out) as draft:
            draft.write_text(page(found, title=title), encoding="utf-8", errors="replace")
    if as_json:
        warn(found.notes[bool(sample) :])
        return print(to_json(found.as_json()))
    rows = [
        [
            label,
            percent(one.counted),
            percent(one.share if sample else None),
            " to ".join(map(percent, one.interval or [])),
        ]
        for label, one in found.whole.shares.items()
    ]
    table(
        ["label", "counted", "share", "95% interval"][: 4 if sample else 2], [row[: 4 if sample else 2] for row in rows]
    )
    say("", *found.about, *found.notes, *([f"Wrote {out}."] if out else []))
