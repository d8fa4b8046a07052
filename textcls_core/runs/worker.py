"""The process behind a background run: `python -m textcls_core.runs.worker RUN_FOLDER`.

With no folder, it is a spare worker: see launching.py.
"""

import os
import sys
import time
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from textcls_core.runs.launching import LOG
from textcls_core.runs.run import Run, runs
from textcls_core.system import paths
from textcls_core.system.background import thread_limits
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message, message_of
from textcls_core.system.progress import TRAINING, Progress, Stopped
from textcls_core.system.starting import collect_garbage_seldom
from textcls_core.system.storage import write_json

_SECONDS_PER_WRITE = 0.4
_MOST_THREADS = 8
# What a spare worker imports. Our own models are left for later, since a user may edit them in the meantime.
_SLOW_IMPORTS = (
    "torch",
    "torch._dynamo",  # which PyTorch's optimisers import when they are first used
    "pandas",
    "pyarrow.csv",
    "pyarrow.parquet",
    "sklearn.base",
    "gensim.models",
)


class Reporter:
    """Passes progress on to the run's folder, and stops the work when asked to."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.written = 0.0
        self.status = run.status().model_copy(update={"state": "queued", "warnings": [], "seconds_left": None})
        self.stage_began = (time.monotonic(), 0.0)  # when, and at what fraction

    def __call__(self, progress: Progress) -> None:
        status = self.status
        now = time.monotonic()
        changed = progress.stage != status.stage or len(progress.history) > len(status.history)
        if progress.stage != status.stage:
            self.stage_began = (now, progress.fraction)
        status.stage = progress.stage
        status.fraction = progress.fraction
        began_at, first_fraction = self.stage_began
        gained = progress.fraction - first_fraction
        spent = now - began_at
        status.seconds_left = spent / gained * (1 - progress.fraction) if gained > 0 and spent > 1 else None
        if progress.stage == TRAINING:
            status.history = list(progress.history)
        if changed or now - self.written > _SECONDS_PER_WRITE:
            self.written = now
            with suppress(PermissionError):  # Windows, if a reader holds the file for long; the next report will do
                self.run.write_status(status)
        if self.run.stop_asked:
            raise Stopped

    def warn(self, message: Warning | str, category: type[Warning], *where: Any) -> None:
        if not isinstance(message, TextClsWarning):
            print(f"{category.__name__}: {message}", file=sys.stderr)
        elif (said := message_of(message)) not in self.status.warnings:
            self.status.warnings.append(said)


def _wait_for_turn(run: Run, slot: FileLock) -> None:
    """One run at a time, in the order of their numbers."""
    while not run.stop_asked:
        ahead = [other for other in runs(active=True) if other.number < run.number]
        with suppress(Timeout, TextClsError):  # the slot is taken, or a run ahead was deleted just now
            if all(other.status().state == "running" for other in ahead):
                slot.acquire(timeout=0.3)
                return
        time.sleep(0.3)
    raise Stopped


def _train(run: Run, reporter: Reporter) -> None:
    from textcls_core.experiments.cross_validation import cross_validator
    from textcls_core.explain.snapshots import SnapshotTaker
    from textcls_core.explain.timeline import Timeline, sentence_of
    from textcls_core.job import Job, train_and_save

    def keep(timeline: Timeline) -> None:
        with suppress(OSError):  # training can still end well, and the next snapshot writes them all again
            timeline.write(run.timeline_file)

    job = Job.model_validate(run.manifest.job)
    corpus = job.corpus(reporter)
    cross_validate = cross_validator(job, corpus, reporter)
    timeline = Timeline.read(run.timeline_file)
    timeline.sentence = timeline.sentence or sentence_of(corpus)
    taker = SnapshotTaker(timeline, keep)
    model = train_and_save(job, corpus, run.model_folder, reporter, run.resume_file, cross_validate, taker)
    if model.card_.stopped:
        raise Stopped


def _experiment(run: Run, reporter: Reporter) -> None:
    from textcls_core.experiments import table
    from textcls_core.experiments.studies.running import run_study, table_of
    from textcls_core.upgrading.experiments import read_plan

    plan = read_plan(run.manifest.job)
    corpus = plan.job.corpus(reporter)
    found = table_of(run_study(plan, corpus, reporter)) if plan.study else table.run(plan, corpus, reporter)
    write_json(run.result_file, found.model_dump(mode="json"))


def _work(run: Run, reporter: Reporter) -> None:
    reporter(Progress(Message("Starting")))
    if "torch" not in sys.modules:  # a spare worker has it already
        reporter(Progress(Message("Loading PyTorch")))
    if run.manifest.kind == "model":
        _train(run, reporter)
    else:
        _experiment(run, reporter)


def _cause(error: Exception) -> str:
    if isinstance(error, TextClsError):
        return message_of(error)
    return f"{type(error).__name__}: {getattr(error, 'strerror', None) or error}"


def _set_up_process() -> None:
    """This must come before PyTorch is imported."""
    collect_garbage_seldom()
    os.environ["HF_HUB_OFFLINE"] = "1"  # the app asks before it downloads a backbone, so a run never does
    # The app keeps a core: PyTorch is many times slower when its threads must share theirs.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for name, limit in thread_limits(min(_MOST_THREADS, max(1, cores - 1))).items():
        os.environ.setdefault(name, limit)


def wait_as_spare() -> None:
    """Import the slow libraries, and then do the run whose folder arrives on the input, if one does."""
    _set_up_process()
    for name in _SLOW_IMPORTS:
        import_module(name)
    print("ready", flush=True)
    if folder := os.fsdecode(sys.stdin.buffer.read()):
        with Path(folder, LOG).open("ab") as log:
            os.dup2(log.fileno(), sys.stdout.fileno())
            os.dup2(log.fileno(), sys.stderr.fileno())
        main(Path(folder))


def main(folder: Path) -> None:
    _set_up_process()
    os.environ["TEXTCLS_HOME"] = str(folder.parents[1])
    run = Run(int(folder.name))
    slot = FileLock(paths.runs() / "slot.lock")
    with suppress(Timeout), run.alive_lock().acquire(timeout=2):  # a second worker for one run leaves at once
        reporter = Reporter(run)
        warnings.showwarning = reporter.warn  # type: ignore[assignment]
        status = reporter.status
        try:
            run.write_status(status)
            _wait_for_turn(run, slot)
            status.state = "running"
            _work(run, reporter)
            status.state = "finished"
        except Stopped:
            status.state = "stopped"
        except Exception as error:
            traceback.print_exc()
            status.state = "failed"
            status.error = _cause(error)
        run.write_status(status)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        main(Path(sys.argv[1]))
    else:
        wait_as_spare()
