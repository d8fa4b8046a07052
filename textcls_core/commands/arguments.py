"""Arguments and options that several commands take."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from textcls_core.data.reading.table import Reading
from textcls_core.system.errors import TextClsError

Json = Annotated[bool, Option("--json", help="Print one JSON value and nothing else.")]
Model = Annotated[str, Argument(help="A name from `textcls models`.", show_default=False)]
Data = Annotated[str, Argument(help="A name from `textcls corpora`, a file or a folder.", show_default=False)]
CheckpointName = Annotated[
    str, Argument(help="A name from `textcls checkpoints`, a folder, a zip or hf:OWNER/NAME.", show_default=False)
]
Preset = Annotated[str, Option(help="tiny, quick, full or paper.")]
Settings = Annotated[list[str] | None, Option("--set", help="NAME=VALUE; repeatable. See `textcls models MODEL`.")]
Device = Annotated[str, Option(help="auto, cuda, mps or cpu.")]
Split = Annotated[
    str | None, Option(help="train, validation, test or all. Default: test; all for a new file with no test split.")
]
FirstSeed = Annotated[int, Option(help="The first seed. The others count up from it.")]
Metric = Annotated[str, Option(help="accuracy, macro_f1, macro_precision or macro_recall.")]
ResultFile = Annotated[
    Path | None, Option(help="Also write a table (.csv, .xlsx, .md or .tex) or a chart (.svg, .png or .pdf).")
]
Jobs = Annotated[int, Option(min=1, help="Trials at the same time on this machine.")]
Scheduler = Annotated[str | None, Option(help="Send the trials to the Dask cluster at this address.")]

TextColumn = Annotated[list[str] | None, Option(help="The column of texts. Repeat it to join several.")]
LabelColumn = Annotated[
    list[str] | None, Option(help="The column of labels. Repeat it for yes/no columns, one for each label.")
]
LabelSeparator = Annotated[str | None, Option(help='What stands between several labels in one cell, such as ";".')]
# These two are lists so that `reading` can refuse a repeat. Typer would keep the last in silence.
SplitColumn = Annotated[list[str] | None, Option(help="The column that says train, dev or test.")]
Sheet = Annotated[list[str] | None, Option(help="The sheet of a workbook.")]
Encoding = Annotated[str | None, Option(help="Overrule the detected encoding, such as gb18030.")]
Header = Annotated[bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")]
GUESSED = Reading()


def _once(values: list[str] | None, flag: str) -> str | None:
    if values and len(set(values)) > 1:
        raise TextClsError(f"{flag} takes one name, but got {', '.join(map(repr, values))}. Give it once.")
    return values[0] if values else None


def reading(
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_separator: LabelSeparator = None,
    split_column: SplitColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    header: Header = None,
) -> Reading:
    """What the flags say about a file."""
    return Reading(
        text_column=tuple(text_column or ()),
        split_column=_once(split_column, "--split-column"),
        sheet=_once(sheet, "--sheet"),
        encoding=encoding,
        header=header,
    ).labelled_by(label_column or [], label_separator)


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The command's `reading` parameter becomes the flags of `reading` above."""
    flags = inspect.signature(reading).parameters

    @functools.wraps(command)
    def with_flags(**given: Any) -> None:
        about_the_file = {name: given.pop(name) for name in flags}
        command(**given, reading=reading(**about_the_file))

    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        parameters += flags.values() if name == "reading" else [parameter]
    vars(with_flags)["__signature__"] = inspect.Signature(parameters)  # typer makes the flags from these two
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags


def assignments(given: list[str] | None, flag: str) -> dict[str, Any]:
    values = {}
    for pair in given or []:
        name, equals, value = pair.partition("=")
        if not equals or not name.strip():
            raise TextClsError(f"{flag} takes NAME=VALUE, such as kernel_size=5, not {pair!r}.")
        values[name.strip().replace("-", "_")] = value.strip()
    return values
