"""Writing docs/commands.md. Run it as `python -m tools.commands_page`.

The flags are those that each command declares. The JSON keys are those that it prints for a small example.
"""

import io
import json
import os
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

import typer

from textcls_core import cli, load, load_corpus
from textcls_core.commands import arguments
from textcls_core.course.assignments import Assignment, set_assignment
from textcls_core.data.writing import write_rows

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"

# Each form of a command that prints keys of its own, with an example of it.
_EXAMPLES = {
    "models": "models svm",
    "checkpoints": "checkpoints",
    "corpora": "corpora",
    "inspect": "inspect texts.csv",
    "train": "train svm texts.csv --folds 0 --out hand-ins/model",
    "predict": "predict hand-ins/model good",
    "evaluate": "evaluate hand-ins/model",
    "check": "check hand-ins/model --data texts.csv",
    "explain": "explain hand-ins/model good",
    "compare CORPUS": "compare hotel-reviews",
    "compare CHECKPOINT CHECKPOINT": "compare hotel-reviews/svm hotel-reviews/wca-dcnn",
    "compare --data": "compare svm knn --data texts.csv",
    "compare --curve": "compare svm --data texts.csv --curve --sizes 30",
    "sweep": "sweep svm texts.csv --grid c=1,2 --seeds 1",
    "study": "study gates",
    "study --plan": "study gates --plan",
    "themes": "themes texts.csv",
    "report": "report hand-ins/model texts.csv",
    "mark": "mark hand-ins --test texts.csv",
    "assignment NAME": "assignment homework --close",
    "download": "download toy-order",
    "doctor": "doctor --device cpu",
}
_TEXT = """# Commands

<!-- `python -m tools.commands_page` writes this page. -->

`textcls COMMAND --help` explains each flag. Every command takes [`--plugin`](own-model.md). Those that run a model take
`--device`. Those that read a file take some or all of {reading}.

| command | its own flags |
|---|---|
{flags}

With `--json`, a command prints one JSON value. Some flags add keys to it.

| command | keys |
|---|---|
{keys}

In `report`, each of the `shares` has `counted`, `share` and `interval`. In `doctor`, each of the `models` has `learns`
and `agrees`, and the exit code is 1 if one of those is false.
"""


def _quoted(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _flags_of(command: Any) -> list[str]:
    options = [one for one in command.params if one.param_type_name == "option"]
    return ["/".join([*one.opts, *one.secondary_opts]) for one in options]


def _reading_flags() -> list[str]:
    alone = typer.Typer(add_completion=False)
    alone.command()(arguments.reading)
    return _flags_of(typer.main.get_command(alone))


def _usage(name: str, command: Any) -> str:
    words = [name]
    for one in command.params:
        if one.param_type_name == "argument":
            words.append(one.name.upper() if one.required else f"[{one.name.upper()}]")
    return " ".join(words)


def _flag_rows() -> list[str]:
    shared = {"--json", "--device", *_reading_flags()}
    group: Any = typer.main.get_command(cli.app)
    rows = []
    for name, command in group.commands.items():
        own = [flag for flag in _flags_of(command) if flag not in shared]
        rows.append(f"| `{_usage(name, command)}` | {_quoted(own)} |")
    return rows


def _printed(example: str) -> Any:
    output = io.StringIO()
    errors = io.StringIO()
    with redirect_stdout(output), redirect_stderr(errors):
        try:
            cli.main([*example.split(), "--json"])
        except SystemExit as ended:
            if ended.code:
                raise RuntimeError(f"textcls {example} failed. {errors.getvalue()}") from None
    return json.loads(output.getvalue())


def _keys(example: str) -> str:
    value = _printed(example)
    if isinstance(value, list):
        return f"A list of {_quoted(list(value[0]))}"
    return _quoted(list(value))


def _prepare_examples() -> None:
    """Write a small corpus in the current folder, and set an assignment that has one entry."""
    rows = [("text", "label")]
    for subject in ("room", "bed", "shower", "garden", "breakfast", "coffee", "lift", "pool", "bar", "desk"):
        for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"):
            rows.append((f"The {subject} was good on {day}.", "positive"))
            rows.append((f"The {subject} was bad on {day}.", "negative"))
    write_rows(Path("texts.csv"), rows)
    Path("hand-ins").mkdir()
    set_assignment("homework", load_corpus("texts.csv"))
    Assignment.named("homework").hand_in("", "Ada", load("en-reviews/svm"))


def _key_rows() -> list[str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        patch.dict(os.environ, TEXTCLS_HOME=str(Path(folder, "home"))),
        # These two only save time: the doctor checks one model, and themes use no encoder.
        patch("textcls_core.device_check._ONE_OF_EACH_FAMILY", {"svm": {}}),
        patch("textcls_core.reports.themes.quick_backbone", return_value=None),
    ):
        _prepare_examples()
        return [f"| `{form}` | {_keys(example)} |" for form, example in _EXAMPLES.items()]


def page() -> str:
    return _TEXT.format(reading=_quoted(_reading_flags()), flags="\n".join(_flag_rows()), keys="\n".join(_key_rows()))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
