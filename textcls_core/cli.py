"""The command line. Commands import what they need when they run, so that listing and help start at once."""

import sys
import warnings
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from textcls_core.commands import (
    compare,
    doctor,
    download,
    evaluate,
    experiments,
    explain,
    homework,
    listings,
    predict,
    report,
    serve,
    study,
    themes,
)
from textcls_core.commands.destinations import recording_outputs
from textcls_core.models.plugins import use_plugins
from textcls_core.system.errors import OUT_OF_MEMORY, TextClsError, TextClsNote, TextClsWarning
from textcls_core.system.starting import collect_garbage_seldom

app = typer.Typer(
    help="Classify Chinese and English text, see why, and train the model again.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    serve.app,
    listings.models,
    listings.checkpoints,
    listings.corpora,
    listings.inspect,
    experiments.train,
    predict.predict,
    evaluate.evaluate,
    evaluate.check,
    explain.explain,
    compare.compare,
    experiments.sweep,
    study.study,
    themes.themes,
    report.report,
    serve.serve,
    homework.mark,
    homework.assignment,
    download.download,
    doctor.doctor,
):
    app.command()(command)


def _load_plugins(files: list[Path] | None) -> None:
    use_plugins(files or [])


_PLUGIN = typer.Option(
    metavar="FILE",
    help="A Python file that registers models of your own; repeatable.",
    callback=_load_plugins,
    expose_value=False,
)


@app.callback()
def _global_options(plugin: Annotated[list[Path] | None, _PLUGIN] = None) -> None:
    """Declares the options that every command takes."""


@cache
def _command_line() -> Any:
    """The commands, each of which takes the global options after its name as well as before it."""
    group: Any = typer.main.get_command(app)
    for command in group.commands.values():
        command.params.extend(group.params)
    return group


def _show_warning(shown: set[str], message: Warning | str, category: type[Warning], *where: Any) -> None:
    """Each one once, though every trial of a study may raise it."""
    kind = "Warning" if issubclass(category, TextClsWarning) else category.__name__
    line = str(message) if category is TextClsNote else f"{kind}: {message}"
    if line not in shown:
        shown.add(line)
        print(line, file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    collect_garbage_seldom()
    for stream in (sys.stdout, sys.stderr):  # a pipe on Windows would otherwise refuse Chinese
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    with warnings.catch_warnings():
        warnings.showwarning = partial(_show_warning, set())
        try:
            with recording_outputs():
                # On Windows, typer would otherwise take *, ? and ~ in a text for a file pattern.
                code = _command_line()(arguments, prog_name="textcls", standalone_mode=False, windows_expand_args=False)
        except TextClsError as error:
            code = _refuse(str(error))
        except OSError as error:
            code = _refuse(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
        except MemoryError:
            code = _refuse(OUT_OF_MEMORY)
        except typer.Abort:
            code = 130
        except Exception as error:
            if not hasattr(error, "format_message"):  # typer's own errors about the arguments
                raise
            code = _refuse(error.format_message()) if arguments or sys.argv[1:] else print(error.format_message())
    sys.exit(code or 0)


def _refuse(message: str) -> int:
    print(f"Error: {' '.join(message.splitlines())}", file=sys.stderr)
    return 2
