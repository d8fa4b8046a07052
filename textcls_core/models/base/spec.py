"""A family is a network with its options and presets. A model is a family with some of those options fixed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import torch
from pydantic import ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from textcls_core.models.base.changes import Changes
from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.base.network import Network, Sizes
from textcls_core.models.base.option_groups import ARCHITECTURE, GROUPS, MAIN, MOST_MAIN, RETIRED, group_of
from textcls_core.models.base.options import TINY, Options
from textcls_core.models.base.stages import Columns, ForwardPass
from textcls_core.system.derived import TRAINING_VERSION
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined, message_of
from textcls_core.upgrading import DELETED_OPTIONS

PRESETS = {
    "quick": Message("A sample of the corpus and a small network, for a live demonstration."),
    "full": Message("Our best recipe, on the whole corpus."),
    "paper": Message("The settings that the paper states, and plain ones with none of our tricks where it is silent."),
    "tiny": Message("A very small network with no dropout and no word2vec, which learns a toy task in seconds."),
}

Settings = Mapping[str, Any]
Evidence = Literal["attention", "max-pooling", "contribution"]
Capability = Literal[
    "attention",  # it gives each token a weight
    "uniform attention",  # a probe can make those weights equal
    "sentences",  # it gives each sentence a weight
    "contributions",  # relevance can be followed from its answer back to the tokens
    "gradients",  # a probe can scale its token vectors
    "document vector",  # it turns a text into one vector
    "stages",  # Inside can show it
]


@dataclass(frozen=True)
class Family:
    """The options' own defaults with `full` laid over them are the full preset; `quick` and `as_published`
    change that. The tiny preset is `quick`, with what the family has of TINY, and then `tiny`.
    """

    paper: str  # its title in lists of models
    options: type[Options]
    network: Callable[[Any, Sizes], Network]  # from its options and sizes
    featuriser: type[Featuriser] = Featuriser
    full: Settings = field(default_factory=dict)
    quick: Settings = field(default_factory=dict)
    as_published: Settings = field(default_factory=dict)
    tiny: Settings = field(default_factory=dict)
    capabilities: tuple[Capability, ...] = ()  # "attention" follows from a model's evidence, "stages" from `stages`
    stages: Callable[[ForwardPass], Columns] | None = None
    decisions: str = ""  # what the `paper` preset has that the paper does not say
    reference: type | None = None  # the paper's model as plain code, which the stages quote
    version: int = 1  # raise it when the network computes or learns anything else than before
    max_parameters: int = 100_000_000  # of those that a checkpoint stores


@dataclass(frozen=True)
class ModelSpec:
    name: str
    family: Family
    summary: str
    evidence: Evidence | None  # what the network itself can show of its reasons
    fixed: Settings = field(default_factory=dict)  # what makes it this model; not offered
    unused: tuple[str, ...] = ()  # options of the family that mean nothing here; not offered
    defaults: Settings = field(default_factory=dict)  # where it differs from its family, in every preset
    changes: Changes = field(default_factory=Changes)  # if it is a user's variation of a paper's model

    @cached_property
    def settable(self) -> dict[str, FieldInfo]:
        """An option with no description is a switch between the family's models."""
        fields = self.family.options.model_fields.items()
        return {name: info for name, info in fields if info.description and name not in (*self.fixed, *self.unused)}

    @cached_property
    def offered(self) -> dict[str, FieldInfo]:
        """The options that a user is shown."""
        return {name: info for name, info in self.settable.items() if name not in RETIRED}

    @property
    def main_options(self) -> list[str]:
        """The few that are shown first: those that a lesson would vary."""
        own = [name for name in self.defaults if name in self.offered and group_of(name) == ARCHITECTURE]
        return [name for name in dict.fromkeys([*own, *MAIN]) if name in self.offered][:MOST_MAIN]

    @property
    def advanced_options(self) -> dict[str, list[str]]:
        """The others, by group."""
        others = [name for name in self.offered if name not in self.main_options]
        groups = {group: [name for name in others if group_of(name) == group] for group in GROUPS}
        return {group: names for group, names in groups.items() if names}

    def can(self, capability: Capability) -> bool:
        attends = self.evidence == "attention"
        match capability:
            case "attention":
                return attends
            case "uniform attention":
                return attends and capability in self.family.capabilities
            case "stages":
                return self.family.stages is not None
        return capability in self.family.capabilities

    @property
    def version(self) -> str:
        """Two trainings of one version, with the same options, seed and texts, give the same model."""
        return f"{TRAINING_VERSION}.{self.family.version}"

    def departures(self, stored: Settings) -> dict[str, dict[str, Any]]:
        """Each option whose stored value is not that of the `paper` preset. Empty for a model from no paper."""
        if not self.family.as_published:
            return {}
        paper = self.resolve("paper").model_dump(include=set(self.settable))
        changed = [name for name, value in paper.items() if stored[name] != value]
        changed.sort(key=lambda name: group_of(name) != ARCHITECTURE)
        return {name: {"here": stored[name], "paper": paper[name]} for name in changed}

    def stored_options(self, values: Settings) -> Options:
        """The options that a checkpoint holds. A ValueError if they cannot be this model's."""
        options = self.family.options(**values)
        if any(getattr(options, name) != value for name, value in self.fixed.items()):
            raise ValueError(self.name)
        return options

    def count_parameters(self, options: Options, sizes: Sizes) -> int:
        with torch.device("meta"):
            return self.family.network(options, sizes).count_parameters()

    def build(self, options: Options, sizes: Sizes) -> Network:
        if (count := self.count_parameters(options, sizes)) > self.family.max_parameters:
            raise TextClsError(
                Message(
                    "This network would have {count:,} parameters, and the limit is {limit:,}. Lower its "
                    "widths, layers or vocabulary.",
                    count=count,
                    limit=self.family.max_parameters,
                )
            )
        return self.family.network(options, sizes)

    def resolve(self, preset: str, changes: Settings | None = None, retired: Settings | None = None) -> Options:
        """Every option's value under a preset and the user's changes, checked. Only what is stored has `retired`."""
        if preset not in PRESETS:
            raise TextClsError(
                Message("There is no preset {preset!r}. Choose from: {names}.", preset=preset, names=", ".join(PRESETS))
            )
        for name in changes or {}:
            if name in (*RETIRED, *DELETED_OPTIONS):
                raise TextClsError(Message("The option {option!r} can no longer be set. Leave it out.", option=name))
            if name not in self.offered:
                raise TextClsError(
                    Message(
                        "{name} has no option {option!r}. It has: {names}.",
                        name=self.name,
                        option=name,
                        names=", ".join(sorted(self.offered)),
                    )
                )
        family = self.family
        tiny = {name: value for name, value in TINY.items() if name in self.offered and "backbone" not in self.offered}
        tiny = {**family.quick, **tiny, **family.tiny}
        chosen = {"quick": family.quick, "full": {}, "paper": family.as_published, "tiny": tiny}[preset]
        values = {**family.full, **chosen, **self.defaults, **(retired or {}), **(changes or {}), **self.fixed}
        try:
            return family.options(**values)
        except ValidationError as error:
            problems = joined(map(_problem, error.errors()), "; ")
            raise TextClsError(
                Message("{name} cannot use these options. {problems}.", name=self.name, problems=problems)
            ) from None


def _problem(error: ErrorDetails) -> str:
    """One of pydantic's findings. The common ones are worded here, so that they can be translated."""
    context = error.get("ctx", {})
    match error["type"]:
        case "value_error":
            return message_of(context["error"])
        case "greater_than_equal":
            rule: str = Message("input should be greater than or equal to {limit:g}", limit=context["ge"])
        case "greater_than":
            rule = Message("input should be greater than {limit:g}", limit=context["gt"])
        case "less_than_equal":
            rule = Message("input should be less than or equal to {limit:.10g}", limit=context["le"])
        case "int_parsing" | "int_from_float" | "int_type":
            rule = Message("input should be a valid integer")
        case "float_parsing" | "float_type":
            rule = Message("input should be a valid number")
        case "bool_parsing" | "bool_type":
            rule = Message("input should be true or false")
        case "literal_error":
            rule = Message("input should be {choices}", choices=context["expected"])
        case _:
            rule = error["msg"].lower()
    return joined([f"{error['loc'][0]}={error['input']!r}", rule], ": ")
