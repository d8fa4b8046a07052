"""Trying a variation of a paper's network on a few invented texts, for mistakes that would spoil it in silence."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textcls_core.models.base.network import Network, TrainingSet
from textcls_core.models.base.options import Options
from textcls_core.models.families.own.checks import (
    SIZES,
    check_layers,
    check_repeatable,
    differ,
    invented_texts,
    train_briefly,
)
from textcls_core.models.families.own.definition import Definition
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_EDGE_WEIGHTS = ("word_edges", "document_edges")
_COPIES = 40  # of the invented texts, so that their words meet often enough to get edges in a graph


def check_method_names(name: str, methods: Mapping[str, Any], paper: type[Network]) -> None:
    """A misspelt method would override nothing, and the user would compare the paper's model with itself."""
    used = {word for method in methods.values() if inspect.isfunction(method) for word in method.__code__.co_names}
    overrides = any(hasattr(paper, method) for method in methods if method != "__init__")
    unused = [method for method in methods if not hasattr(paper, method) and method not in used]
    if unused and not overrides:
        raise TextClsError(
            Message(
                "{name} defines {method}, which nothing calls. The methods that you can override are: {ideas}.",
                name=name,
                method=unused[0],
                ideas=", ".join(paper.ideas),
            )
        )


def prepared(network: Network, kind: Any) -> Network:
    """The network after the `prepare` of the class `kind`, on invented texts."""
    texts = invented_texts(network.options.max_length)
    texts = texts.take(np.tile(np.arange(len(texts)), _COPIES))
    labels = np.arange(len(texts)) % SIZES.classes
    kind.prepare(network, TrainingSet(texts, labels, 0, _random_vectors, np.ones(SIZES.classes)))
    return network.eval()


def _random_vectors(ids: np.ndarray, shape: tuple[int, int], algorithm: str) -> np.ndarray:
    vectors = np.random.default_rng(0).normal(0, 0.3, shape).astype(np.float32)
    vectors[0] = 0
    return vectors


def check_variation(
    definition: Definition, build: Callable[..., Network], paper: type[Network], options: Options
) -> Network:
    """It returns the small network that it has tried, and leaves the caller's random numbers as they were."""
    name = definition.name
    texts = invented_texts(options.max_length)
    with torch.random.fork_rng([]), definition.reporting(Message("{name} cannot be trained.", name=name)):
        torch.default_generator.manual_seed(0)
        network = build(options, SIZES)
        rebuilt = build(options, SIZES).eval()
        check_layers(name, network)
        _check_nothing_is_hidden(name, network)
        for method in network.changes.ideas:
            vars(network)[method] = partial(_call_beside_the_papers, name, method, network, paper)
        prepared(network, definition.module).train()
        train_briefly(network, lambda: network(texts).logits_BC)
        network.finish()
        rebuilt.load_state_dict(network.state_dict())

        with torch.no_grad():
            together_BC = network(texts).logits_BC
            if not together_BC.isfinite().all():
                raise TextClsError(
                    Message(
                        "{name} gives logits that are not numbers. Look for a division by zero, or for the root or "
                        "logarithm of zero or less. Padding and unknown words are all zeros.",
                        name=name,
                    )
                )
            check_repeatable(name, together_BC, network(texts).logits_BC, rebuilt(texts).logits_BC)
            alone_BC = torch.cat([rebuilt(texts.take(np.array([row]))).logits_BC for row in range(len(texts))])
    if differ(together_BC, alone_BC):
        raise TextClsError(
            Message(
                "{name} gives a text another answer alone than among other texts. Do not sum, average or normalise "
                "over dimension 0, which holds many texts. Over the tokens, leave the padding out.",
                name=name,
            )
        )
    return rebuilt


def _check_nothing_is_hidden(name: str, network: Network) -> None:
    """After `self.gate = nn.Linear(…)`, Python still finds the method `gate`, and never the layer."""
    for layer, _ in network.named_children():
        if hasattr(type(network), layer):
            raise TextClsError(
                Message("{name} has both a layer and a method named {layer}. Rename yours.", name=name, layer=layer)
            )


def _call_beside_the_papers(name: str, method: str, network: Network, paper: type, *arguments: Any) -> Any:
    """Call the user's method, and check that its result has the shape of the paper's."""
    expected = _shape(getattr(paper, method)(network, *arguments))
    result = getattr(type(network), method)(network, *arguments)
    if _shape(result) != expected:
        raise TextClsError(
            Message(
                "{name}: {method} must return the shape {expected} here, as the paper's does. It returned {found}.",
                name=name,
                method=method,
                expected=str(expected),
                found=str(_shape(result)),
            )
        )
    if method in _EDGE_WEIGHTS and (result.requires_grad or not (result >= 0).all()):
        raise TextClsError(
            Message(
                "{name}: {method} must return weights of 0 or more. They cannot be learned, because the graph is "
                "built before training.",
                name=name,
                method=method,
            )
        )
    return result


def _shape(result: Any) -> list[int] | str:
    """A tuple of single numbers counts as a vector. What has no shape is named by its type."""
    if isinstance(result, Tensor):
        return list(result.shape)
    if isinstance(result, tuple | list) and all(torch.as_tensor(part).numel() == 1 for part in result):
        return [len(result)]
    return type(result).__name__
