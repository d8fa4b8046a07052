"""Writing rows as CSV, xlsx, Markdown or LaTeX, so that what opens them shows Chinese rightly and runs nothing."""

import csv
import datetime
import io
import math
import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import Any

from babel.numbers import format_decimal

from textcls_core.data.formula_guard import guarded
from textcls_core.data.reading.table import Formatted, as_text
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.storage import staged

# What Excel writes for a currency, a text, an escaped mark, a colour or condition, and padding.
_DECORATION = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].')
_PARTS = re.compile(r"(?P<before>[^0#?]*?)(?P<digits>[0#?][0#?,]*(?:\.[0#?]+)?|0[0 ()-]*0)(?P<after>[^0#?/]*)")


def shown(cell: Formatted) -> str:
    """A date is written as 2025-03-31, and a number in a rare format, such as a fraction, as it is stored."""
    value = cell.value
    sections = cell.number_format.split(";")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(cell)
    own_section = value < 0 and len(sections) > 1
    pattern = _DECORATION.sub(lambda found: found[1] or found[2] or found[3] or "", sections[own_section])
    if not (parts := _PARTS.fullmatch(pattern)) or "General" in pattern or parts["digits"].endswith(","):
        return str(cell)
    size = Decimal(str(abs(value))) * (100 if "%" in pattern else 1)
    digits = parts["digits"].replace("?", "#")
    if re.search("[ ()-]", digits):  # a telephone number or a postcode
        figures = iter(f"{size:0{digits.count('0')}.0f}")
        number = re.sub("0", lambda _: next(figures), digits) + "".join(figures)
    else:
        with localcontext(rounding=ROUND_HALF_UP, prec=400):
            number = format_decimal(size, digits, locale="en")
    sign = "-" if value < 0 and not own_section else ""
    return sign + parts["before"] + number + parts["after"]


XLSX_ROWS = 1_048_576
XLSX_COLUMNS = 16_384
XLSX_CHARACTERS = 32_767
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[*"}  # which the line before would take for its own argument
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$", "−": "$-$"}
)
_MINUS = re.compile(r"(?<![\w-])-(?=\d)")  # a hyphen before a number, and not inside a name or a date
LATEX_GAP = "\n\\medskip\n"  # between two tables in one file


def write_rows(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    """The first row is the header. Rows are written as they come; the file appears when it is whole."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise TextClsError(Message("Cannot write {name}. End the name with .csv or .xlsx.", name=path.name))
    writer = _write_csv if path.suffix.lower() == ".csv" else _write_xlsx
    try:
        with staged(path) as draft:
            writer(draft, rows)
    except OSError as error:
        raise TextClsError(
            Message(
                "Could not write {path}: {cause}. If it is open in Excel, close it.", path=path, cause=error.strerror
            )
        ) from error


def _inert(cell: Any) -> str:
    return guarded(shown(cell) if isinstance(cell, Formatted) else as_text(cell))


def _write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:  # Excel needs the mark
        csv.writer(file).writerows(map(_inert, row) for row in rows)


def as_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    """What `write_rows` would put in a .csv file."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def as_latex(rows: Sequence[Sequence[Any]], columns: str = "") -> str:
    """The first row is the header. Unless `columns` aligns them, numbers stand to the right."""

    def line(row: Sequence[Any]) -> str:
        cells = (_MINUS.sub("−", " ".join(as_text(cell).split())).translate(_LATEX) for cell in row)
        return " & ".join(cells) + r" \\"

    header, *body = rows
    columns = columns or "".join("r" if isinstance(cell, int | float) else "l" for cell in (body or rows)[0])
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", line(header), r"\hline", *map(line, body)]
    return "\n".join([*lines, r"\hline", r"\end{tabular}", ""])


def as_markdown(rows: Sequence[Sequence[str]]) -> str:
    def line(row: Sequence[str]) -> str:
        return "| " + " | ".join(re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", cell) for cell in row) + " |\n"

    rule = "|---" + "|--:" * (len(rows[0]) - 1) + "|\n"
    return line(rows[0]) + rule + "".join(map(line, rows[1:]))


def fits_xlsx(rows: Sequence[Sequence[Any]]) -> bool:
    longest = max(len(as_text(cell)) for row in rows for cell in row)
    return len(rows) <= XLSX_ROWS and len(rows[0]) <= XLSX_COLUMNS and longest <= XLSX_CHARACTERS


def _past_xlsx(number: int) -> TextClsError:
    return TextClsError(
        Message(
            "Row {number:,} does not fit xlsx, which holds {rows:,} rows, {columns:,} columns and "
            "{characters:,} characters in a cell. Use CSV.",
            number=number,
            rows=XLSX_ROWS,
            columns=XLSX_COLUMNS,
            characters=XLSX_CHARACTERS,
        )
    )


def _write_xlsx(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

    def typed(value: Any, number: int) -> Any:
        if isinstance(value, Formatted):
            cell = WriteOnlyCell(sheet, value.value)
            cell.number_format = value.number_format
            return cell
        exact = isinstance(value, int | float) and math.isfinite(value) and abs(value) < 1e15
        if exact or (isinstance(value, datetime.date | datetime.time) and not getattr(value, "tzinfo", None)):
            return value
        text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", as_text(value))
        if len(text) > XLSX_CHARACTERS:
            raise _past_xlsx(number)
        cell = WriteOnlyCell(sheet, text or None)
        cell.data_type = "s" if text else "n"
        return cell

    try:
        for number, row in enumerate(rows, start=1):
            if len(row) > XLSX_COLUMNS or number > XLSX_ROWS:
                raise _past_xlsx(number)
            sheet.append([typed(value, number) for value in row])
    finally:
        book.save(path)  # also after an error: this is what closes and removes its temporary file
