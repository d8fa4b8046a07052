"""Every model by name: those of the families, and the user's own."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib import import_module

from torch import nn

from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.families import hub, prompted
from textcls_core.models.families.own.definition import Definition
from textcls_core.models.families.own.spec import OwnSpec, own_spec
from textcls_core.models.families.own.variation import variation_spec
from textcls_core.models.plugins import load_plugins
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

# Folders of families/, each with a list MODELS.
FAMILIES = [
    "cgga",
    "wca_dcnn",
    "cahan",
    "gcn",
    "transformer",
    "pretrained",
    "classic",
]

_BUILT_IN: dict[str, ModelSpec] = {
    spec.name: spec for folder in FAMILIES for spec in import_module(f"{__package__}.families.{folder}").MODELS
}
# These cannot be trained, so `MODELS` does not list them.
_OPENED = {spec.name: spec for spec in hub.MODELS + prompted.MODELS}
_ORIGINALS = [_BUILT_IN[name] for name in ("cgga", "wca-dcnn", "cahan-sum", "gcn-attention")]  # see papers.py
_own: dict[str, OwnSpec] = {}


class _Models(Mapping[str, ModelSpec]):
    """Plugins run when a model is first asked for. They import this module, so they cannot run while it loads."""

    def _all(self) -> dict[str, ModelSpec]:
        load_plugins()
        return {**_BUILT_IN, **_own}

    def __getitem__(self, name: str) -> ModelSpec:
        return self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())


MODELS = _Models()


def model_spec(name: str) -> ModelSpec:
    """Of a model that can be trained."""
    if name == prompted.SPEC.name:
        raise TextClsError(Message("A language model is asked, and not trained. To change it, call zero_shot again."))
    if name in _OPENED:
        raise TextClsError(
            Message(
                "A classifier from the hub is used as it is. To train on its encoder, make it the backbone of bert."
            )
        )
    if name not in MODELS:
        raise TextClsError(
            Message("There is no model {name!r}. Choose from: {names}.", name=name, names=", ".join(MODELS))
        )
    return MODELS[name]


def known_spec(name: str) -> ModelSpec | None:
    """Of any model that a checkpoint can name."""
    return MODELS.get(name) or _OPENED.get(name)


def checkpoint_spec(name: str, checkpoint: str) -> ModelSpec:
    """A checkpoint holds only the name of its model. The code is never taken from it."""
    if not (spec := known_spec(name)):
        raise TextClsError(
            Message(
                "{checkpoint} needs the model {name!r}, which is neither built in nor registered. Name the plugin "
                "file that defines it in TEXTCLS_PLUGINS, or in Python call register_model before loading.",
                checkpoint=checkpoint,
                name=name,
            )
        )
    return spec


def register_model(name: str, module: type[nn.Module]) -> None:
    """Make a class of your own a model, in place of any that you registered under this name before.

    Args:
        name: The name that `TextClassifier` and the commands will know it by.
        module: A subclass of `CGGA`, `WCADCNN`, `CAHAN` or `GCN`, from `textcls_core.papers`. Or any other module with
            `__init__(self, vocabulary_size, classes, ...)`, whose keyword defaults become its options, and
            `forward(self, ids, mask)`, which returns the logits, or those and a weight for each token.

    >>> from textcls_core.papers import CGGA
    >>> class SwiGLU(CGGA):
    ...     def gate(self, signal, gate):
    ...         return signal * nn.functional.silu(gate)
    >>> register_model("swiglu", SwiGLU)

    >>> from textcls_core import Embedding, TextClassifier
    >>> class Votes(nn.Module):
    ...     def __init__(self, vocabulary_size, classes):
    ...         super().__init__()
    ...         self.embedding, self.output = Embedding(vocabulary_size, 8), nn.Linear(8, classes)
    ...
    ...     def forward(self, ids, mask):
    ...         return self.output(self.embedding(ids).sum(1))
    >>> register_model("votes", Votes)
    >>> "integrated-gradients" in TextClassifier("votes").methods
    True
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.+-]{0,49}", name):
        raise TextClsError(
            Message("{name!r} cannot name a model. Use up to 50 letters, digits, hyphens and underscores.", name=name)
        )
    if name in _BUILT_IN | _OPENED:
        raise TextClsError(Message("{name} is a built-in model. Choose another name.", name=name))
    load_plugins()  # now, or one of them could later take the name back
    for original in _ORIGINALS:
        if original.family.network in getattr(module, "__mro__", ()):
            _own[name] = variation_spec(name, module, original)
            return
    _own[name] = own_spec(Definition.of(name, module))


def worker_setup(name: str) -> Callable[[], object]:
    """What another process must call before it trains this model. A user's class travels inside it."""
    spec = model_spec(name)
    if isinstance(spec, OwnSpec):
        return partial(register_model, name, spec.definition.module)
    return partial(model_spec, name)
