"""A trained model from which another one learns: its answers, and its vectors for single words."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch

from textcls_core.data.label_spelling import spelled_as
from textcls_core.models.base.batch import like_lengths
from textcls_core.models.base.probe import Probe
from textcls_core.models.trained import TrainedModel
from textcls_core.system.derived import Arrays
from textcls_core.system.devices import running_on
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback
from textcls_core.text.cache import cached_arrays
from textcls_core.text.word2vec import DEVIATION

_TEXTS_AT_ONCE = 1000  # each such part is cached, so an interruption loses little
_ANSWER_SHARE = 0.25  # of the spread of a word's vector: how much comes from the teacher's answer to the word


@dataclass(frozen=True)
class Teacher:
    trained: TrainedModel

    @property
    def is_pretrained(self) -> bool:
        """Whether it has a vector for any word."""
        trained = self.trained
        return trained.options.backbone_for(trained.language) is not None and trained.spec.can("document vector")

    @cached_property
    def digest(self) -> str:
        """The same for two teachers that give the same answers."""
        trained = self.trained
        facts = (trained.spec.version, trained.options, trained.featuriser.vocabulary.words, trained.temperature)
        return hashlib.sha256(repr((*facts, trained.labels, self.weights_digest)).encode()).hexdigest()

    @cached_property
    def weights_digest(self) -> str:
        """It does not change from one release to the next, as `digest` may."""
        digest = hashlib.sha256(repr(self.trained.options.backbone_for(self.trained.language)).encode())
        for _, tensor in sorted(self.trained.network.state_dict().items()):
            digest.update(tensor.cpu().numpy().tobytes())
        return digest.hexdigest()

    def columns_of(self, classes: Sequence[Any]) -> list[int]:
        """Where each of the student's classes stands among the teacher's labels."""
        known = [str(label) for label in self.trained.labels]
        classes = spelled_as(classes, self.trained.labels)
        if missing := [label for label in classes if label not in known]:
            raise TextClsError(
                Message(
                    "The teacher has no label {missing!r}. It has: {names}. Choose one that was trained on the same "
                    "labels.",
                    missing=missing[0],
                    names=", ".join(known[:20]),
                )
            )
        return [known.index(label) for label in classes]

    def probabilities(self, texts: Sequence[str], classes: Sequence[Any], on_progress: ProgressCallback) -> np.ndarray:
        """[B, C] of the student's classes. The row of a text that the teacher cannot read is all zeros.

        What the teacher gives to a label that the student lacks, such as neutral, is shared equally among them.
        """
        columns = self.columns_of(classes)
        answers = self._outputs(texts, False, Message("The teacher is reading the texts"), on_progress)
        every_BL = self.trained.calibrated(torch.from_numpy(answers["logits"])) * answers["readable"][:, None]
        others_B = every_BL.sum(axis=1) - every_BL[:, columns].sum(axis=1)
        return (every_BL[:, columns] + others_B[:, None] / len(columns)).astype(np.float32)

    def word_vectors(self, words: Sequence[str], width: int, on_progress: ProgressCallback) -> np.ndarray:
        """[words, at most `width`] the principal components of its vector and its answer for each word alone."""
        from sklearn.decomposition import PCA

        outputs = self._outputs(words, True, Message("The teacher is reading the words"), on_progress)
        probabilities = self.trained.calibrated(torch.from_numpy(outputs["logits"]))
        both = np.hstack([_spread(outputs["vectors"], 1 - _ANSWER_SHARE), _spread(probabilities, _ANSWER_SHARE)])
        components = PCA(min(width, *both.shape), svd_solver="covariance_eigh").fit_transform(both)
        return _spread(components, DEVIATION**2 * components.shape[1])

    def _outputs(self, texts: Sequence[str], vectors: bool, stage: str, on_progress: ProgressCallback) -> Arrays:
        parts = []
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            part = texts[first : first + _TEXTS_AT_ONCE]

            def within(share: float, first: int = first, count: int = len(part)) -> None:
                on_progress(Progress(stage, first + round(share * count), len(texts)))

            content = (text.encode(errors="replace") for text in part)
            parts.append(cached_arrays((self.digest, vectors), content, partial(self._run, part, vectors, within)))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    @torch.no_grad()
    def _run(self, texts: Sequence[str], vectors: bool, report_share: Callable[[float], None]) -> Arrays:
        trained = self.trained
        encoded = replace(trained.featuriser.encode(trained.read(texts)), cache=True)
        readable = np.flatnonzero(encoded.lengths)
        done = 0
        found = {"logits": np.zeros((len(texts), len(trained.labels)), np.float32), "readable": encoded.lengths > 0}
        for places in like_lengths(encoded.lengths[readable], trained.network.tokens_per_batch):
            report_share(done / len(texts))
            rows = readable[places]
            done = done + len(places)
            recorded: dict[str, list[torch.Tensor]] = {}
            batch = replace(encoded.take(rows, trained.device), probe=Probe(activations=recorded if vectors else None))
            with running_on(trained.device):
                found["logits"][rows] = trained.network(batch).logits_BC.cpu().numpy()
            if vectors:
                vectors_BD = recorded["document"][-1].numpy()
                found.setdefault("vectors", np.zeros((len(texts), vectors_BD.shape[1]), np.float16))[rows] = vectors_BD
        return found


def _spread(rows: np.ndarray, variance: float) -> np.ndarray:
    """Centred, and scaled so that the columns' variances add up to this."""
    centred = rows.astype(np.float32) - rows.mean(axis=0, dtype=np.float32)
    return centred * np.sqrt(variance / max(centred.var(axis=0).sum(), 1e-12))
