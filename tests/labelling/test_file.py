"""Classifying a file."""

import csv
import datetime
import json

import openpyxl
import pandas as pd
import pytest
from samples import trained, write_csv
from saved_files import workbook, write

from textcls_core import TextClsError
from textcls_core.classify_file import ClassifiedFile
from textcls_core.data.reading.preview import preview
from textcls_core.data.reading.table import Reading
from textcls_core.data.writing import XLSX_COLUMNS, write_rows


def classified(path, **reading):
    found = preview(path, Reading(**reading), labelled=False)
    return ClassifiedFile.of(trained("svm").trained_, found.table, found.columns)


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_a_date_gains_no_time_and_a_midnight_loses_none(tmp_path, suffix):
    midnight, noon = datetime.datetime(2025, 3, 1), datetime.datetime(2025, 3, 1, 12)
    header, rows = ["text", "day", "sent"], [["Lovely", midnight, midnight], ["Filthy", midnight, noon]]
    workbook(tmp_path / "a.xlsx", data=[header, *([text, day.date(), sent] for text, day, sent in rows)])
    pd.DataFrame(rows, columns=header).to_parquet(tmp_path / "a.parquet")
    classified(tmp_path / f"a.{suffix}").write(tmp_path / "out.csv", 0.8)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1][:4] == ["Lovely", "2025-03-01", "2025-03-01 00:00:00", "good"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (42, "00000", "00042"),
        (0.15, "0%", "15%"),
        (0.12345, "0.0%", "12.3%"),
        (1234.5, "#,##0.00", "1,234.50"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-3, "0.0;(0.0)", "(3.0)"),
        (9.5, "[$€-407]0.00", "€9.50"),
        (2125550100, "000-000-0000", "212-555-0100"),
        (0.5, "# ?/?", "0.5"),
    ],
)
def test_a_number_comes_back_as_its_owner_saw_it(tmp_path, value, number_format, shown):
    book = openpyxl.load_workbook(workbook(tmp_path / "a.xlsx", data=[["text", "code"], ["Lovely", value]]))
    book.active["B2"].number_format = number_format
    book.save(tmp_path / "a.xlsx")
    for name in ("out.csv", "out.xlsx"):
        classified(tmp_path / "a.xlsx").write(tmp_path / name, 0.8)
    assert pd.read_csv(tmp_path / "out.csv", dtype=str)["code"][0] == shown
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B2"]
    assert (cell.value, cell.number_format) == (value, number_format)


def test_xlsx_is_not_written_past_excels_last_column(tmp_path):
    write_rows(tmp_path / "full.xlsx", [[1] * XLSX_COLUMNS])
    with pytest.raises(TextClsError, match="16,384 columns"):
        write_rows(tmp_path / "out.xlsx", [[1] * (XLSX_COLUMNS + 1)])
    assert not (tmp_path / "out.xlsx").exists()


def test_a_row_that_cannot_be_trusted_keeps_its_place_and_says_why(tmp_path):
    rows = [["id", "text"], ["1", "Lovely"], ["id", "text"], ["2", "Filthy", "really"], ["3", "Filthy \ufffd"]]
    _, *written = classified(write_csv(tmp_path / "a.csv", rows)).rows(0.8)
    assert [(row[1], row[2], row[-1]) for row in written] == [
        ("Lovely", "good", ""),
        ("text", None, "Not classified: its row has a repeated header."),
        ("Filthy | really", None, "Not classified: its row has more cells than the table has columns."),
        ("Filthy \ufffd", "bad", "The text has NUL bytes or broken characters."),
    ]


def test_a_text_whose_label_was_rejected_is_still_classified(tmp_path):
    path = write(tmp_path / "a.jsonl", json.dumps({"text": "Lovely", "label": "bad", "answer": "reject"}))
    assert [prediction.label for prediction in classified(path).answers] == ["good"]
