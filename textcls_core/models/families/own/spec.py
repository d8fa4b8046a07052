"""The registry's entry for a user's class."""

import inspect
from dataclasses import dataclass, replace
from functools import partial

import torch

from textcls_core.models.base.network import Sizes
from textcls_core.models.base.options import SAMPLE, Options
from textcls_core.models.base.spec import Family, ModelSpec, Settings
from textcls_core.models.families.own.checks import SIZES, check, invented_texts
from textcls_core.models.families.own.definition import Definition
from textcls_core.models.families.own.network import OwnNetwork, changed_code
from textcls_core.models.families.own.stages import columns
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

FULL = {"learning_rate": 0.01}
QUICK = SAMPLE | {"learning_rate": 0.02, "epochs": 3}
_APPLIED_BY_THE_NETWORK = ("dropout", "embedding_dropout")


@dataclass(frozen=True, kw_only=True)
class OwnSpec(ModelSpec):
    definition: Definition

    @property
    def version(self) -> str:
        return f"{super().version} {self.definition.identity}"

    def stored_options(self, values: Settings) -> Options:
        try:
            return super().stored_options(values)
        except ValueError as error:
            raise changed_code(self.name) from error

    def count_parameters(self, options: Options, sizes: Sizes) -> int:
        try:
            return super().count_parameters(options, sizes)
        except TextClsError:  # its __init__ may read the values of tensors, and the meta device holds none
            with torch.random.fork_rng([]):
                return self.family.network(options, sizes).count_parameters()


def own_spec(definition: Definition) -> OwnSpec:
    family = Family(
        Message("Your own models"),
        definition.options_class(),
        partial(OwnNetwork, definition),
        full=FULL,
        quick=QUICK,
        stages=columns,
    )
    docstring = inspect.cleandoc(definition.module.__doc__ or "")
    spec = OwnSpec(
        definition.name,
        family,
        docstring.partition("\n")[0] or Message("A model of your own."),
        evidence=None,
        unused=tuple(name for name in _APPLIED_BY_THE_NETWORK if name not in definition.keywords),
        defaults={keyword: default for keyword, (_, default) in definition.keywords.items()},
        definition=definition,
    )
    check(definition, spec.resolve("full"))
    return _with_capabilities(spec)


@torch.no_grad()
def _with_capabilities(spec: OwnSpec) -> OwnSpec:
    """What the network can do shows only when it runs."""
    options = spec.resolve("full")
    with torch.random.fork_rng([]):
        network = OwnNetwork(spec.definition, options, SIZES).eval()
    texts = invented_texts(options.max_length)
    if network(texts, explain=True).tokens_N is not None:
        spec = replace(spec, evidence="attention")
    if network.last_linear_input(texts) is not None:
        spec = replace(spec, family=replace(spec.family, capabilities=("document vector",)))
    return spec
