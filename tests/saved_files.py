"""Writing files as people save them, and reading them back."""

import openpyxl
from samples import planted

from textcls_core.data.corpus import open_corpus
from textcls_core.data.reading.columns import choose
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading
from textcls_core.data.writing import write_rows
from textcls_core.labelling import store
from textcls_core.labelling.pool import Pool

ROWS = list(zip(*planted(40, "zh"), strict=True))


def corpus_in(path, text_column=(), **reading):
    """As `load_corpus`, with no warnings."""
    return open_corpus(path, Reading(tuple(text_column), **reading))


def rows_of(path, **reading):
    return sorted(map(tuple, corpus_in(path, **reading).rows[["text", "label"]].values))


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def lines(pattern, rows=ROWS):
    return "".join(pattern.format(text=text, label=label, n=n) + "\n" for n, (text, label) in enumerate(rows))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def pool_of(path, rows):
    """The rows are saved as a file, which is then opened for labelling."""
    write_rows(path, rows)
    table = open_table(path, Reading())
    return Pool(store.create(table, choose(table, Reading(), labelled=False)))
