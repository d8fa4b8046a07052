"""Trials: the jobs of an experiment. Only their scores are kept, and a finished one is not trained again."""

import hashlib
import json
import tempfile
import threading
import warnings
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel, TypeAdapter

from textcls_core.checkpoints.header import Summary
from textcls_core.data.corpus import Corpus
from textcls_core.experiments.workers import cluster_workers, local_workers
from textcls_core.job import NOTHING_NEW, Job
from textcls_core.models.base.options import FILE_OPTIONS
from textcls_core.models.registry import worker_setup
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message, from_stored, message_of, to_stored
from textcls_core.system.progress import TRAINING, Epoch, Progress, ProgressCallback, Stopped, silent
from textcls_core.system.storage import read_json, write_json
from textcls_core.training.trainer import ValidationAnswers

MAX_TRIALS = 1000  # in one experiment
STAGE = Message("Trials")
_ALONE = threading.Lock()  # a Dask worker has several threads, and they would share PyTorch's random numbers
_MOST_SENT = 100  # trials handed to workers at a time; each carries the corpus


@dataclass(frozen=True)
class Planned:
    """One trial of an experiment. An *arm* is what the experiment compares: a model, or a setting of its options."""

    arm: Hashable
    job: Job
    corpus: Corpus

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


Outcome = Trial | Failure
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
    """Of the job with this `Job.key`. None if it was never tried, or if its file is damaged."""
    with suppress(OSError, ValueError, RecursionError):
        fields = read_json(_path(key))
        if isinstance(fields, dict) and fields.pop("checksum", None) == _checksum(key, fields):
            return _OUTCOME.validate_python(fields)
    return None


def _option_files(job: Job) -> dict[str, bytes]:
    """The content of each file that an option names. Training will say what is wrong with any other name."""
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
    history, answers = model.header_.history, model.validation_answers_
    return Trial(**model.card_.model_dump(), history=history, predicted=predicted, validation_answers=answers)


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


def _in_parallel(executor: Executor, planned: Mapping[str, Planned]) -> Iterator[tuple[str, Outcome]]:
    """Each job's key and outcome, as it ends."""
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
        with cluster_workers(scheduler) if scheduler else local_workers(min(workers, len(planned))) as executor:
            yield from _in_parallel(executor, planned)


def try_trials(
    planned: Sequence[Planned], on_progress: ProgressCallback = silent, workers: int = 1, scheduler: str | None = None
) -> list[Outcome]:
    """One outcome for each. Each is stored as it ends, so an interrupted call loses only the trials under way."""
    for one in planned:
        one.corpus.need_one_label()
    work = {one.key: len(one.corpus.train) for one in planned}  # the progress bar counts training texts
    ended: dict[str, Outcome] = {key: found for key in work if isinstance(found := stored_outcome(key), Trial)}
    to_do = {one.key: one for one in planned if one.key not in ended}
    done, total = 0, sum(work.values())

    def report_overall(progress: Progress) -> None:
        nonlocal done
        current = next((size for key, size in work.items() if key not in ended), 0)
        under_way = int(current * progress.fraction) if progress.stage == TRAINING else 0
        done = max(done, sum(work[key] for key in ended) + under_way)
        on_progress(Progress(STAGE, done, total))

    report_overall(Progress(STAGE))
    with warnings.catch_warnings(), closing(_outcomes(to_do, report_overall, workers, scheduler)) as outcomes:
        warnings.simplefilter("once", TextClsWarning)
        for key, outcome in outcomes:
            _store(key, outcome)
            ended[key] = outcome
            report_overall(Progress(STAGE))
    return [ended[one.key] for one in planned]
