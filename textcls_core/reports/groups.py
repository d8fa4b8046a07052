"""Sorting a table's rows into groups by one column. A column of dates gives months."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from dateutil import parser

from textcls_core.data.reading.table import as_text
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.normalise import normalise

MOST_GROUPS = 200
BLANK = Message("(blank)")
_YEAR = r"(?:19|20)\d\d"
MONTH = re.compile(rf"{_YEAR}-(?:0[1-9]|1[0-2])")
_YEAR_FIRST = re.compile(
    rf"({_YEAR}) ?[-/.年] ?(0?[1-9]|1[0-2])(?: ?月.*| ?[-/.] ?(?:0?[1-9]|[12]\d|3[01])(?:[ T,_.日].*)?)?"
)
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.](\d\d?)[-/.]({_YEAR}|\d\d)(?:[ T,].*)?")
_RUN_TOGETHER = re.compile(rf"({_YEAR})(0[1-9]|1[0-2])(?:(?:0[1-9]|[12]\d|3[01])(?:\d{{6}})?)?")  # 20250331
# Values that may just as well be codes or versions: 20250331, 2024.1, 3.1.10.
_MAY_BE_A_CODE = re.compile(r"\d+(?:\.\d+)?|\d[-.]\d\d?[-.]\d\d|\d\d[-.]\d[-.]\d\d")
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
# These two are matched against a column's name, in lower case and with spaces between its words.
_TIME_COLUMN = re.compile(
    r"(?:(?<!candi)(?<!vali)(?<!man)date|time|stamp)\b|\bdate|日期|时间|年月|月份"
    r"|\b(?:created|updated|posted|submitted|published|when|day|month|period|dt|ts|ymd|yyyymm(?:dd)?)\b"
)
_CODE_COLUMN = re.compile(r"(?:\b(?:id|by|code|no|number|sku|version(?: name)?)|号|码|版本)$")
_DEFAULTS = (datetime(2000, 1, 1), datetime(2001, 3, 1))
_DAYS_BEFORE_1970 = 25_569  # in Excel's count
_COUNTED_YEARS = range(1990, 2041)  # a number that gives another year is a duration or a code


def _named_month(value: str) -> str | None:
    """Of a date such as 01-Feb-25. A part that it lacks would come from the default, so two defaults must agree."""
    if len(value) > 60 or not _MONTH_NAME.search(value):
        return None
    try:
        months = {f"{parser.parse(value, default=default, ignoretz=True):%Y-%m}" for default in _DEFAULTS}
    except (ValueError, OverflowError):
        return None
    return months.pop() if len(months) == 1 else None


def _counted_month(value: str) -> str | None:
    """Of Unix time in seconds or milliseconds, or of Excel's count of days."""
    whole = value.partition(".")[0]
    if not whole.isdecimal() or len(whole) not in (5, 10, 13):
        return None
    days = int(whole) - _DAYS_BEFORE_1970 if len(whole) == 5 else int(whole[:10]) // 86_400
    day = datetime(1970, 1, 1) + timedelta(days)
    return f"{day:%Y-%m}" if day.year in _COUNTED_YEARS else None


def _year_first_month(value: str) -> str | None:
    date = _YEAR_FIRST.fullmatch(value) or _RUN_TOGETHER.fullmatch(value)
    return f"{date[1]}-{int(date[2]):02}" if date else None


def _in_words(column: str) -> str:
    """Both startDate and START_DATE become "start date"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalise(column))
    return " ".join(re.findall(r"[^\W\d_]+", spaced.lower()))


def _months(values: set[str], column: str) -> dict[str, str]:
    """Each value that is a date gets its month. The column's name decides where a value could also be a code."""
    name = _in_words(column)
    if _CODE_COLUMN.search(name):
        return {}
    if not _TIME_COLUMN.search(name):
        values = {value for value in values if not _MAY_BE_A_CODE.fullmatch(value)}
    months = {
        value: month
        for value in values
        if (month := _year_first_month(value) or _named_month(value) or _counted_month(value))
    }
    dates = [date for value in values if (date := _YEAR_LAST.fullmatch(value))]
    could_be_months = [part for part in (1, 2) if all(1 <= int(date[part]) <= 12 for date in dates)]
    if len(could_be_months) == 2 and (unclear := [date[0] for date in dates if int(date[1]) != int(date[2])]):
        raise TextClsError(
            Message(
                "In the column {column!r}, {date} could have the day or the month first. Save dates as 2024-03-31.",
                column=column,
                date=min(unclear),
            )
        )
    for date in dates if could_be_months else []:
        months[date[0]] = f"{date[3] if len(date[3]) == 4 else '20' + date[3]}-{int(date[could_be_months[0]]):02}"
    return months


def groups_of(cells: Sequence[Any], column: str) -> list[str]:
    """Each row's group."""
    values = [" ".join(as_text(cell).split()) for cell in cells]
    distinct = set(values) - {""}
    months = _months(distinct, column)
    names = months if len(months) >= 0.8 * len(distinct) else {}
    groups = [names.get(value, value) or BLANK for value in values]
    if len(set(groups)) > MOST_GROUPS:
        raise TextClsError(
            Message(
                "The column {column!r} has {count:,} different values, and a report has {limit} groups at most.",
                column=column,
                count=len(set(groups)),
                limit=MOST_GROUPS,
            )
        )
    return groups


def are_months(groups: Iterable[str]) -> bool:
    """Whether most of these groups are months, and at least two."""
    found = [bool(MONTH.fullmatch(group)) for group in groups]
    return sum(found) >= max(2, 0.8 * len(found) - 1)
