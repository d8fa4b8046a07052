"""CSV has no types, so an apostrophe in front is what keeps a spreadsheet from running a cell as a formula."""

import re

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-[$€£¥]?\d[\d,]{0,14}(\.\d+)?%?")


def _needs_guard(cell: str) -> bool:
    """A formula that already has an apostrophe gets one more, so that reading gives it back as it was."""
    bare = cell.lstrip("'")
    return bool(_FORMULA.match(bare)) and not _NEGATIVE_NUMBER.fullmatch(bare)


def guarded(cell: str) -> str:
    return f"'{cell}" if _needs_guard(cell) else cell


def unguarded(cells: list[str]) -> list[str]:
    return [cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell for cell in cells]
