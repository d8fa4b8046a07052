"""Training a model under the everyday teacher."""

from pathlib import Path

from textcls_core.classifier import TextClassifier
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.unlabelled import save_unlabelled
from textcls_core.experiments.everyday import sentences
from textcls_core.experiments.everyday.unlabelled import CLAUSES, pool
from textcls_core.experiments.job import Job
from textcls_core.models.backbones.backbone import DEFAULTS
from textcls_core.system import paths
from textcls_core.system.progress import ProgressCallback

_BACKBONES = {"zh": DEFAULTS["mixed"], "en": DEFAULTS["en"]}  # the multilingual one is four times as fast as BERT
_WRITTEN_COPIES = 4  # or the sentences that were made by rule would outweigh them
_SHARPENING = 0.6  # of its temperature, so that a mild opinion stands clear of a neutral statement


def teacher(language: str, report: ProgressCallback) -> TextClassifier:
    """It has a third label, neutral, which its student learns as even odds."""
    rows = sentences.labelled(language)
    rows = rows.loc[rows.index.repeat(rows.written.map({True: _WRITTEN_COPIES, False: 1}))]
    model = TextClassifier("frozen-encoder", options={"backbone": _BACKBONES[language].name, "c": 0.2})
    model.fit(rows.text, rows.label, report=report)
    model.header_.temperature = model.trained_.temperature = _SHARPENING * model.trained_.temperature
    model.card_.credit = "trained on model-labelled everyday sentences"
    return model


def teach(job: Job, folder: Path, command: str, report: ProgressCallback) -> TextClassifier:
    """Run the job under the teacher, and save it with `command` on its card."""
    language = CATALOGUE[job.data].language
    work = paths.cache() / f"everyday-{language}"
    if not (work / "teacher").is_dir():
        teacher(language, report).save(work / "teacher")
    save_unlabelled(work / "pool.parquet", pool(language))
    student = job.model_copy(update={"teacher": str(work / "teacher"), "unlabelled": str(work / "pool.parquet")})
    model = student.run(report=report, resume=work / "resume.safetensors")
    others = "; ".join(CATALOGUE[name].credit for name in CLAUSES[language] if name != job.data)
    model.card_.credit += f". Unlabelled texts also from: {others}"
    model.card_.command = command
    model.save(folder)
    (work / "resume.safetensors").unlink(missing_ok=True)
    return model
