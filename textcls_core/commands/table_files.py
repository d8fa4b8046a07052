"""A table as a file for a report: CSV or xlsx with the full figures, Markdown or LaTeX as it is shown."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from textcls_core.commands.output import plain
from textcls_core.data.writing import as_latex, write_rows
from textcls_core.system.storage import staged

Cells = Sequence[Sequence[str]]  # the first row is the header


def _markdown(cells: Cells) -> str:
    def line(row: Sequence[str]) -> str:
        return "| " + " | ".join(re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", plain(cell)) for cell in row) + " |\n"

    rule = "|---" + "|--:" * (len(cells[0]) - 1) + "|\n"
    return line(cells[0]) + rule + "".join(map(line, cells[1:]))


def _latex(cells: Cells) -> str:
    return as_latex([[plain(cell) for cell in row] for row in cells], "l" + "r" * (len(cells[0]) - 1))


_MARKUP = {".md": _markdown, ".tex": _latex}


def write_table(path: Path, records: Sequence[Mapping[str, Any]], shown: Cells) -> None:
    if markup := _MARKUP.get(path.suffix.lower()):
        with staged(path) as draft:
            draft.write_text(markup(shown), encoding="utf-8", errors="replace")
    else:
        write_rows(path, [list(records[0]), *(list(record.values()) for record in records)])
