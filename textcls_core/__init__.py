"""Classify Chinese and English text, explain the answer, and train the model again."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textcls_core.system.errors import TextClsError, TextClsWarning

if TYPE_CHECKING:
    from textcls_core.classifier import TextClassifier, load
    from textcls_core.data.corpus import load_corpus
    from textcls_core.data.unlabelled import read_unlabelled
    from textcls_core.experiments.comparing import compare, learning_curve
    from textcls_core.models.layers.embedding import Embedding
    from textcls_core.models.registry import register_model
    from textcls_core.zero_shot_classifier import zero_shot

__version__ = "0.4.0"
__all__ = [
    "Embedding",
    "TextClassifier",
    "TextClsError",
    "TextClsWarning",
    "compare",
    "learning_curve",
    "load",
    "load_corpus",
    "read_unlabelled",
    "register_model",
    "zero_shot",
]

# Imported on first use, so that commands which need no network do not wait for PyTorch.
_MODULES = {
    "TextClassifier": "classifier",
    "load": "classifier",
    "load_corpus": "data.corpus",
    "read_unlabelled": "data.unlabelled",
    "register_model": "models.registry",
    "Embedding": "models.layers.embedding",
    "compare": "experiments.comparing",
    "learning_curve": "experiments.comparing",
    "zero_shot": "zero_shot_classifier",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
