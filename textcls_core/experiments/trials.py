"""Running an experiment's trials: here, on local workers, or on a Dask cluster.

Only a trial's scores and answers are kept, and a finished one is not trained again.
"""

import hashlib
import json
import os
import tempfile
import threading
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor
from pydantic import BaseModel, TypeAdapter

from textcls_core.checkpoints.header import Summary
from textcls_core.data.corpus import Corpus
from textcls_core.job import NOTHING_NEW, Job
from textcls_core.models.base.options import FILE_OPTIONS
from textcls_core.models.registry import worker_setup
from textcls_core.system import paths
from textcls_core.system.background import thread_limits
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message, from_stored, message_of, to_stored
from textcls_core.system.progress import TRAINING, Epoch, Progress, ProgressCallback, Stopped, silent
from textcls_core.system.storage import read_json, write_json
from textcls_core.training.trainer import ValidationAnswers

STAGE = Message("Trials")
_ALONE = threading.Lock()  # a Dask worker has several threads, and they would share PyTorch's random numbers
_MOST_SENT = 100  # trials handed to workers at a time; each carries the corpus


@dataclass(frozen=True)
class Planned:
    """One trial of a plan."""

    arm: str
    job: Job
    corpus: Corpus
    labels: int | None = None  # in a learning curve, the number of labelled texts

    @cached_property
    def key(self) -> str:
        return self.job.key(self.corpus)


class Trial(BaseModel):
    """What is kept of a job that finished."""

    parameters: int
    seconds: float
    train_texts: int
    device: str
    validation: Summary
    validation_answers: ValidationAnswers
    test: Summary | None
    history: list[Epoch]
    predicted: list[int]  # for each test text, an index into `classes_of(corpus)`; -1 where it is not scored


class Failure(BaseModel):
    """Why a job did not finish. It is tried again the next time, since the cause may have passed."""

    error: Any  # a Message, as `to_stored` gives it

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        said = message_of(error) if isinstance(error, TextClsError) else f"{type(error).__name__}: {error}"
        return cls(error=to_stored(said))

    @property
    def message(self) -> str:
        return from_stored(self.error)


@dataclass(frozen=True)
class Cost:
    trials: int
    to_do: int
    seconds: float


Outcome = Trial | Failure
Finished = list[tuple[Planned, Trial]]
_OUTCOME: TypeAdapter[Outcome] = TypeAdapter(Outcome)


def classes_of(corpus: Corpus) -> pd.Index:
    corpus.need_one_label()
    return pd.Index(sorted(corpus.rows["label"].unique()))


def _path(key: str) -> Path:
    return paths.home() / "trials" / f"{key}.json"


def _checksum(key: str, fields: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps([key, fields], sort_keys=True).encode()).hexdigest()


def _store(key: str, outcome: Outcome) -> None:
    fields = outcome.model_dump(mode="json")
    with suppress(OSError):  # in a read-only home folder, it is only trained again the next time
        write_json(_path(key), fields | {"checksum": _checksum(key, fields)}, indent=None)


def stored_outcome(key: str) -> Outcome | None:
    """Return the outcome of the job with this `Job.key`, or None if it was never tried or its file is damaged."""
    with suppress(OSError, ValueError, RecursionError):
        fields = read_json(_path(key))
        if isinstance(fields, dict) and fields.pop("checksum", None) == _checksum(key, fields):
            return _OUTCOME.validate_python(fields)
    return None


def _option_files(job: Job) -> dict[str, bytes]:
    """Return the content of each file that an option names. Training will say what is wrong with any other name."""
    named = {option: Path(job.options[option]).expanduser() for option in FILE_OPTIONS if job.options.get(option)}
    return {option: path.read_bytes() for option, path in named.items() if path.is_file()}


def _try_job(job: Job, corpus: Corpus, on_progress: ProgressCallback = silent) -> Outcome:
    try:
        with _ALONE:
            model = job.run(corpus, on_progress)
    except Stopped:
        raise
    except Exception as error:  # a user's own network can raise anything
        return Failure.of(error)
    if model.card_.stopped:  # a part of a trial is no result
        raise Stopped
    predicted = []
    if model.test_:
        rows = model.test_.rows
        predicted = classes_of(corpus).get_indexer(rows["predicted"].mask(rows["seen"], "")).tolist()
    elif len(corpus.test):
        return Failure(error=to_stored(NOTHING_NEW))
    return Trial(
        **model.card_.model_dump(),
        history=model.header_.history,
        predicted=predicted,
        validation_answers=model.validation_answers_,
    )


def _try_on_worker(job: Job, corpus: Corpus, files: dict[str, bytes], register_model: Callable[[], object]) -> Outcome:
    """All that it needs is in its arguments: a cluster's worker shares no folder with the caller."""
    register_model()
    with tempfile.TemporaryDirectory() as folder:
        options = dict(job.options)
        for option, content in files.items():
            copy = Path(folder, f"{option}-{Path(options[option]).name}")
            copy.write_bytes(content)
            options[option] = str(copy)
        return _try_job(job.model_copy(update={"options": options}), corpus)


@contextmanager
def _local_workers(count: int) -> Iterator[Executor]:
    """Start processes that divide this machine's cores between them.

    loky can send a class that was defined in a notebook, which the standard library's pool cannot. `joblib.Parallel`
    would add a temporary folder to it, and fails when that folder's name is not ASCII.
    """
    limits = thread_limits(max(1, cpu_count() // count))
    executor = ProcessPoolExecutor(count, env={name: os.environ.get(name, limit) for name, limit in limits.items()})
    try:
        yield executor
    except BrokenExecutor as error:
        raise TextClsError(
            Message(
                "A worker process died, perhaps for lack of memory. The finished trials are kept. Use fewer workers."
            )
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _cluster_workers(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise TextClsError(
            Message('A cluster needs Dask. In the project\'s folder, run: pip install ".[cluster]"')
        ) from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise TextClsError(
            Message(
                "No Dask scheduler answers at {scheduler}. Check the address, and that it is running.",
                scheduler=scheduler,
            )
        ) from error
    with client:
        yield client.get_executor(pure=False)


def _in_parallel(executor: Executor, planned: Mapping[str, Planned]) -> Iterator[tuple[str, Outcome]]:
    """Yield each job's key and outcome as it ends."""
    waiting = iter(planned.items())
    sent: dict[Future[Outcome], str] = {}
    while True:
        for key, one in islice(waiting, _MOST_SENT - len(sent)):
            job = one.job
            sent[executor.submit(_try_on_worker, job, one.corpus, _option_files(job), worker_setup(job.model))] = key
        if not sent:
            return
        for future in wait(sent, return_when=FIRST_COMPLETED).done:
            yield sent.pop(future), future.result()


def _outcomes(
    planned: Mapping[str, Planned], on_progress: ProgressCallback, workers: int, scheduler: str | None
) -> Generator[tuple[str, Outcome], None, None]:
    if scheduler is None and workers == 1:
        for key, one in planned.items():
            yield key, _try_job(one.job, one.corpus, on_progress)
    elif planned:
        with _cluster_workers(scheduler) if scheduler else _local_workers(min(workers, len(planned))) as executor:
            yield from _in_parallel(executor, planned)


def try_trials(
    planned: Sequence[Planned], on_progress: ProgressCallback = silent, workers: int = 1, scheduler: str | None = None
) -> list[Outcome]:
    """Return an outcome for each. It is stored at once, so an interrupted call loses only the trials under way."""
    work = {one.key: len(one.corpus.train) for one in planned}  # the progress bar counts training texts
    ended: dict[str, Outcome] = {key: found for key in work if isinstance(found := stored_outcome(key), Trial)}
    to_do = {one.key: one for one in planned if one.key not in ended}
    total = sum(work.values())
    done = 0

    def on_trial_progress(progress: Progress) -> None:
        nonlocal done
        current = next((size for key, size in work.items() if key not in ended), 0)
        under_way = int(current * progress.fraction) if progress.stage == TRAINING else 0
        done = max(done, sum(work[key] for key in ended) + under_way)
        on_progress(Progress(STAGE, done, total))

    on_trial_progress(Progress(STAGE))
    with warnings.catch_warnings(), closing(_outcomes(to_do, on_trial_progress, workers, scheduler)) as outcomes:
        warnings.simplefilter("once", TextClsWarning)
        for key, outcome in outcomes:
            _store(key, outcome)
            ended[key] = outcome
            on_trial_progress(Progress(STAGE))
    return [ended[one.key] for one in planned]


def all_finished(planned: Sequence[Planned], outcomes: Sequence[Outcome]) -> Finished:
    """Return each trial with its outcome, or raise the first failure."""
    finished = []
    for one, outcome in zip(planned, outcomes, strict=True):
        if isinstance(outcome, Failure):
            job = one.job
            raise TextClsError(
                Message(
                    "{model} failed with seed {seed}. {cause}", model=job.model, seed=job.seed, cause=outcome.message
                )
            )
        finished.append((one, outcome))
    return finished


def run_trials(
    planned: Sequence[Planned], on_progress: ProgressCallback = silent, workers: int = 1, scheduler: str | None = None
) -> Finished:
    """Run trials that mean nothing unless they all finish."""
    return all_finished(planned, try_trials(planned, on_progress, workers, scheduler))


def estimate(planned: Sequence[Planned], on_progress: ProgressCallback = silent) -> Cost:
    """An arm's time is that of a finished trial where there is one. Otherwise a few steps of training are timed."""
    by_arm: dict[str, list[Planned]] = {}
    for one in planned:
        by_arm.setdefault(one.arm, []).append(one)
    to_do = 0
    seconds = 0.0
    for place, some in enumerate(by_arm.values()):
        on_progress(Progress(Message("Estimating the cost"), place, len(by_arm)))
        outcomes = [stored_outcome(one.key) for one in some]
        known = [outcome.seconds for outcome in outcomes if isinstance(outcome, Trial)]
        if missing := len(some) - len(known):
            to_do += missing
            with suppress(Exception):  # its trials will fail too, and say why
                seconds += missing * (min(known) if known else some[0].job.estimate_seconds(some[0].corpus))
    return Cost(len(planned), to_do, round(seconds, 1))
