"""Models, corpora and results, shared by all visitors and bounded in number."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

import streamlit as st
import torch

from textcls_core import TextClassifier, load
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import Corpus, named_corpus
from textcls_core.data.library import Library
from textcls_core.system.devices import available_devices, default_device, resolve_device
from textcls_core.system.progress import ProgressCallback
from textcls_ui.shell import choices, visitor, widgets
from textcls_ui.shell.progress_bar import progress_bar
from textcls_ui.shell.translations import t

T = TypeVar("T")

torch.set_num_threads(1)  # a training run has the other cores, and threads that share a core are far slower than one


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


MODELS, CORPORA, TABLES, RESULTS = Cache(24), Cache(4), Cache(12), Cache(200)
TRACES = Cache(12)  # typing makes one at each pause, and they must not push the tables out


def cached(key: Hashable, compute: Callable[[ProgressCallback], T], cache: Cache = RESULTS) -> T:
    """Results that are as large as a corpus go in TABLES."""
    with st.spinner(t("Working…")), progress_bar() as report:
        return cache.get(key, lambda: compute(report))


def pick_device() -> None:
    """The box shows only where there is something to choose."""
    if visitor.is_teacher() and len(available_devices()) > 1:
        titles = {"auto": f"auto ({resolve_device('auto')})"}
        titles |= {name: name for name in (*available_devices(), default_device()) if name != "auto"}
        with st.sidebar:
            choices.remember("device", widgets.select(t("Device"), "device", titles, default_device()))


def device() -> str:
    return choices.first("device", default_device()) if visitor.is_teacher() else default_device()


def identity(checkpoint: Checkpoint) -> tuple[str, str, str]:
    """It changes when a resumed run replaces its model."""
    return str(checkpoint.folder), f"{checkpoint.card.created} {checkpoint.card.seconds}", str(resolve_device(device()))


def model(checkpoint: Checkpoint) -> TextClassifier:
    def warmed() -> TextClassifier:
        with st.spinner(t("Loading the model…")):
            loaded = load(checkpoint.folder, device())
            loaded.classify(["好的" if loaded.header_.language != "en" else "Good."])
        return loaded

    return MODELS.get(identity(checkpoint), warmed)


def corpus_identity(name: str) -> tuple[str, str, int]:
    library = Library(visitor.owner())
    return (name, str(library.root), library.stamp(name)) if name in library else (name, "", 0)


def corpus(name: str) -> Corpus:
    return cached(corpus_identity(name), lambda report: named_corpus(name, visitor.owner(), report), CORPORA)
