"""A hub classifier as a network of ours. It holds no weights of its own."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from textcls_core.models.backbones.encoder import by_token, scaled_by_presence, watch_layers
from textcls_core.models.backbones.hub_classifier import HubClassifier
from textcls_core.models.backbones.word_pieces import Pieces
from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes
from textcls_core.models.base.probe import CannotFollow
from textcls_core.models.base.stages import ROLLOUT
from textcls_core.models.families.hub.loading import shared_classifier, tokenizer_of
from textcls_core.models.families.pretrained.featuriser import SpelledBatch
from textcls_core.models.families.pretrained.options import BackboneOptions
from textcls_core.models.layers.self_attention import SelfAttentionPass
from textcls_core.system.messages import Message, joined
from textcls_core.text.tokens import Unit


class HubOptions(BackboneOptions):
    unit: Unit = "auto"
    max_length: int = 20_000  # tokens. The classifier's own limit on word pieces is reached first
    outputs_of_labels: tuple[tuple[int, ...], ...] = ()  # if several outputs of the head were given one name

    @property
    def pinned_backbone(self) -> HubClassifier:
        return HubClassifier(self.backbone, self.revision)


def merged(logits_BO: Tensor, outputs_of_labels: Sequence[Sequence[int]]) -> Tensor:
    """Return [B, C] logits whose softmax gives each label the sum of its outputs' probabilities.

    With no `outputs_of_labels`, each output is a label.
    """
    if not outputs_of_labels:
        return logits_BO
    return torch.stack([logits_BO[:, list(outputs)].logsumexp(dim=1) for outputs in outputs_of_labels], dim=1)


class HubNetwork(Network):
    """Of any architecture. It reads one text at a time, because padding changes the answers of some."""

    tokens_per_batch = 2000
    model: Any

    def __init__(self, options: HubOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        self.register_buffer("place", torch.zeros(1), persistent=False)  # tells which device it is on
        self.tokenizer = tokenizer_of(options.pinned_backbone)
        self._share(torch.device("cpu"))
        if merged(torch.zeros(1, self.model.config.num_labels), options.outputs_of_labels).shape[1] != sizes.classes:
            raise ValueError("the labels are not those of the classifier")

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle names the classifier, as a checkpoint does."""
        return type(self), (self.options, self.sizes), self.place.device

    def __setstate__(self, device: torch.device) -> None:
        self.to(device).eval()

    def _share(self, device: torch.device) -> None:
        vars(self)["model"] = shared_classifier(self.options.pinned_backbone, device)  # not as a part, which is stored

    def to(self, device: Any) -> Self:  # type: ignore[override]
        self._share(torch.device(device))
        return super().to(device)

    def _encoded(self, batch: Batch) -> Any:
        assert isinstance(batch, SpelledBatch)
        return self.tokenizer(["".join(spellings) for spellings in batch.by_text])

    def pieces(self, batch: Batch) -> Pieces:
        assert isinstance(batch, SpelledBatch)
        return Pieces(batch.by_text, self._encoded(batch).encodings, self.tokenizer.padding)

    def _followed(self, inputs: dict[str, Tensor], batch: Batch) -> Tensor:
        """One text's logits, from vectors that the probe has scaled. Not every architecture takes vectors for ids."""
        if self._encoded(batch).encodings is None:  # a tokenizer in Python does not say where its pieces are
            raise CannotFollow
        others = {name: values for name, values in inputs.items() if name != "input_ids"}
        vectors_BPE = scaled_by_presence(
            self.model.get_input_embeddings()(inputs["input_ids"]), batch, self.pieces(batch)
        )
        try:
            logits_BC = self.model(inputs_embeds=vectors_BPE, **others).logits
        except (NotImplementedError, TypeError, ValueError) as error:
            raise CannotFollow from error
        if not torch.allclose(logits_BC.detach(), self.model(**inputs).logits, atol=1e-3):
            raise CannotFollow
        return logits_BC

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        encoded = self._encoded(batch)
        logits = []
        for row in range(len(batch)):
            inputs = {name: batch.tensor(np.array([values[row]], np.int64)) for name, values in encoded.items()}
            logits.append(
                self._followed(inputs, batch) if batch.probe.follows_relevance else self.model(**inputs).logits
            )
        return Output(merged(torch.cat(logits), self.options.outputs_of_labels))


class HubEncoder(HubNetwork):
    """Of an architecture whose attention we replace, so that it can be drawn and changed."""

    def _share(self, device: torch.device) -> None:
        super()._share(device)
        watch_layers(self.model)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        pieces = self.pieces(batch)
        attention = SelfAttentionPass(batch.tensor(pieces.mask_BP), batch.probe, explain)

        # Stage: pieces
        vectors_BPE = self.model.get_input_embeddings()(batch.tensor(pieces.ids_BP))  # x_t = E[piece_t]
        vectors_BPE = scaled_by_presence(vectors_BPE, batch, pieces)
        batch.probe.record("pieces", vectors_BPE)

        # Stage: self_attention
        # The classifier adds the positions, and runs its layers. Each of them calls `attention.attend`.
        result = self.model(inputs_embeds=vectors_BPE, attention_pass=attention)

        # Stage: first
        if batch.probe.activations is not None:
            batch.probe.record("document", batch.probe.activations["layers"][-1][:, 0])  # p = H_0

        # Stage: output
        logits_BC = merged(result.logits, self.options.outputs_of_labels)  # the classifier's own head has read p

        tokens_N = by_token(attention.rollout(first_only=True), batch, pieces) if explain else None
        return Output(logits_BC, tokens_N)

    @property
    def attention_heads(self) -> tuple[int, int]:
        return self.model.config.num_hidden_layers, self.model.config.num_attention_heads

    def attention_remark(self, total: float) -> str:
        return joined([ROLLOUT, Message("A word has the sum of its pieces, and [CLS] and [SEP] are left out.")])
