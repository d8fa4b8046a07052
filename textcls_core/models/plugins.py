"""Running the user's plugins: Python files that call `register_model`. Only TEXTCLS_PLUGINS ever names one."""

import hashlib
import os
import sys
import threading
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, message_of

VARIABLE = "TEXTCLS_PLUGINS"
_MODULE = "textcls_plugin"
_LOADING = threading.RLock()  # the app's visitors are threads
_loaded: dict[Path, bytes] = {}  # each file that has run, with what it then held


def plugin_files() -> list[Path]:
    names = os.environ.get(VARIABLE, "").split(os.pathsep)
    return [Path(name).expanduser().resolve() for name in names if name]


def use_plugins(files: Iterable[str | os.PathLike[str]]) -> None:
    """Load these plugins and those of TEXTCLS_PLUGINS, and pass them all on to the processes started from now on."""
    given = [Path(file).expanduser().resolve() for file in files]
    every = list(dict.fromkeys(plugin_files() + given))
    for file in every:
        _load(file)
    if every:
        os.environ[VARIABLE] = os.pathsep.join(map(str, every))


def load_plugins() -> None:
    """Run each file of TEXTCLS_PLUGINS that has not run yet, or has been edited since."""
    for file in plugin_files():
        _load(file)


def _load(file: Path) -> None:
    try:
        source = file.read_bytes()
    except OSError as error:
        raise TextClsError(
            Message("The plugin {file} cannot be read: {cause}.", file=file, cause=error.strerror)
        ) from error
    with _LOADING:
        if _MODULE in sys.modules or _loaded.get(file) == source:  # a plugin that is running may ask for a model
            return
        try:
            _run(file, source)
        except (Exception, SystemExit) as error:
            raise TextClsError(
                Message(
                    "The plugin {file} failed to load. {problem}", file=file, problem=describe_error(error, str(file))
                )
            ) from error
        _loaded[file] = source


def _run(file: Path, source: bytes) -> None:
    """As a module that nothing can import afterwards, so that a sweep sends its classes whole to other processes."""
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    vars(module).update(__file__=str(file), __digest__=hashlib.sha256(source).hexdigest())
    try:
        with redirect_stdout(sys.stderr):  # what it prints must not get into a command's JSON
            exec(compile(source, file, "exec"), vars(module))
    finally:
        del sys.modules[_MODULE]


def plugin_digest(kind: type) -> str:
    """Of the plugin that is running, if that file defines this class. Otherwise empty."""
    return getattr(sys.modules.get(_MODULE), "__digest__", "") if kind.__module__ == _MODULE else ""


def describe_error(error: BaseException, file: str) -> str:
    """What went wrong in a user's code, and on which line of `file`."""
    if isinstance(error, TextClsError):
        return message_of(error)
    problem = f"{type(error).__name__}: {error}"
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return Message("Line {line}: {problem}", line=lines[-1], problem=problem) if lines else problem
