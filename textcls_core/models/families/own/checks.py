"""Trying the user's network on a few invented texts, for the mistakes that would otherwise spoil it in silence."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Sizes
from textcls_core.models.base.options import Options
from textcls_core.models.families.own.definition import Definition
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.vocabulary import UNKNOWN

SIZES = Sizes(words=50, pairs=1, classes=3)
_LENGTHS = (12, 7, 2, 1, 4)
_SENTENCE_LENGTH = 4
_STEPS = 2


def invented_texts(max_length: int, vocabulary_size: int = SIZES.words) -> Batch:
    """The last text has only unknown words. Checkpoints hold answers to these texts, so they must never change."""
    lengths = np.minimum(_LENGTHS, max_length)
    places = np.arange(lengths.sum())
    words = 1 + (11 * places) % (vocabulary_size - 1)
    words[-lengths[-1] :] = UNKNOWN
    marks = np.zeros((len(words), 3), bool)
    return Batch(words, np.zeros_like(words), places // _SENTENCE_LENGTH, marks, lengths)


def differ(first: Tensor, second: Tensor) -> bool:
    """Whether they differ by more than rounding."""
    return not torch.allclose(first, second, rtol=0, atol=1e-4 * max(1, float(first.abs().max())))


def check(definition: Definition, options: Options) -> None:
    """It tries a small network of its own, and leaves the caller's random numbers as they were."""
    texts = invented_texts(options.max_length)
    ids_BT = texts.padded(texts.words)
    mask_BT = texts.mask_BT
    with torch.random.fork_rng([]):
        torch.default_generator.manual_seed(0)
        module = definition.build(options, SIZES)
        rebuilt = definition.build(options, SIZES)
        check_layers(definition.name, module)
        _check_numbers(definition, module, ids_BT, mask_BT)
        with definition.reporting(Message("{name} cannot be trained.", name=definition.name)):
            train_briefly(module, lambda: definition.call(module, ids_BT, mask_BT, SIZES.classes)[0])
        rebuilt.load_state_dict(module.state_dict())
        _check_same_answers(definition, module.eval(), rebuilt.eval(), ids_BT, mask_BT)


def check_layers(name: str, module: nn.Module) -> None:
    if any(nn.parameter.is_lazy(parameter) for parameter in module.parameters()):
        raise TextClsError(Message("{name} has a lazy layer. Give each layer its sizes in __init__.", name=name))
    if not all(tensor.isfinite().all() for tensor in module.state_dict().values()):
        raise TextClsError(
            Message(
                "{name} holds an infinity, which a checkpoint cannot. Register such a buffer with persistent=False.",
                name=name,
            )
        )


@torch.no_grad()
def _check_numbers(definition: Definition, module: nn.Module, ids_BT: Tensor, mask_BT: Tensor) -> None:
    name = definition.name
    logits_BC, weights_BT = definition.call(module, ids_BT, mask_BT, SIZES.classes)
    if not logits_BC.isfinite().all():
        raise TextClsError(
            Message(
                "{name} returned logits that are not numbers. Look for a division by zero, and tell tokens from "
                "padding by the mask: the id 0 is also an unknown word, and a text may have no other.",
                name=name,
            )
        )
    if weights_BT is not None and not (weights_BT[mask_BT] >= 0).all():
        raise TextClsError(
            Message("{name} returned negative weights. Return them after the softmax, not before it.", name=name)
        )


@torch.enable_grad()
def train_briefly(module: nn.Module, logits: Callable[[], Tensor]) -> None:
    """Layers that start at zero would hide what padding does."""
    module.train()
    for _ in range(_STEPS):
        logits_BC = logits()
        module.zero_grad()
        functional.cross_entropy(logits_BC, torch.arange(len(logits_BC)) % SIZES.classes).backward()
        for parameter in module.parameters():
            if parameter.grad is not None:
                parameter.data -= 0.01 * parameter.grad.sign()


def check_repeatable(name: str, logits_BC: Tensor, again_BC: Tensor, rebuilt_BC: Tensor) -> None:
    """The logits are those of one network, of the same network again, and of a new one that was given its weights."""
    if differ(logits_BC, again_BC):
        raise TextClsError(
            Message(
                "{name} gives the same text two different answers. Make every layer in __init__, and use "
                "nn.Dropout, which is switched off after training.",
                name=name,
            )
        )
    if differ(logits_BC, rebuilt_BC):
        raise TextClsError(
            Message(
                "{name} would answer differently after saving and loading. Keep layers in nn.ModuleList, not in a "
                "list, and other tensors in nn.Parameter or register_buffer.",
                name=name,
            )
        )


@torch.no_grad()
def _check_same_answers(
    definition: Definition, module: nn.Module, rebuilt: nn.Module, ids_BT: Tensor, mask_BT: Tensor
) -> None:
    name = definition.name

    def logits(network: nn.Module, texts: slice = slice(None), length: int | None = None) -> Tensor:
        return definition.call(network, ids_BT[texts, :length], mask_BT[texts, :length], SIZES.classes)[0]

    together_BC = logits(module)
    check_repeatable(name, together_BC, logits(module), logits(rebuilt))
    for row, length in enumerate(mask_BT.sum(1).tolist()):
        text = slice(row, row + 1)
        padded = logits(module, text)
        if differ(padded, together_BC[text]):
            raise TextClsError(
                Message(
                    "{name}'s answer for a text depends on the other texts of its batch. Dimension 0 counts texts "
                    "and dimension 1 tokens: check each `dim`, and give recurrent and attention layers "
                    "batch_first=True.",
                    name=name,
                )
            )
        if differ(padded, logits(module, text, length)):
            raise TextClsError(
                Message(
                    "Padding changes the answer of {name}: a text gets other logits beside a longer one than alone. "
                    "The mask is False at padding. Multiply vectors by mask[..., None] before a sum or a "
                    "convolution, divide a mean by mask.sum(1), fill padding with -inf before a softmax or a "
                    "maximum, and pack the input of a recurrent layer, with the lengths mask.sum(1).cpu().",
                    name=name,
                )
            )
