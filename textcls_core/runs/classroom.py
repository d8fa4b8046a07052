"""What a visitor to a classroom server may ask of it. The teacher, whose `owner` is empty, may ask anything."""

import pandas as pd

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import Corpus
from textcls_core.data.library import Library
from textcls_core.job import Job
from textcls_core.models.backbones.backbone import fetched
from textcls_core.runs.run import runs
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

OPTIONS = ("kernel_size", "layers", "dropout", "epochs", "learning_rate", "activation", "neighbours", "c")
PRESETS = ("quick", "tiny")
MAX_EPOCHS = 12
MAX_ASKED = 60_000  # characters of test texts that a visitor may have a language model read: a minute or two
MAX_RUNS = MAX_CORPORA = 20
_ONLY_FETCHED = Message("On a classroom server you can use only the backbones that the teacher has downloaded.")


def check_job(job: Job) -> None:
    if not job.owner:
        return
    if "backbone" in job.options and job.options["backbone"] not in ("auto", *fetched()):
        raise TextClsError(_ONLY_FETCHED)
    if job.teacher or job.unlabelled:
        raise TextClsError(Message("A classroom server does not train distilled models."))
    others = job.refit or set(job.options) - {*OPTIONS, "backbone"}
    if job.preset not in PRESETS or others or job.options.get("epochs", 0) > MAX_EPOCHS:
        raise TextClsError(
            Message("A classroom server trains only quick and tiny runs, of at most {limit} epochs.", limit=MAX_EPOCHS)
        )


def check_import(owner: str, checkpoint: Checkpoint) -> None:
    """A visitor's checkpoint must not name a folder of the server."""
    if owner and checkpoint.backbone and checkpoint.backbone.is_folder:
        raise TextClsError(_ONLY_FETCHED)


def check_asking(owner: str, corpus: Corpus) -> None:
    if owner and corpus.test["text"].str.len().sum() > MAX_ASKED:
        raise TextClsError(
            Message(
                "On a classroom server, a language model can be tested on at most {limit:,} characters. Save a "
                "smaller corpus on the Data page.",
                limit=MAX_ASKED,
            )
        )


def check_idle(owner: str) -> None:
    if owner and runs(owner=owner, active=True):
        raise TextClsError(
            Message("On a classroom server you can have one run at a time. Wait for yours to end, or stop it.")
        )


def check_room_for_run(owner: str) -> None:
    if owner and len(runs(owner=owner)) >= MAX_RUNS:
        raise TextClsError(
            Message("On a classroom server you can keep {limit} runs. Delete one on the Runs page.", limit=MAX_RUNS)
        )


def check_room_for_pool(owner: str, pools: int) -> None:
    if owner and pools >= MAX_CORPORA:
        raise TextClsError(Message("On a classroom server you can label {limit} files. Delete one.", limit=MAX_CORPORA))


def save_corpus(owner: str, name: str, rows: pd.DataFrame, credit: str = "", earlier: pd.Series | None = None) -> str:
    """`Library.save`, if there is room. It gives the name as it was saved."""
    library = Library(owner)
    if owner and len(library.saved()) >= MAX_CORPORA and name not in library:
        raise TextClsError(
            Message(
                "On a classroom server you can keep {limit} corpora. Delete one on the Data page.", limit=MAX_CORPORA
            )
        )
    return library.save(name, rows, credit, earlier).name
