"""The registry's entry for a user's class."""

import inspect
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Sizes
from textcls_core.models.base.options import SAMPLE, SHORT_RUN, GradientOptions, Options, SequenceOptions
from textcls_core.models.base.probe import CannotFollow, Probe
from textcls_core.models.base.spec import Capability, Family, ModelSpec, Settings
from textcls_core.models.families.own.checks import SIZES, check, invented_texts
from textcls_core.models.families.own.definition import Definition
from textcls_core.models.families.own.network import OwnNetwork, changed_code
from textcls_core.models.families.own.stages import columns
from textcls_core.models.relevance.rules import RelevanceRules
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

FULL = {"learning_rate": 0.01}
QUICK = SAMPLE | {"learning_rate": 0.02, "epochs": 3}
_APPLIED_BY_THE_NETWORK = ("dropout", "embedding_dropout", "embedding_size")


@dataclass(frozen=True, kw_only=True)
class OwnSpec(ModelSpec):
    definition: Definition
    original: str = ""  # the paper's model that it is a variation of, if any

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
    """What the network has and can do shows only when it is built and run."""
    spec = _spec(definition, GradientOptions, FULL, QUICK)
    check(definition, spec.resolve("full"))
    options = spec.resolve("full")
    with torch.random.fork_rng([]):
        network = OwnNetwork(definition, options, SIZES).eval()
    if network.word_embeddings():  # it trains as the built-in networks do
        spec = _spec(definition, SequenceOptions, {}, SHORT_RUN)
    return _with_capabilities(spec, network)


def _spec(definition: Definition, base: type[GradientOptions], full: Settings, quick: Settings) -> OwnSpec:
    options = definition.options_class(base)
    network = partial(OwnNetwork, definition)
    docstring = inspect.cleandoc(definition.module.__doc__ or "")
    return OwnSpec(
        definition.name,
        Family(Message("Your own models"), options, network, full=full, quick=quick, stages=columns),
        docstring.partition("\n")[0] or Message("A model of your own."),
        evidence=None,
        unused=tuple(name for name in (*_APPLIED_BY_THE_NETWORK, "adversarial") if name not in definition.keywords),
        defaults=definition.defaults,
        definition=definition,
    )


@torch.enable_grad()
def can_be_followed(network: Network, texts: Batch) -> bool:
    """Whether relevance propagation has a rule for every operation between the words and the answer."""
    text = texts.take(np.zeros(1, int))
    presence_N = torch.ones(len(text.words), requires_grad=True)
    try:
        with RelevanceRules():
            logits_BC = network(replace(text, probe=Probe(presence_N, states={}))).logits_BC
        if not logits_BC.requires_grad:
            return False
        torch.autograd.grad(logits_BC.sum(), presence_N, allow_unused=True)
    except CannotFollow:
        return False
    return True


@torch.no_grad()
def _with_capabilities(spec: OwnSpec, network: OwnNetwork) -> OwnSpec:
    texts = invented_texts(network.options.max_length)
    capabilities: list[Capability] = []
    if network.last_linear_input(texts) is not None:
        capabilities.append("document vector")
    if network.embeds_the_ids(texts):
        capabilities.append("gradients")
    if can_be_followed(network, texts):
        capabilities.append("contributions")
    attends = network(texts, explain=True).tokens_N is not None
    family = replace(spec.family, capabilities=tuple(capabilities))
    return replace(spec, family=family, evidence="attention" if attends else None)
