"""Labels and texts that are probably not what they seem. They are kept, and the user is told."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd

from textcls_core.data.multi_label import is_packed, one_by_one, pack
from textcls_core.data.reading.names import plain
from textcls_core.data.reading.table import some_of
from textcls_core.system.messages import Message

_BLANK_MARK = re.compile(r"[\W_]+|\(.*\)|<.*>|#?n/?a|nan|null|none|unk|unknown|tbd|\\n|无|空|未知|-1(00)?(\.0)?|-?999?")
_BETWEEN_LABELS = re.compile(r"""\s*(?:[#,;|/+&、，；]|[\[\]{}'"])+\s*""")
_BRACKETED = re.compile(r"[(\[<（【].{1,20}[)\]>）】]")


def _listed(values: Collection[str]) -> Message:
    return some_of([repr(value[:40]) for value in values])


def is_blank_mark(label: str) -> bool:
    """Whether people write this for "no label". It may still be meant as a class."""
    return bool(_BLANK_MARK.fullmatch(plain(label)))


def _is_on_a_scale(sizes: Counter[str]) -> bool:
    """Whether -1 is a class like the others: with -2, or with 1 and perhaps 0, and not far rarer than they are."""
    numbers = Counter({label.removesuffix(".0").removeprefix("+"): size for label, size in sizes.items()})
    if "-2" in numbers or numbers.keys() == {"-1", "1"}:
        return True
    return numbers.keys() == {"-1", "0", "1"} and 2 * numbers["-1"] > min(numbers["0"], numbers["1"])


def _blank_marks(sizes: Counter[str]) -> list[str]:
    marks = [label for label in sizes if is_blank_mark(label)]
    if len(marks) == len(sizes) > 1:  # such as + and -
        return []
    return [mark for mark in marks if not (mark.removesuffix(".0") == "-1" and _is_on_a_scale(sizes))]


def _joined_labels(labels: list[str]) -> list[str]:
    """Labels that seem to be several: a part of one is a label by itself, or stands first here and later there."""
    parts = {label: [part for part in _BETWEEN_LABELS.split(label) if part] for label in labels}
    firsts = {some[0] for some in parts.values() if some}
    alone = {some[0] for some in parts.values() if len(some) == 1}
    found = []
    for label, some in parts.items():
        by_marks = len(some) > 1 and (some[0] in alone or firsts.intersection(some[1:]))
        by_spaces = " " in label and alone.issuperset(label.split())
        if by_marks or by_spaces:
            found.append(label)
    return found


def _stand_in_texts(rows: pd.DataFrame, keys: np.ndarray) -> list[str]:
    """What a site writes where a person wrote nothing, such as [deleted]: it recurs in brackets, or under any label."""
    repeats = rows[pd.Series(keys).duplicated(keep=False).to_numpy()]
    recurring = repeats.groupby("text", sort=False)["label"].agg(["size", "nunique"]).query("size > 1")
    return [
        text
        for text, times, labels in recurring.sort_values("size", ascending=False, kind="stable").itertuples()
        if _BRACKETED.fullmatch(text) or (labels > 1 and times >= max(3, len(rows) / 100))
    ]


def spelling_doubts(labels: list[str]) -> list[str]:
    spellings = {label: plain(label).rstrip(".。") for label in labels}
    counts = Counter(spellings.values())
    if alike := [label for label in labels if counts[spellings[label]] > 1]:
        listed = _listed(alike)
        return [Message("The labels {listed} differ only in spelling, and count as different classes.", listed=listed)]
    return []


def doubts(rows: pd.DataFrame, keys: np.ndarray) -> list[str]:
    """About rows of text, label and split, as a file gave them. `keys` are their `repeat_numbers`."""
    notes: list[str] = []
    stand_ins = _stand_in_texts(rows, keys)
    if is_packed(rows["label"].iloc[0]):
        if without := int((rows["label"] == pack([])).sum()):
            notes.append(
                Message(
                    "Texts with none of the labels: {count:,}. They count as examples of that. If they are only not "
                    "labelled yet, remove their rows.",
                    count=without,
                )
            )
        rows = one_by_one(rows)
    sizes = Counter(rows["label"].value_counts(sort=False).to_dict())
    labels = list(sizes)
    if marks := _blank_marks(sizes):
        notes.append(
            Message(
                "These labels count as classes, but may mean that a text has none: {listed}. If so, empty those cells.",
                listed=_listed(marks),
            )
        )
    if several := _joined_labels(labels):
        notes.append(
            Message(
                "These look like several labels in one cell, but each counts as a class of its own: {listed}. "
                "To read them as several, name the label separator, such as {separator!r}.",
                listed=_listed(several),
                separator=next(iter(_BETWEEN_LABELS.findall(several[0])), " ").strip() or " ",
            )
        )
    tested = set(rows.loc[rows["split"] == "test", "label"].unique())
    if tested and (untested := [label for label in labels if label not in tested]):
        notes.append(Message("No test text has these labels: {listed}. Are they classes?", listed=_listed(untested)))
    if stand_ins:
        notes.append(
            Message(
                "These texts recur, and may be marks for no answer: {listed}. If so, empty those cells.",
                listed=_listed(stand_ins),
            )
        )
    return notes
