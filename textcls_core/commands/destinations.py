"""The guard in front of every file that a command writes. It is asked before any work is done.

An output never replaces an input. It replaces another file only if that is empty, or is an earlier output of its kind
that nobody has changed since. To know those again, the digest of each output is kept in TEXTCLS_HOME/outputs.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.storage import file_digest

Input = str | Path | None


@dataclass(frozen=True)
class Kind:
    name: str
    suffixes: tuple[str, ...]

    @property
    def endings(self) -> str:
        return " or ".join(", ".join(self.suffixes).rsplit(", ", 1))


_SHEETS = (".csv", ".xlsx")
_PAGES = (".html", ".htm")
CHART_SUFFIXES = (".svg", ".png", ".pdf")
CLASSIFIED = Kind("a classified file", _SHEETS)
MARKS = Kind("a table of marks", _SHEETS)
MISTAKES = Kind("a list of mistakes", _SHEETS)
COMPARISON = Kind("a comparison", (*_SHEETS, ".md", ".tex", *CHART_SUFFIXES))
REPORT = Kind("a report", _PAGES)
HEATMAP_PAGE = Kind("a heatmap", _PAGES)
HEATMAP_PICTURE = Kind("a heatmap", (".svg",))
STUDY = Kind("a study's result", (".json",))

_allowed: dict[Path, Kind] = {}  # the outputs of the command that is running


def check_not_an_input(out: Path, inputs: Iterable[Input]) -> None:
    """However it is spelled or linked. Every file in a folder that is read counts as an input."""
    places = [out.resolve(), *out.resolve().parents] if out.is_file() else [out]
    for one in filter(None, inputs):
        for place in places:
            with suppress(OSError):  # either may not exist: an input can be the name of a corpus
                if place.samefile(Path(one).expanduser()):
                    raise TextClsError(f"{out} is an input of this command, so it cannot be written. Name another.")


def check_output(out: Path | None, kind: Kind, inputs: Iterable[Input] = ()) -> None:
    if out is None:
        return
    check_not_an_input(out, inputs)
    if out.suffix.lower() not in kind.suffixes:
        raise TextClsError(f"Cannot write {out.name}. End the name with {kind.endings}.")
    if out.exists() and not (out.is_file() and _is_replaceable(out, kind)):
        raise TextClsError(
            f"{out} exists, and is not {kind.name} exactly as a command wrote it, so it is not replaced. "
            "Name another, or delete it."
        )
    if out.exists() and not os.access(out, os.W_OK):
        raise TextClsError(f"{out} is read-only, so it is not replaced. Name another.")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise TextClsError(f"Cannot write {out}, because {folder} is not a folder that you can write to.")
    _allowed[out] = kind


def _record_of(path: Path) -> Path:
    return paths.home() / "outputs" / file_digest(path)


def _is_replaceable(path: Path, kind: Kind) -> bool:
    record = _record_of(path)
    return not path.stat().st_size or (record.is_file() and record.read_text(encoding="utf-8") == kind.name)


@contextmanager
def recording_outputs() -> Iterator[None]:
    """A command runs inside this. If it succeeds, the files that `check_output` allowed are recorded as its own."""
    _allowed.clear()
    yield
    for path, kind in _allowed.items():
        with suppress(OSError):  # without a record, the file is merely never replaced
            record = _record_of(path)
            record.parent.mkdir(parents=True, exist_ok=True)
            record.write_text(kind.name, encoding="utf-8")
