"""A checkpoint that was handed in, or a model that needs no training, as a finished run."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from textcls_core.checkpoints import listing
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
    """Keep a hub classifier or a prompted model. If it is tested on a corpus, it joins that corpus's models.

    One that is already kept is not added again, so a double click makes one run.
    """
    classroom.check_room_for_run(owner)
    model.card_.created = datetime.now(UTC).isoformat(timespec="seconds")
    if corpus:
        model = with_card(model, corpus, score_on_test(model, corpus, on_progress))
    paths.runs().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=paths.runs()) as scratch:
        folder = Path(scratch, "model")
        model.save(folder)
        with FileLock(paths.runs() / "keeping.lock"):
            if kept := _run_with(Checkpoint.at(folder), owner):
                return kept
            run = create("model", {}, owner, model=folder)
            run.rename(Path(model.header_.options["backbone"]).name)
    return run


def _run_with(new: Checkpoint, owner: str) -> Run | None:
    """Return the owner's run that holds the same model, with the same scores on the same corpus."""
    for old in listing.of_runs(owner):
        is_tested_alike = old.card.fingerprint == new.card.fingerprint and old.card.test == new.card.test
        if old.header == new.header and is_tested_alike:
            return Run(int(old.folder.parent.name))
    return None
