"""Labels others/pool-workbook.xlsx with an earlier release, and keeps the pools that it wrote.

    git archive COMMIT textcls_core | tar -x -C FOLDER
    python tests/formats/make_pools.py FOLDER

The fixtures of format 1 are from d6e7ecf, and those of format 2 from d67a044. Never rewrite an old fixture.
"""

import datetime
import os
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, sys.argv[1])
os.environ["TEXTCLS_HOME"] = tempfile.mkdtemp()

import openpyxl

from textcls_core.data.reading.columns import choose
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading
from textcls_core.labelling import store
from textcls_core.labelling.pool import Pool

OTHERS = Path(__file__).with_name("others")
WORKBOOK = OTHERS / "pool-workbook.xlsx"


def write_workbook() -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.append(["comment", "price", "day", "sent"])
    for number in range(12):
        comment = f"The soup at table {number} was cold." if number else "N/A"
        sheet.append([comment, number + 0.5, datetime.date(2025, 3, 1 + number), datetime.datetime(2025, 3, 1, number)])
        sheet.cell(number + 2, 2).number_format = "#,##0.00"
    book.save(WORKBOOK)


def pool_of(path: Path) -> Pool:
    table = open_table(path, Reading())
    return Pool(store.create(table, choose(table, Reading(), labelled=False)))


if not WORKBOOK.exists():
    write_workbook()
pool = pool_of(WORKBOOK)
pool.add_class("good")
pool.add_class("bad")
for text in range(5):
    pool.answer(text, 1 + text % 2 if store.FORMAT == 1 else [1 + text % 2])  # type: ignore[arg-type]
folder = OTHERS / f"pools-{store.FORMAT}"
folder.mkdir()
shutil.copy(pool.path, folder)

export = Path(os.environ["TEXTCLS_HOME"], "export.csv")
lines = [
    f"Room {number} was {'clean,good' if number % 2 else 'dirty,bad'},{'given' if number < 4 else 'predicted'},no"
    for number in range(12)
]
export.write_text("\n".join(["comment,label,label_source,check_sample", *lines]), encoding="utf-8")
shutil.copy(pool_of(export).path, folder)
