"""The front page's models on short everyday sentences.

A language model wrote and labelled zh.csv and en.csv: 300 opinions and 100 neutral statements each. Settings are
chosen on their validation halves.
"""

import os
import re
from pathlib import Path

import pandas as pd
import torch

from benchmarks.measuring import show
from textcls_core import TextClassifier, load
from textcls_core.evaluation.behaviour.cases import Tests, run_tests
from textcls_core.evaluation.behaviour.checking import IDENTITY_ALONE, sentiment_suite
from textcls_core.system.progress import silent
from tools.everyday.identities import IDENTITIES


def answered(model: TextClassifier, language: str, split: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The opinions and the neutral statements of a split, with `right` and `unsure`."""
    rows = pd.read_csv(Path(__file__).with_name(f"{language}.csv")).query("split == @split")
    answers = model.classify(rows.text)
    rows = rows.assign(right=rows.label == [one.label for one in answers], unsure=[one.unsure for one in answers])
    return rows[rows.label != "neutral"], rows[rows.label == "neutral"]


def _on_new_identity_terms(model: TextClassifier, language: str) -> None:
    """The cases of `check` that hold none of the identity terms which the teacher was taught."""
    terms = IDENTITIES[language].terms
    taught = re.compile(rf"(?<![a-z])({terms})(?![a-z])", re.IGNORECASE)
    tests: Tests = {"statements, not unsure": [], "swaps, label changed": []}
    for name, cases in sentiment_suite(language).items():
        kind = "statements, not unsure" if name == IDENTITY_ALONE else "swaps, label changed"
        tests[kind] += [
            case for case in cases if name.startswith("Identity") and not taught.search(f"{case.text} {case.original}")
        ]
    for result in run_tests(model.trained_, tests, silent):
        show(f"  new identity terms: {result.name}", f"{result.failure_rate:.1%} of {result.cases}")


def _on_peoples_labels(model: TextClassifier, language: str) -> None:
    """If TEXTCLS_CORPORA has short-opinions.parquet, with the columns text, label and language."""
    path = Path(os.environ.get("TEXTCLS_CORPORA", ""), "short-opinions.parquet")
    if path.is_file():
        rows = pd.read_parquet(path).query("language == @language and label != 'neutral'")
        show("  opinions that people labelled", f"{model.score(rows.text, rows.label):.1%} of {len(rows)}")


def everyday(device: torch.device) -> None:
    """On the test halves: 150 opinions and 50 neutral statements in each language."""
    for language in ("zh", "en"):
        plain, taught = (load(f"{language}-reviews/cahan-{name}", device.type) for name in ("sum", "taught"))
        show(f"{language}-reviews/cahan-sum", f"{answered(plain, language, 'test')[0].right.mean():.1%}")
        opinions, neutral = answered(taught, language, "test")
        show(f"{language}-reviews/cahan-taught", f"{opinions.right.mean():.1%}")
        for kind, right in opinions.groupby("kind").right.mean().items():
            show(f"  {kind}", f"{right:.0%}")
        show("  unsure of the neutral", f"{neutral.unsure.mean():.0%}")
        show("  unsure of the opinions", f"{opinions.unsure.mean():.0%}")
        _on_new_identity_terms(taught, language)
        _on_peoples_labels(taught, language)
