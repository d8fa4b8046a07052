"""A checkpoint that was handed in, or a model that needs no training, as a finished run."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

from textcls_core.checkpoints.archive import unpack
from textcls_core.checkpoints.files import try_out
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.classifier import TextClassifier, opened
from textcls_core.data.corpus import Corpus
from textcls_core.job import score_on_test, with_card
from textcls_core.runs import classroom
from textcls_core.runs.run import Run, create
from textcls_core.system import paths
from textcls_core.system.progress import ProgressCallback


def import_zip(path: Path, owner: str = "") -> Run:
    """It is added only once it has loaded and answered."""
    paths.runs().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=paths.runs()) as scratch:
        folder = Path(scratch, "model")
        unpack(path, folder)
        checkpoint = Checkpoint.at(folder, path.name)
        classroom.check_import(owner, checkpoint)
        try_out(checkpoint)
        run = create("model", {}, owner, model=folder)
    run.rename(path.stem)
    return run


def import_from_hub(checkpoint: Checkpoint, corpus: Corpus | None, device: str, on_progress: ProgressCallback) -> Run:
    return keep_untrained(opened(checkpoint, device), corpus, on_progress)


def keep_untrained(model: TextClassifier, corpus: Corpus | None, on_progress: ProgressCallback, owner: str = "") -> Run:
    """Keep a hub classifier or a prompted model. If it is tested on a corpus, it joins that corpus's models."""
    classroom.check_room_for_run(owner)
    model.card_.created = datetime.now(UTC).isoformat(timespec="seconds")
    if corpus:
        model = with_card(model, corpus, score_on_test(model, corpus, on_progress))
    paths.runs().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=paths.runs()) as scratch:
        model.save(Path(scratch, "model"))
        run = create("model", {}, owner, model=Path(scratch, "model"))
    run.rename(Path(model.header_.options["backbone"]).name)
    return run
