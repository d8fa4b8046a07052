"""A backbone that only turns texts into vectors, for work that has no labels to train on.

The weights stay 32-bit numbers. Rounding them to 8 bits is faster, but it costs accuracy, and a text's vector then
depends on the other texts in its batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch

from textcls_core.models.backbones.backbone import DEFAULTS, Backbone
from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.families.pretrained import MODELS
from textcls_core.models.families.pretrained.frozen import FrozenEncoder
from textcls_core.system.devices import running_on
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.language import Language

SPEC = MODELS[0]


def quick_backbone(language: Language) -> Backbone | None:
    """One that is on this machine and reads this language. The Chinese BERT is last, as it is four times as slow."""
    order = [DEFAULTS["mixed"]]
    if language == "en":
        order.insert(0, DEFAULTS["en"])
    elif language == "zh":
        order.append(DEFAULTS["zh"])
    return next((backbone.pinned() for backbone in order if backbone.is_here), None)


@dataclass(frozen=True)
class SentenceEncoder:
    featuriser: Featuriser
    network: FrozenEncoder  # untrained

    @classmethod
    def on(cls, backbone: Backbone, device: torch.device, classes: int = 2, max_pieces: int = 128) -> Self:
        options = SPEC.resolve("full", {"tfidf": False, "max_pieces": max_pieces}).on_backbone(backbone)
        featuriser = SPEC.family.featuriser(options, "other")
        with torch.random.fork_rng([]):
            network = SPEC.build(options, featuriser.sizes(classes)).to(device).eval()
        assert isinstance(network, FrozenEncoder)
        return cls(featuriser, network)

    def vectors(self, texts: Sequence[str], on_progress: ProgressCallback = silent, cache: bool = False) -> np.ndarray:
        """[texts, D]. A text with no token gets zeros. With `cache` they are kept on disk, so never for typed text."""
        device = self.network.centre.device
        batch = replace(self.featuriser.encode(self.featuriser.read(texts, on_progress)), device=device, cache=cache)
        found = np.zeros((len(texts), self.network.encoder.width), np.float32)
        readable = np.flatnonzero(batch.lengths)
        if len(readable):
            with running_on(device):
                found[readable] = self.network.vectors(batch.take(readable), on_progress).cpu().numpy()
        return found
