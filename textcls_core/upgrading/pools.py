"""Pools of earlier releases, which read the same file in other ways than today."""

import datetime
import sqlite3
from typing import Any

from textcls_core.data.reading.table import Formatted, as_text
from textcls_core.data.splits import repeat_key
from textcls_core.text.empty_cells import has_words

_FORMULA_GUARD = "'"  # our CSV files have it before a formula, and earlier releases kept it when they read one


def comparable_cell(cell: Any) -> str:
    """Return what every release reads from a cell: its value, with no number format, and a day without its midnight."""
    value = cell.value if isinstance(cell, Formatted) else cell
    if isinstance(value, datetime.datetime) and value.time() == datetime.time.min:
        value = value.date()
    return as_text(value).lstrip(_FORMULA_GUARD)


def comparable_text(text: str) -> str:
    """Return what every release takes as a row's text. Earlier ones also asked for the label of a cell such as N/A."""
    return repeat_key(text).lstrip(_FORMULA_GUARD) if has_words(text) else ""


def guesses_taken_as_labels(database: sqlite3.Connection, guesses: set[tuple[int, str]]) -> set[int]:
    """Return the entries of the log in which an earlier release entered an export's guesses as given labels.

    `guesses` are the text and the label of each predicted row. Unless the log has them all, it is of another column.
    """
    if not guesses:
        return set()
    query = (
        "SELECT log.number, log.subject, class.name FROM log "
        "JOIN log AS class ON class.number = log.target WHERE log.kind = 'given'"
    )
    given = {number: (text, label) for number, text, label in database.execute(query)}
    if not guesses <= set(given.values()):
        return set()
    return {number for number, labelled in given.items() if labelled in guesses}
