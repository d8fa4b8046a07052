"""A checkpoint that was handed in, or a classifier from the hub, as a finished run."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

from textcls_core.checkpoints.archive import unpack
from textcls_core.checkpoints.files import try_out
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.classifier import opened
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
    """With a corpus, it is tested on its test split, and so joins that corpus's models."""
    model = opened(checkpoint, device)
    model.card_.created = datetime.now(UTC).isoformat(timespec="seconds")
    if corpus:
        model = with_card(model, corpus, score_on_test(model, corpus, on_progress))
    paths.runs().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=paths.runs()) as scratch:
        model.save(Path(scratch, "model"))
        run = create("model", {}, model=Path(scratch, "model"))
    run.rename(Path(model.header_.options["backbone"]).name)
    return run
