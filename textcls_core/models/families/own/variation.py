"""A variation: a user's subclass of a paper's network. It keeps that paper's family, with only the network replaced."""

import hashlib
import inspect
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.changes import Changes
from textcls_core.models.base.network import Network, Output, Sizes, TrainingSet
from textcls_core.models.base.options import Options
from textcls_core.models.base.probe import Probe
from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.base.stages import Columns, ForwardPass, Stage
from textcls_core.models.families.own.checks import SIZES, invented_texts
from textcls_core.models.families.own.definition import Definition
from textcls_core.models.families.own.network import changed_code
from textcls_core.models.families.own.spec import OwnSpec, can_be_followed
from textcls_core.models.families.own.variation_checks import check_method_names, check_variation, prepared
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined

_CHANGE_NO_STAGE = ("__init__", "parameter_groups", "extra_repr")


def variation_spec(name: str, module: Any, original: ModelSpec) -> OwnSpec:
    family = original.family
    paper: Any = family.network
    methods = _own_methods(module, paper)
    definition = _definition(name, module, methods, original)
    check_method_names(name, methods, paper)
    summary = inspect.cleandoc(module.__doc__ or "").partition("\n")[0]
    spec = OwnSpec(
        name,
        replace(family, options=definition.options_class(family.options)),  # type: ignore[arg-type]
        summary or Message("A variation of {original}.", original=original.name),
        original.evidence,
        fixed=original.fixed,
        unused=original.unused,
        defaults={**original.defaults, **definition.defaults},
        definition=definition,
        original=original.name,
    )
    options = spec.resolve("full")
    with torch.random.fork_rng([]):
        unchanged = prepared(paper(options, SIZES), paper)
        changes = _changes(methods, unchanged, _network_class(definition, paper, Changes())(options, SIZES))
        network_class = _network_class(definition, paper, changes)
        network = check_variation(definition, network_class, paper, options)
    stages = partial(_columns, definition, original)
    family = replace(spec.family, network=network_class, stages=stages, decisions=_decisions(original, changes))
    return _with_what_still_works(replace(spec, family=family, changes=changes), network, unchanged)


def _own_methods(module: type, paper: type) -> dict[str, Any]:
    """The functions that the user's class, or a parent of the user's, adds to the paper's class or replaces in it."""
    names = [name for parent in module.__mro__ if parent not in paper.__mro__ for name in vars(parent)]
    found = {name: getattr(module, name, None) for name in names if name == "__init__" or not name.startswith("__")}
    return {name: one for name, one in found.items() if callable(one) and one is not getattr(paper, name, None)}


def _source(name: str, method: Any) -> str:
    try:
        return textwrap.dedent(inspect.getsource(method)).rstrip()
    except (OSError, TypeError):
        return f"def {name}(self, ...):  # Python has not kept its source"


def _definition(name: str, module: type, methods: Mapping[str, Any], original: ModelSpec) -> Definition:
    """The sources count in its identity, because a parent class may stand in another file than the plugin."""
    definition = Definition.of(name, module, "options, sizes", original.family.options)
    for keyword in definition.keywords:
        if keyword in original.family.options.model_fields and keyword not in original.settable:
            raise TextClsError(
                Message(
                    "{name} cannot have an option named {option!r}. Rename that argument.", name=name, option=keyword
                )
            )
    sources = [_source(method, function) for method, function in methods.items()]
    identity = hashlib.sha256(repr((definition.identity, sources)).encode()).hexdigest()
    files = [inspect.getfile(inspect.unwrap(one)) for one in methods.values() if inspect.isfunction(one)]
    return replace(definition, identity=identity, file=files[0] if files else "")


def _changes(methods: Mapping[str, Any], unchanged: Network, network: Network) -> Changes:
    """An `__init__` that replaces one of the paper's layers may change any stage."""
    layers = dict(network.named_children())
    keeps_layers = all(_is_alike(layer, layers.get(name)) for name, layer in unchanged.named_children())
    ideas = {}
    others = {}
    helpers = {}
    for name, method in methods.items():
        is_harmless = keeps_layers if name == "__init__" else name in _CHANGE_NO_STAGE
        if name in unchanged.ideas:
            ideas[name] = _source(name, method)
        elif is_harmless or not hasattr(type(unchanged), name):
            helpers[name] = _source(name, method)
        else:
            others[name] = _source(name, method)
    return Changes(ideas, others, helpers)


def _is_alike(layer: nn.Module, other: nn.Module | None) -> bool:
    return type(layer) is type(other) and repr(layer) == repr(other)


def _network_class(definition: Definition, paper: type[Network], found: Changes) -> type[Network]:
    """The user's class, given its own options. A mistake in its code becomes a message that names the line."""
    name = definition.name

    class Variation(definition.module):  # type: ignore[name-defined]
        changes = found

        def __init__(self, options: Options, sizes: Sizes) -> None:
            with definition.reporting(Message("{name} cannot be built.", name=name)):
                super().__init__(options, sizes, **definition.arguments(options))

        def prepare(self, training: TrainingSet) -> None:
            check_variation(definition, type(self), paper, self.options)  # these may be other sizes than were tried
            with definition.reporting(Message("{name} cannot be trained.", name=name)):
                super().prepare(training)

        def forward(self, batch: Batch, explain: bool = False) -> Output:
            with definition.reporting(Message("{name} failed on a batch of texts.", name=name)):
                return super().forward(batch, explain)

        def load_state_dict(self, *arguments: Any, **keywords: Any) -> Any:
            try:
                return super().load_state_dict(*arguments, **keywords)
            except RuntimeError as error:
                raise changed_code(name) from error

    return Variation


def _decisions(original: ModelSpec, changes: Changes) -> str:
    if not changes:
        return original.family.decisions
    methods = ", ".join([*changes.ideas, *changes.others])
    changed = Message("This model also changes the network's code, in: {methods}.", methods=methods)
    return joined([original.family.decisions, changed])


def _with_what_still_works(spec: OwnSpec, network: Network, unchanged: Network) -> OwnSpec:
    """Inside and most explanations read what the paper's `forward` records, which a new `forward` may not."""
    texts = invented_texts(network.options.max_length)
    if _recorded(network, texts) != _recorded(unchanged, texts):
        return replace(spec, family=replace(spec.family, stages=None, capabilities=()), evidence=None)
    if can_be_followed(network, texts):
        return spec
    capabilities = tuple(one for one in spec.family.capabilities if one != "contributions")
    return replace(spec, family=replace(spec.family, capabilities=capabilities))


@torch.no_grad()
def _recorded(network: Network, texts: Batch) -> tuple[set[str], set[str]]:
    """The names of the states that it records, and of the weights that it gives when it explains."""
    activations: dict[str, list[torch.Tensor]] = {}
    output = network(replace(texts, probe=Probe(activations=activations)), explain=True)
    return set(activations), {name for name, values in vars(output).items() if values is not None}


def _columns(definition: Definition, original: ModelSpec, trace: ForwardPass) -> Columns:
    assert original.family.stages
    with definition.reporting(Message("The stages of {name} cannot be shown.", name=definition.name)):
        columns = original.family.stages(trace)
    owner = definition.module.__name__
    return [[_as_changed(stage, owner, trace.network.changes) for stage in column] for column in columns]


def _as_changed(stage: Stage, owner: str, changes: Changes) -> Stage:
    """A stage that the user's code computes shows that code, and none of the paper's equation or description."""
    if changes.others:
        methods = {**changes.others, **changes.ideas}
        purpose = Message(
            "{owner} changes {methods}, so this stage may differ from the paper's stage of this name.",
            owner=owner,
            methods=", ".join(changes.others),
        )
        stage = replace(stage, idea=None, detail="")
    elif methods := {name: changes.ideas[name] for name in changes.among(stage.methods)}:
        purpose = Message("{owner} changes this stage with its own {methods}.", owner=owner, methods=", ".join(methods))
    else:
        return stage
    code = "\n\n".join([*methods.values(), *changes.helpers.values()])
    parameters = 0 if "__init__" in {**changes.helpers, **changes.others} else stage.parameters  # it may add some
    return replace(stage, purpose=purpose, equation="", code=code, parameters=parameters, is_changed=True)
