"""Texts with no labels, for a teacher to label."""

import warnings
from dataclasses import replace
from pathlib import Path

import pandas as pd

from textcls_core.data.reading.columns import Columns, choose, described, read_as
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading, Table, some_of
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.storage import staged


def texts_of(table: Table, columns: Columns) -> list[str]:
    texts = []
    skipped = []
    for row in table.rows():
        if text := columns.text_of(row):
            texts.append(text)
        elif not row.is_blank:
            skipped.append(row.place)
    if not texts:
        raise TextClsError(Message("No row of {name} has a text.", name=table.name))
    warn_of_skipped(table, skipped)
    return texts


def warn_of_skipped(table: Table, skipped: list[str]) -> None:
    if skipped:
        message = Message(
            "Rows of {name} skipped for no usable text: {count:,} ({places}).",
            name=table.name,
            count=len(skipped),
            places=some_of(skipped),
        )
        warnings.warn(message, TextClsWarning, stacklevel=3)


def save_unlabelled(path: Path, texts: list[str]) -> None:
    with staged(path) as draft:
        pd.DataFrame({"text": [text.encode(errors="replace").decode() for text in texts]}).to_parquet(draft)


def read_unlabelled(name: str, text_column: tuple[str, ...] = ()) -> list[str]:
    """Return the texts of a file as a list. Any labels in the file are ignored.

    Args:
        name: The path of the file.
        text_column: The columns of texts, if the file has them. Otherwise the column is guessed.

    >>> len(read_unlabelled("reviews.csv"))
    160
    """
    reading = Reading()
    table = open_table(Path(name).expanduser(), reading)
    if set(text_column) <= set(table.columns):
        reading = replace(reading, text_column=text_column)
    columns = choose(table, reading, labelled=False)
    notes = [*table.notes, *columns.notes]
    if len(table.columns) > 1 and not reading.text_column:
        notes.append(described(read_as(table, columns, labelled=False)))
    for note in notes:
        warnings.warn(Message("{name}: {note}", name=table.name, note=note), TextClsWarning, stacklevel=2)
    return texts_of(table, columns)
