"""The user's module behind the interface that every network has."""

from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import NO_DOCUMENT_VECTOR, Network, Output, Sizes, TrainingSet
from textcls_core.models.base.options import Options, SequenceOptions
from textcls_core.models.base.probe import CannotFollow, Probe
from textcls_core.models.families.own.checks import check
from textcls_core.models.families.own.definition import Definition
from textcls_core.models.layers.embedding import Embedding
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_WORDS_TO_TRY = 12


@dataclass(frozen=True)
class LayerCall:
    layer: nn.Module
    inputs: tuple[Any, ...]
    output: Any


# The user's code knows no probe, so hooks watch its layers. Visitors share a network, and each thread has its own list.
_calls: ContextVar[list[LayerCall] | None] = ContextVar("calls", default=None)
_batch: ContextVar[Batch | None] = ContextVar("batch", default=None)


def _record(layer: nn.Module, inputs: tuple[Any, ...], output: Any) -> Any:
    if (calls := _calls.get()) is not None:
        calls.append(LayerCall(layer, inputs, output))
    batch = _batch.get()
    if batch is None or batch.probe.activations is None or (states := _first_tensor(output)) is None:
        return None
    batch.probe.record(record_name(layer), states)
    return states.clone() if states is output else None  # the next layer may change it in place


def record_name(layer: nn.Module) -> str:
    return f"layer {id(layer)}"


def _first_tensor(output: object) -> Tensor | None:
    """Recurrent and attention layers give a tuple, which begins with their states."""
    while isinstance(output, tuple | list) and output:
        output = output[0]
    return output if isinstance(output, Tensor) and output.numel() else None


def _scale_by_presence(layer: nn.Module, inputs: tuple[Any, ...], vectors: Tensor) -> Tensor:
    """A table is scaled only where it is given the ids as they came. One text may come in any shape."""
    batch = _batch.get()
    if batch is None or batch.probe.presence_N is None or not inputs:
        return vectors
    ids_BT = batch.padded(batch.words)
    ids = inputs[0].reshape(1, -1) if len(batch) == 1 else inputs[0]
    if not torch.equal(ids, ids_BT):
        return vectors
    return batch.scaled_by_presence(vectors.reshape(*ids_BT.shape, -1)).reshape(vectors.shape)


def changed_code(name: str) -> TextClsError:
    return TextClsError(
        Message(
            "This checkpoint does not fit the code of {name} as it is now. Use the code that it was trained with, "
            "or train it again.",
            name=name,
        )
    )


class OwnNetwork(Network):
    def __init__(self, definition: Definition, options: Options, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        self.definition = definition
        self.module = definition.build(options, sizes)
        for layer in self.module.modules():
            if isinstance(layer, nn.Embedding) and layer.num_embeddings >= sizes.words:
                layer.register_forward_hook(_scale_by_presence)
            layer.register_forward_hook(_record)

    def word_embeddings(self) -> list[Embedding]:
        """The layers of ours that have a vector for each word."""
        ours = [layer for layer in self.module.modules() if isinstance(layer, Embedding)]
        return [layer for layer in ours if layer.num_embeddings == self.sizes.words]

    def embeds_the_ids(self, batch: Batch) -> bool:
        """Whether those layers are given the ids as they came, as integrated gradients need."""
        ids_BT = batch.padded(batch.words)
        layers = self.word_embeddings()
        calls = [call for call in self.layer_calls(batch) if call.layer in layers]
        return bool(calls) and all(call.inputs and torch.equal(call.inputs[0], ids_BT) for call in calls)

    @cached_property
    def reads_only_vectors(self) -> bool:
        """Whether the words reach the answer through their vectors alone. If not, contributions would miss a part.

        It is so if two texts of different words get the same answer when all their vectors are made zero.
        """
        device = next(self.parameters()).device
        length = min(self.options.max_length, _WORDS_TO_TRY)
        words = np.random.default_rng(0).integers(1, max(2, self.sizes.words), 2 * length) % self.sizes.words
        zeros = np.zeros_like(words)
        absent = Probe(torch.zeros(length, device=device))
        texts = Batch(words, zeros, zeros, np.zeros((len(words), 3), bool), np.array([length, length]), device)
        with torch.no_grad():
            first = self(replace(texts.take(np.array([0])), probe=absent)).logits_BC
            second = self(replace(texts.take(np.array([1])), probe=absent)).logits_BC
        return torch.allclose(first, second, atol=1e-4)

    def prepare(self, training: TrainingSet) -> None:
        check(self.definition, self.options)  # its options may switch on code that registering did not try
        if isinstance(self.options, SequenceOptions):
            for layer in self.word_embeddings():
                layer.start_from(training, training.texts.words, self.options.embedding, self.options.label_strength)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        if batch.probe.follows_relevance and not self.reads_only_vectors:
            raise CannotFollow
        ids_BT = batch.padded(batch.words)
        mask_BT = batch.mask_BT
        token = _batch.set(batch)
        try:
            logits_BC, weights_BT = self.definition.call(self.module, ids_BT, mask_BT, self.sizes.classes)
        except TextClsError as error:
            if batch.probe.follows_relevance and not isinstance(error, CannotFollow):
                raise CannotFollow from error  # such as code that turns a state into a NumPy array
            raise
        finally:
            _batch.reset(token)
        if not explain or weights_BT is None:
            return Output(logits_BC)
        weights_BT = weights_BT.float().masked_fill(~mask_BT, 0)
        shares_BT = weights_BT / weights_BT.sum(1, keepdim=True).clamp(min=1e-12)
        return Output(logits_BC, batch.unpadded(shares_BT))

    @torch.no_grad()
    def layer_calls(self, batch: Batch) -> list[LayerCall]:
        """What went into each layer and what came out, in the order in which the layers finished."""
        calls: list[LayerCall] = []
        token = _calls.set(calls)
        try:
            self(batch)
        finally:
            _calls.reset(token)
        return calls

    def document_vectors(self, batch: Batch) -> np.ndarray:
        vectors_BD = self.last_linear_input(batch)
        if vectors_BD is None:
            raise TextClsError(NO_DOCUMENT_VECTOR)
        return vectors_BD.float().cpu().numpy()

    def last_linear_input(self, batch: Batch) -> Tensor | None:
        """[B, D] what the linear layer that makes the logits is given, if there is such a layer."""
        for call in reversed(self.layer_calls(batch)):
            if isinstance(call.layer, nn.Linear) and call.inputs:
                return call.inputs[0] if call.output.shape == (len(batch), self.sizes.classes) else None
        return None

    def load_state_dict(self, state_dict: Mapping[str, Any], *arguments: Any, **keywords: Any) -> Any:
        try:
            return super().load_state_dict(state_dict, *arguments, **keywords)
        except RuntimeError as error:
            raise changed_code(self.definition.name) from error
