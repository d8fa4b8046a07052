"""The everyday teacher. It has a third label, neutral, which its student learns as even odds."""

import pandas as pd

from textcls_core.classifier import TextClassifier, load
from textcls_core.experiments.everyday import identities, sentences
from textcls_core.experiments.everyday.clauses import clauses_of
from textcls_core.models.backbones.backbone import DEFAULTS
from textcls_core.system.progress import ProgressCallback

_BACKBONES = {"zh": DEFAULTS["mixed"], "en": DEFAULTS["en"]}  # the multilingual one is four times as fast as BERT
_CLAUSES = {"zh": 9000, "en": 5000}  # of the reviews, among which the clear opinions are found
_CLEAR = 0.95
_WRITTEN_COPIES = 2  # or the sentences that were made by rule would outweigh them


def clear_opinions(language: str, on_progress: ProgressCallback) -> pd.DataFrame:
    """Clauses to which the shipped `bert` confidently gives the label of their review, equally many of each label."""
    rows = clauses_of(f"{language}-reviews").head(_CLAUSES[language])
    answers = load(f"{language}-reviews/bert").classify(rows.text, report=on_progress)
    rows = rows[[one.probabilities.get(label, 0) >= _CLEAR for one, label in zip(answers, rows.label, strict=True)]]
    return rows.groupby("label").head(rows.label.value_counts().min())


def teacher(language: str, on_progress: ProgressCallback) -> TextClassifier:
    everyday = sentences.labelled(language)
    everyday = everyday.loc[everyday.index.repeat(everyday.written.map({True: _WRITTEN_COPIES, False: 1}))]
    rows = pd.concat([everyday, identities.labelled(language), clear_opinions(language, on_progress)])
    options = {"backbone": _BACKBONES[language].name, "epochs": 1, "max_length": 48, "validation_size": 500}
    model = TextClassifier("bert", options=options).fit(rows.text, rows.label, report=on_progress)
    model.card_.credit = "trained on model-labelled sentences"
    return model
