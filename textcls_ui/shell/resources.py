"""Models, corpora and results, shared by all visitors and bounded in number.

The text box needs this module before PyTorch has loaded, so the functions that need PyTorch import it themselves.
"""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.checkpoints.listing import find
from textcls_core.data.corpus import Corpus, named_corpus
from textcls_core.data.library import Library
from textcls_core.system.progress import ProgressCallback
from textcls_ui.shell import choices, visitor
from textcls_ui.shell.progress_bar import working
from textcls_ui.shell.translations import t

if TYPE_CHECKING:
    from textcls_core import TextClassifier
    from textcls_core.models.trained import TrainedModel

T = TypeVar("T")


class Cache:
    """The most recently used values. Each is computed once, however many ask for it at the same time.

    `st.cache_resource` would not let the work draw a progress bar.
    """

    def __init__(self, size: int) -> None:
        self._lock = threading.Lock()
        self._entry: Callable[[Hashable], tuple[Any, list[Any]]] = lru_cache(size)(lambda key: (threading.Lock(), []))

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            lock, value = self._entry(key)
        with lock:
            if not value:
                value.append(compute())
        return value[0]


_TRAINED = Cache(24)
MODELS = Cache(24)
CORPORA = Cache(4)
TABLES = Cache(12)
RESULTS = Cache(200)
TRACES = Cache(12)  # typing makes one at each pause, and they must not push the tables out


def cached(key: Hashable, compute: Callable[[ProgressCallback], T], cache: Cache = RESULTS) -> T:
    """Results that are as large as a corpus go in TABLES."""
    with working() as on_progress:
        return cache.get(key, lambda: compute(on_progress))


def device() -> str:
    from textcls_core.system.devices import default_device

    return choices.first("device", default_device()) if visitor.is_local() else default_device()


def identity(checkpoint: Checkpoint) -> tuple[str, str, str]:
    """It changes when a resumed run replaces its model."""
    from textcls_core.system.devices import resolve_device

    return str(checkpoint.folder), f"{checkpoint.card.created} {checkpoint.card.seconds}", str(resolve_device(device()))


def trained(checkpoint: Checkpoint) -> "TrainedModel":
    """Enough to answer and to explain. Unlike `model`, it does not wait for scikit-learn to be imported."""
    from textcls_core.checkpoints.loading import read_model
    from textcls_core.models.answers import classify
    from textcls_core.system.devices import resolve_device

    def warmed() -> "TrainedModel":
        with st.spinner(t("Loading the model…")):
            loaded = read_model(find(checkpoint.folder), resolve_device(device()))
            classify(loaded, ["好的" if loaded.language != "en" else "Good."])
        return loaded

    return _TRAINED.get(identity(checkpoint), warmed)


def model(checkpoint: Checkpoint) -> "TextClassifier":
    from textcls_core.classifier import around

    inner = trained(checkpoint)
    return MODELS.get(identity(checkpoint), lambda: around(inner, find(checkpoint.folder), device()))


def corpus_identity(name: str) -> tuple[str, str, int]:
    library = Library(visitor.owner())
    return (name, str(library.root), library.stamp(name)) if name in library else (name, "", 0)


def corpus(name: str) -> Corpus:
    return cached(corpus_identity(name), lambda on_progress: named_corpus(name, visitor.owner(), on_progress), CORPORA)
