"""The everyday teacher, and training a model under it.

The teacher has a third label, neutral, which its student learns as even probabilities.
"""

from pathlib import Path

import pandas as pd

from textcls_core.classifier import TextClassifier, load
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.unlabelled import save_unlabelled
from textcls_core.job import Job
from textcls_core.models.backbones.backbone import DEFAULTS
from textcls_core.system import paths
from textcls_core.system.progress import ProgressCallback
from tools.everyday import identities, sentences
from tools.everyday.clauses import clauses_of
from tools.everyday.unlabelled import CLAUSES, pool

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


def teach(job: Job, folder: Path, command: str, on_progress: ProgressCallback) -> TextClassifier:
    """Run the job under the teacher, and save it with `command` on its card."""
    language = CATALOGUE[job.data].language
    work = paths.cache() / f"everyday-{language}"
    if not (work / "teacher").is_dir():
        teacher(language, on_progress).save(work / "teacher")
    save_unlabelled(work / "pool.parquet", pool(language))
    student = job.model_copy(update={"teacher": str(work / "teacher"), "unlabelled": str(work / "pool.parquet")})
    model = student.run(on_progress=on_progress, resume=work / "resume.safetensors")
    others = "; ".join(CATALOGUE[name].credit for name in CLAUSES[language] if name != job.data)
    model.card_.credit += f". Unlabelled texts also from: {others}"
    model.card_.command = command
    model.save(folder)
    (work / "resume.safetensors").unlink(missing_ok=True)
    return model
