"""Whether each family of models gives the CPU's answers on another device, and how fast it is there."""

import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textcls_core.classifier import TextClassifier, load
from textcls_core.data.corpus import named_corpus
from textcls_core.models.backbones.backbone import DEFAULTS

MOST_DIFFERENCE = 0.001  # between two probabilities
_ONE_OF_EACH_FAMILY = ("svm", "cgga", "wca-dcnn", "cahan-sum", "gcn-attention", "transformer")
_SMALL = {"train_size": 200, "validation_size": 50}
_TEXTS, _TEXTS_FOR_A_BACKBONE = 1000, 50


@dataclass(frozen=True)
class DeviceCheck:
    model: str
    difference: float  # the largest, from the probabilities on the CPU
    texts_per_second: float
    texts_per_second_on_cpu: float

    @property
    def agrees(self) -> bool:
        return self.difference <= MOST_DIFFERENCE


def _timed(model: TextClassifier, texts: list[str]) -> tuple[np.ndarray, float]:
    model.predict_proba(texts[:2])
    started = time.perf_counter()
    return model.predict_proba(texts), len(texts) / (time.perf_counter() - started)


def check_device(device: str) -> Iterator[DeviceCheck]:
    """Each model is trained briefly on the device, saved, and loaded on the CPU. `bert` needs its backbone here."""
    corpus = named_corpus("toy-order")
    for name in (*_ONE_OF_EACH_FAMILY, *["bert"] * DEFAULTS["en"].is_here):
        options = _SMALL | ({} if name == "svm" else {"epochs": 1})
        model = TextClassifier(name, "tiny", options, device=device).fit(corpus.train["text"], corpus.train["label"])
        texts = corpus.test["text"].tolist()[: _TEXTS_FOR_A_BACKBONE if name == "bert" else _TEXTS]
        with tempfile.TemporaryDirectory() as folder:
            model.save(f"{folder}/model")
            (there, speed), (here, speed_here) = _timed(model, texts), _timed(load(f"{folder}/model", "cpu"), texts)
        yield DeviceCheck(name, float(np.abs(there - here).max()), speed, speed_here)
