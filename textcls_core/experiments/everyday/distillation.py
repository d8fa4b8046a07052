"""Training a model under the everyday teacher."""

from pathlib import Path

from textcls_core.classifier import TextClassifier
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.unlabelled import save_unlabelled
from textcls_core.experiments.everyday.teacher import teacher
from textcls_core.experiments.everyday.unlabelled import CLAUSES, pool
from textcls_core.experiments.job import Job
from textcls_core.system import paths
from textcls_core.system.progress import ProgressCallback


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
