"""Whether each family of models learns on a device, gives the CPU's answers there, and how fast it is."""

import random
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textcls_core.classifier import TextClassifier, load
from textcls_core.models.backbones.backbone import DEFAULTS
from textcls_core.models.registry import model_spec

# A share of the logits' range. It allows for TF32, in which a GPU rounds the factors of a product to three digits.
MOST_DIFFERENCE = 0.01
LEAST_ACCURACY = 0.8  # a guess is right for a third of the texts
_GRADIENT_DESCENT = {"epochs": 4, "batch_size": 30}
_ONE_OF_EACH_FAMILY = {
    "svm": {},
    "cgga": _GRADIENT_DESCENT,
    "wca-dcnn": _GRADIENT_DESCENT,
    "cahan-sum": _GRADIENT_DESCENT,
    "gcn-attention": {},
    "transformer": _GRADIENT_DESCENT,
    "bert": {"epochs": 3},
}
_TRAINING_TEXTS = 300
_TEXTS = 1000
_TEXTS_FOR_A_BACKBONE = 50
_TOPICS = {
    "food": ("bread", "soup", "rice"),
    "sport": ("tennis", "golf", "football"),
    "weather": ("rain", "snow", "wind"),
}
_PEOPLE = ("we", "they", "my friends", "the old teachers", "all of the new students")
_VERBS = ("like", "want", "talk about", "often think of")


@dataclass(frozen=True)
class DeviceCheck:
    model: str
    difference: float  # the largest from the logits on the CPU, as a share of their range
    accuracy: float  # on the device
    texts_per_second: float
    texts_per_second_on_cpu: float

    @property
    def learns(self) -> bool:
        return self.accuracy >= LEAST_ACCURACY

    @property
    def agrees(self) -> bool:
        return self.difference <= MOST_DIFFERENCE


def _task(count: int, seed: int) -> tuple[list[str], list[str]]:
    """Return texts and their topics. Any model learns them quickly, and their lengths differ, so batches are padded."""
    pick = random.Random(seed).choice
    labels = [pick(list(_TOPICS)) for _ in range(count)]
    texts = []
    for label in labels:
        sentences = [f"{pick(_PEOPLE)} {pick(_VERBS)} {pick(_TOPICS[label])}." for _ in range(pick((1, 2, 3)))]
        texts.append(" ".join(sentences))
    return texts, labels


def _timed_logits(model: TextClassifier, texts: list[str]) -> tuple[np.ndarray, float]:
    """Return the logits, and the texts a second. Probabilities near 0 or 1 would hide a difference."""
    model.predict_proba(texts[:2])
    trained = model.trained_
    started = time.perf_counter()
    logits = trained.logits(trained.featuriser.encode(trained.read(texts)))
    return logits.numpy(), len(texts) / (time.perf_counter() - started)


def _needs_backbone(name: str) -> bool:
    return "backbone" in model_spec(name).offered


def check_model(name: str, device: str) -> DeviceCheck:
    """Train the model briefly on the device, and compare it with a copy that is saved and loaded on the CPU."""
    model = TextClassifier(name, "tiny", _ONE_OF_EACH_FAMILY[name], device=device).fit(*_task(_TRAINING_TEXTS, seed=0))
    texts, labels = _task(_TEXTS_FOR_A_BACKBONE if _needs_backbone(name) else _TEXTS, seed=1)
    there, speed = _timed_logits(model, texts)
    with tempfile.TemporaryDirectory() as folder:
        model.save(f"{folder}/model")
        here, speed_on_cpu = _timed_logits(load(f"{folder}/model", "cpu"), texts)
    difference = np.abs(there - here).max() / np.ptp(here) if np.isfinite(there).all() else 1
    accuracy = np.mean(np.take(model.trained_.labels, there.argmax(axis=1)) == labels)
    return DeviceCheck(name, float(difference), float(accuracy), speed, speed_on_cpu)


def check_device(device: str) -> Iterator[DeviceCheck]:
    """Check one model of each family. `bert` is left out if its backbone is not on this machine."""
    for name in _ONE_OF_EACH_FAMILY:
        if not _needs_backbone(name) or DEFAULTS["en"].is_here:
            yield check_model(name, device)
