"""The guard in front of every file that a command writes. It is asked before any work is done.

An output never replaces an input. It replaces another file only if that is empty, or an earlier output of its kind.
"""

import os
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from textcls_core.system.errors import TextClsError

Input = str | Path | None
_BYTES_READ = 200_000


@dataclass(frozen=True)
class Kind:
    name: str
    suffixes: tuple[str, ...]
    sign: str  # a pattern that the start of every such file has; of a table, its first row

    @property
    def endings(self) -> str:
        return " or ".join(", ".join(self.suffixes).rsplit(", ", 1))


_SHEETS, _PAGES = (".csv", ".xlsx"), (".html", ".htm")
_NO_MARKUP = r"\A[^<\n]*\n?\Z"  # one plain line is a placeholder, and nobody's page or picture
CLASSIFIED = Kind("a classified file", _SHEETS, r"predicted_label.*,confidence.*,second_choice")
MARKS = Kind("a table of marks", _SHEETS, r"(?i)\A(rank,)?name,model,(validation )?accuracy")
MISTAKES = Kind("a list of mistakes", _SHEETS, r"\Atext,label,predicted,confidence\s*\Z")
CHART_SUFFIXES, CHART_SIGN = (".svg", ".png", ".pdf"), "A chart from TextCls Lab"
COMPARISON = Kind(
    "a comparison",
    (*_SHEETS, ".md", ".tex", *CHART_SUFFIXES),
    rf"\A(name,)?model,(labels,draws,)?(accuracy|macro_\w+),|{CHART_SIGN}"
    r"|\A\| (model|checkpoint) \|.*\n(\|.*\n)+\Z"
    r"|\A\\begin\{tabular\}.*\n\\hline\n(model|checkpoint) &(?s:.*)\\end\{tabular\}\n\Z",
)
REPORT = Kind("a report", _PAGES, rf'class="tc-report"|{_NO_MARKUP}')
HEATMAP_PAGE = Kind("a heatmap", _PAGES, rf'class="tc-article"|{_NO_MARKUP}')
HEATMAP_PICTURE = Kind("a heatmap", (".svg",), rf'\A<svg [^>]* font-family="Arial, sans-serif"><rect |{_NO_MARKUP}')
STUDY = Kind("a study's result", (".json",), r'"study": "')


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
        raise TextClsError(f"{out} exists and is not {kind.name}, so it is not replaced. Name another, or delete it.")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise TextClsError(f"Cannot write {out}, because {folder} is not a folder that you can write to.")


def _is_replaceable(path: Path, kind: Kind) -> bool:
    return not path.stat().st_size or bool(re.search(kind.sign, _start_of(path)))


def _start_of(path: Path) -> str:
    if path.suffix.lower() == ".xlsx":
        return _first_row(path)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(_BYTES_READ) if path.suffix.lower() == ".csv" else file.read(_BYTES_READ)


def _first_row(path: Path) -> str:
    """Empty for a workbook of several sheets, which is none of ours."""
    import openpyxl

    with suppress(zipfile.BadZipFile, KeyError, ValueError, SyntaxError), path.open("rb") as stream:
        (sheet,) = openpyxl.load_workbook(stream, read_only=True).worksheets
        return ",".join(map(str, next(sheet.iter_rows(values_only=True), ())))
    return ""
