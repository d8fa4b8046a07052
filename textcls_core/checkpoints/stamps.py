"""Telling that a checkpoint has changed, without reading it."""

from pathlib import Path

from textcls_core.checkpoints.header import CARD, MODEL
from textcls_core.checkpoints.run_folder import MANIFEST, RunFolder, run_numbers

Stamp = tuple[tuple[int, int, int] | None, ...]


def _of_file(path: Path) -> tuple[int, int, int] | None:
    """Our files are written whole and then moved into place, so a new version also has a new inode."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


def of_checkpoint(folder: Path) -> Stamp:
    return _of_file(folder / MODEL), _of_file(folder / CARD)


def of_run(run: RunFolder) -> Stamp:
    return _of_file(run.folder / MANIFEST), _of_file(run.model_folder / MODEL), _of_file(run.model_folder / CARD)


def of_runs() -> dict[int, Stamp]:
    return {number: of_run(RunFolder(number)) for number in run_numbers()}
