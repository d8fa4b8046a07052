"""Codes that look like dates stay codes."""

import pytest

from textcls_core.reports.groups import are_months, groups_of


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("shop", ["10010101", "10010102"]),
        ("shop", ["20010101", "20010102"]),
        ("shop", ["1001-01", "1001-02"]),
        ("district", ["200101", "200102"]),
        ("门店编号", ["20240101", "20240202"]),
        ("candidate_id", ["45001", "45102"]),
        ("candidate", ["45001", "45102"]),
        ("CandidateID", ["1738577700", "1748577701"]),
        ("sentiment", ["45001", "45102"]),
        ("created_by", ["45001", "45102"]),
        ("wait time", ["10500", "98000"]),
        ("order", ["2024-01-0007", "2024-02-0008"]),
        ("release", ["3.1.10", "3.2.11"]),
        ("App Version Name", ["2024.1.2", "2024.2.1"]),
    ],
)
def test_a_code_is_no_date(column, cells):
    assert groups_of(cells, column) == cells and not are_months(cells)


@pytest.mark.parametrize(
    "column", ["date", "StartDate", "created_at", "orderdate", "TIMESTAMP", "评论时间", "評論時間"]
)
def test_a_bare_number_is_a_date_in_a_column_that_is_named_like_one(column):
    assert set(groups_of(["20250203", "202502", "20250203101500", "1738577700", "45691"], column)) == {"2025-02"}


def test_a_plain_date_is_one_whatever_its_column_is_called():
    cells = ["2025-02-03T10:15:00Z", "2025.2.3", "2025-02", "2025年2月", "23.02.25", "3 Feb 2025"]
    assert set(groups_of(cells, "visit")) == {"2025-02"}
