"""What the study `today` adds to its trained arms: language models that get no label, and the time of one answer.

Every time is the processor's, from raw text, on the study's own test texts.
"""

import time
import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from textcls_core.classifier import TextClassifier
from textcls_core.data.corpus import Corpus
from textcls_core.models.backbones.language_model import FLAN_T5_BASE, FLAN_T5_SMALL, LanguageModel
from textcls_core.system.derived import Arrays
from textcls_core.system.errors import TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback
from textcls_core.text.cache import cached_arrays
from textcls_core.text.language import detect_language
from textcls_core.zero_shot_classifier import zero_shot

ASKED = (FLAN_T5_SMALL, FLAN_T5_BASE)
_TEXTS_AT_ONCE = 200  # each such part is kept on disk, so an interruption loses little
_FEW_TEXTS = 40  # to train a model that is only timed


def _answered(model: TextClassifier, texts: Sequence[str]) -> Arrays:
    """On a GPU the time is the clock's."""
    clock = time.process_time if model.trained_.device.type == "cpu" else time.perf_counter
    started = clock()
    with warnings.catch_warnings(action="ignore", category=TextClsWarning):  # of single texts, which count as they are
        columns = model.predict_proba(texts).argmax(axis=1)
    return {"columns": columns, "seconds": np.array([clock() - started])}


def _asked(saved: LanguageModel, corpus: Corpus, device: str, on_progress: ProgressCallback) -> dict[str, Any]:
    """It has the default prompt, and the names of the corpus's labels as its answers."""
    model = zero_shot(sorted(corpus.labels), model=saved.address, device=device)
    texts = corpus.test.text.tolist()
    parts = []
    options = model.header_.options
    settings = (options["revision"], options["prompt"], options["answers"], model.trained_.device.type)
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        on_progress(Progress(Message("Asking {name}", name=saved.name), first, len(texts)))
        some = texts[first : first + _TEXTS_AT_ONCE]
        content = (text.encode(errors="replace") for text in some)
        parts.append(cached_arrays(settings, content, partial(_answered, model, some)))
    predicted = model.classes_[np.concatenate([part["columns"] for part in parts])]
    return {
        "revision": options["revision"],
        "prompt": options["prompt"],
        "parameters": model.card_.parameters,
        "accuracy": round(float(np.mean(predicted == corpus.test.label.to_numpy())), 5),
        "milliseconds": round(1000 * sum(part["seconds"].item() for part in parts) / len(texts), 1),
    }


def language_models(corpus: Corpus, device: str, on_progress: ProgressCallback) -> dict[str, dict[str, Any]]:
    """Only those on this machine are asked, and only about English, which is all that they read."""
    if detect_language(corpus.test.text.tolist()) != "en":
        return {}
    return {saved.name: _asked(saved, corpus, device, on_progress) for saved in ASKED if saved.is_here}


def _milliseconds(name: str, preset: str, corpus: Corpus, device: str) -> float:
    """The time does not depend on the values of the weights, so a model that has hardly been trained will do."""
    model = TextClassifier(name, preset, {"train_size": _FEW_TEXTS, "validation_size": _FEW_TEXTS}, device=device)
    model.fit(corpus.train.text, corpus.train.label)
    texts = corpus.test.text[:_TEXTS_AT_ONCE].tolist()
    model.classify(corpus.train.text[:1])
    return round(1000 * _answered(model, texts)["seconds"].item() / len(texts), 2)


def answering(
    models: Iterable[str], preset: str, corpus: Corpus, device: str, on_progress: ProgressCallback
) -> dict[str, Any]:
    """Return the part `answering` of a result. `corpus` has the test texts that the trained arms faced."""
    asked = language_models(corpus, device, on_progress)
    milliseconds = {}
    for name in models:
        on_progress(Progress(Message("Timing {name}", name=name)))
        milliseconds[name] = _milliseconds(name, preset, corpus, device)
    return {"language_models": asked, "milliseconds": milliseconds}
