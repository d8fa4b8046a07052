"""A run is a model or an experiment in the app's queue. The app and the run's worker talk through its folder.

runs/N/job.json      what to do, and its kind       status.json   how far it has come; the worker writes it
       alive.lock    held while the worker lives    stop          asks the worker to stop
       model/        the checkpoint                 result.json   an experiment's table
       resume.safetensors   the state of training, until the run has finished
       timeline.json        a model's snapshots, and the sentence that they follow
"""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from textcls_core.checkpoints.run_folder import MANIFEST, MODEL_FOLDER, Kind, Manifest, RunFolder, run_numbers
from textcls_core.runs.launching import start_worker
from textcls_core.runs.status import Status
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.storage import read_json, remove_folder, staged, write_json

LONGEST_TITLE = 80
_SECONDS_TO_START = 30
_STATUS = "status.json"


class Run(RunFolder):
    @property
    def resume_file(self) -> Path:
        return self.folder / "resume.safetensors"

    @property
    def timeline_file(self) -> Path:
        return self.folder / "timeline.json"

    @property
    def result_file(self) -> Path:
        return self.folder / "result.json"

    @property
    def stop_asked(self) -> bool:
        return (self.folder / "stop").exists()

    def alive_lock(self) -> FileLock:
        return FileLock(self.folder / "alive.lock")

    def _check_exists(self) -> None:
        """Another tab may have deleted it. Writing, or even taking a lock, would make its folder again."""
        if not self.folder.is_dir():
            raise self.deleted()

    def _has_worker(self) -> bool:
        """The system frees a lock when its holder dies, whatever killed it."""
        try:
            with self.alive_lock().acquire(timeout=0):
                return False
        except Timeout:
            return True

    def status(self) -> Status:
        status = Status.read(self.folder / _STATUS)
        self._check_exists()
        just_started = status.state == "starting" and abs(time.time() - status.updated) < _SECONDS_TO_START
        if status.active and not just_started and not self._has_worker():
            status = Status.read(self.folder / _STATUS)  # it may have ended since the first look
            status.state = "interrupted" if status.active else status.state
        if status.state == "interrupted" and (self.result_file.is_file() or self.manifest.imported):
            status.state = "finished"  # nothing is left to do
        return status

    def write_status(self, status: Status) -> None:
        self._check_exists()
        status.write(self.folder / _STATUS)

    def stop(self) -> None:
        self._check_exists()
        (self.folder / "stop").touch()

    def start(self) -> None:
        """Start its worker, which outlives the caller. A run that did not finish goes on where it was."""
        (self.folder / "stop").unlink(missing_ok=True)
        self.write_status(Status.read(self.folder / _STATUS).model_copy(update={"state": "starting", "error": ""}))
        start_worker(self.folder)

    def rename(self, title: str) -> None:
        title = " ".join(title.split())[:LONGEST_TITLE]
        if title != self.manifest.title:  # which also refuses a run that is damaged or gone
            write_json(self.folder / MANIFEST, read_json(self.folder / MANIFEST) | {"title": title})

    def delete(self) -> None:
        if self.status().active:
            raise TextClsError(Message("Run {number} is still going. Stop it first.", number=self.number))
        for student in runs("model"):
            teacher = student.manifest.job.get("teacher", "")
            if teacher.endswith(f"-run{self.number}") and student.status().state != "finished":
                raise TextClsError(
                    Message(
                        "Run {student} learns from run {number}, and has not finished. Finish or delete it first.",
                        student=student.number,
                        number=self.number,
                    )
                )
        remove_folder(self.folder)


def create(kind: Kind, job: dict[str, Any], owner: str = "", model: Path | None = None) -> Run:
    """Make a run's folder, under a number never used before. An imported `model` is moved into it."""
    counter = paths.runs() / "last.json"
    counter.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(counter.with_suffix(".lock")):
        last = 0
        with suppress(OSError, ValueError, TypeError):
            last = int(read_json(counter))
        run = Run(max([last, *run_numbers()]) + 1)
        write_json(counter, run.number)
        with staged(run.folder) as draft:
            manifest = Manifest(kind=kind, job=job, imported=model is not None, owner=owner, created=time.time())
            write_json(draft / MANIFEST, manifest.model_dump())
            Status(state="finished" if model else "starting").write(draft / _STATUS)
            if model:
                model.rename(draft / MODEL_FOLDER)
    return run


def submit(kind: Kind, job: BaseModel, owner: str = "", sentence: str = "") -> Run:
    """The sentence to follow is no part of the job, which a checkpoint's card holds."""
    run = create(kind, job.model_dump(mode="json"), owner)
    if sentence:
        write_json(run.timeline_file, {"sentence": sentence})
    run.start()
    return run


def runs(kind: Kind | None = None, *, owner: str | None = None, active: bool = False) -> list[Run]:
    """Return the runs, oldest first: of this kind or any, of this owner or any, and perhaps only the active ones."""
    found = []
    for run in map(Run, run_numbers()):
        with suppress(TextClsError):  # damaged, or deleted just now
            manifest = run.manifest
            wanted = kind in (None, manifest.kind) and owner in (None, manifest.owner)
            if wanted and (not active or run.status().active):
                found.append(run)
    return found
