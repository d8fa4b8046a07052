"""Putting a run in the queue, as the app does it: within the classroom's rules, and once however often it is asked."""

from filelock import FileLock
from pydantic import BaseModel

from textcls_core.checkpoints.run_folder import Kind
from textcls_core.data.library import Library
from textcls_core.experiments.plan import Plan
from textcls_core.job import Job
from textcls_core.runs import classroom
from textcls_core.runs.run import Run, runs, submit
from textcls_core.runs.summary import summaries
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message


def _turn() -> FileLock:
    """This lock is held while runs are counted and one is started, since a user may have two tabs open."""
    paths.runs().mkdir(parents=True, exist_ok=True)
    return FileLock(paths.runs() / "visitors.lock")


def _start(kind: Kind, work: BaseModel, owner: str, sentence: str = "") -> Run:
    """If the same work is already going, as after a double click, that run is the answer."""
    with _turn():
        for run in runs(kind, owner=owner, active=True):
            if run.manifest.job == work.model_dump(mode="json"):
                return run
        classroom.check_idle(owner)
        classroom.check_room_for_run(owner)
        return submit(kind, work, owner, sentence)


def start_training(job: Job, sentence: str = "") -> Run:
    """The run's snapshots follow the sentence, or else a short text of the corpus."""
    job.check()
    classroom.check_job(job)
    return _start("model", job, job.owner, sentence)


def start_experiment(plan: Plan) -> Run:
    plan.check()
    for arm in plan.arms:
        classroom.check_job(arm.job)
    return _start("experiment", plan, plan.job.owner)


def delete_corpus(library: Library, name: str, stamp: int) -> None:
    """It is refused while a run is going on the corpus, since that would put its texts in the cache again."""
    with _turn():
        for number, summary in summaries(runs(owner=library.owner, active=True)).items():
            if summary.job.data == name:
                raise TextClsError(Message("Run {number} is still going. Stop it first.", number=number))
        library.delete(name, stamp)


def resume(run: Run) -> None:
    with _turn():
        if run.status().state in ("stopped", "failed", "interrupted"):
            classroom.check_idle(run.manifest.owner)
            run.start()
