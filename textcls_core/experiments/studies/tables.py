"""A result as rows, to print or to export."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

from textcls_core.experiments.studies.catalogue import study_named
from textcls_core.experiments.studies.design import TIME
from textcls_core.experiments.studies.findings import in_words, shows_a_difference
from textcls_core.experiments.studies.results import Result, capitalised, declared
from textcls_core.system.messages import Message

Rows = list[list[Any]]  # the first is the header
Translate = Callable[[str], str]

MEASURES = {
    "accuracy": Message("Accuracy"),
    "macro_precision": Message("Macro precision"),
    "macro_recall": Message("Macro recall"),
    "macro_f1": Message("Macro F1"),
    TIME: Message("Time saved, %"),
}
_ANSWERS = {True: Message("yes"), False: Message("no"), None: ""}


def claim_rows(result: Result, translate: Translate = str) -> Rows:
    """In points, or in per cent of the time."""
    study = study_named(result["study"])
    header = [
        Message("Finding"),
        Message("Claim"),
        Message("Ours"),
        Message("95% interval, from"),
        Message("95% interval, to"),
    ]
    header += [Message("The paper"), Message("Paper's figure inside"), Message("Survives Holm"), Message("Measure")]
    rows: Rows = [[translate(title) for title in header]]
    for found, claim in zip(result["claims"], declared(result), strict=True):
        numbers = [round(100 * value, 2) for value in (found["measured"], *found["interval"])]
        survives = found["survives_holm"] if shows_a_difference(found) else None
        words = [claim.paper, _ANSWERS[found["paper_inside"]], _ANSWERS[survives], MEASURES[found["metric"]]]
        sentence = capitalised(translate(study.sentence(claim)))
        rows.append([translate(in_words(found)), sentence, *numbers, *map(translate, words)])
    return rows


def arm_rows(result: Result, translate: Translate = str) -> Rows:
    """Each arm's mean accuracy in per cent. Its time is that of its slowest trial, which found the least cached."""
    study = study_named(result["study"])
    header = [Message("Model"), Message("Accuracy"), Message("Lowest seed"), Message("Highest seed")]
    rows: Rows = [[translate(title) for title in (*header, Message("Seeds"), Message("Seconds"))]]
    for name, arm in result["arms"].items():
        scores = [round(100 * summary(arm["accuracy"]), 2) for summary in (fmean, min, max)]
        rows.append([translate(study.title(name)), *scores, len(arm["accuracy"]), max(arm["seconds"])])
    return rows


def main_rows(result: Result, translate: Translate = str) -> Rows:
    return claim_rows(result, translate) if result["claims"] else arm_rows(result, translate)
