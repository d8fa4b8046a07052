"""The user's class: its options, and building and calling it so that a mistake in it gets a message."""

import inspect
import textwrap
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, Self, get_origin

from pydantic import Field, create_model
from torch import Tensor, nn

from textcls_core.models.base.network import Sizes
from textcls_core.models.base.options import GradientOptions, Options
from textcls_core.models.plugins import describe_error, plugin_digest
from textcls_core.system.devices import memory_advice
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined
from textcls_core.system.progress import Stopped


@dataclass(frozen=True)
class Definition:
    name: str
    module: type[nn.Module]
    keywords: dict[str, tuple[Any, Any]]  # each argument of __init__ that is an option: its type and default
    code: str  # of `forward`; empty where Python has not kept it
    identity: str  # a digest of its plugin. A class from a notebook or a script gets a new one at each registration
    file: str  # whose lines an error's message names

    @classmethod
    def of(
        cls, name: str, module: Any, given: str = "vocabulary_size, classes", base: type[Options] = GradientOptions
    ) -> Self:
        """`given` names the two arguments that its `__init__` is always given, and `base` has its usual options."""
        if not (isinstance(module, type) and issubclass(module, nn.Module)):
            raise TextClsError(
                Message("{name} must be a subclass of torch.nn.Module: give the class, not an instance.", name=name)
            )
        try:
            code = textwrap.dedent(inspect.getsource(module.forward)).rstrip()
        except (OSError, TypeError):
            code = ""
        identity = plugin_digest(module) or uuid.uuid4().hex
        file = inspect.getfile(inspect.unwrap(module.forward))
        return cls(name, module, _keywords(name, module, given, base), code, identity, file)

    @property
    def defaults(self) -> dict[str, Any]:
        return {keyword: default for keyword, (_, default) in self.keywords.items()}

    def arguments(self, options: Options) -> dict[str, Any]:
        """The options that its `__init__` takes."""
        return {keyword: getattr(options, keyword) for keyword in self.keywords}

    def options_class(self, base: type[GradientOptions]) -> type[GradientOptions]:
        """A keyword with the name of a usual option, such as `dropout`, is that option."""
        description = Message("An argument of {name}.", name=self.module.__name__)
        fields: dict[str, Any] = {
            keyword: (kind, Field(default, description=description))
            for keyword, (kind, default) in self.keywords.items()
            if keyword not in base.model_fields
        }
        return create_model(f"{self.module.__name__}Options", __base__=base, **fields)

    def build(self, options: Options, sizes: Sizes) -> nn.Module:
        with self.reporting(Message("{name} cannot be built.", name=self.name)):
            return self.module(sizes.words, sizes.classes, **self.arguments(options))

    def call(self, module: nn.Module, ids_BT: Tensor, mask_BT: Tensor, classes: int) -> tuple[Tensor, Tensor | None]:
        """The logits, and the tokens' weights if it gives any."""
        failed = Message(
            "{name} failed in forward(ids, mask), on ids of shape {shape}.", name=self.name, shape=list(ids_BT.shape)
        )
        with self.reporting(failed):
            result = module(ids_BT, mask_BT)
        is_pair = isinstance(result, tuple | list) and len(result) == 2
        logits, weights = result if is_pair else (result, None)
        if not isinstance(logits, Tensor) or not logits.is_floating_point():
            raise TextClsError(
                Message(
                    "{name} must return logits, a tensor of floats, or (logits, weights). It returned {found}.",
                    name=self.name,
                    found=getattr(logits, "dtype", type(logits).__name__),
                )
            )
        if logits.shape != (len(ids_BT), classes):
            raise TextClsError(
                Message(
                    "{name} returned logits of shape {found}, but they must have the shape [texts, classes], here "
                    "{expected}. Pool over the tokens, and end in a layer with `classes` outputs.",
                    name=self.name,
                    found=list(logits.shape),
                    expected=[len(ids_BT), classes],
                )
            )
        if weights is not None and not (isinstance(weights, Tensor) and weights.shape == ids_BT.shape):
            raise TextClsError(
                Message(
                    "{name} returned weights of shape {found}, but they must have the shape of ids, [texts, tokens], "
                    "here {expected}. Give one weight for each token, or return the logits alone.",
                    name=self.name,
                    found=list(getattr(weights, "shape", [])),
                    expected=list(ids_BT.shape),
                )
            )
        return logits, weights

    @contextmanager
    def reporting(self, failure: Message) -> Iterator[None]:
        """An error in the user's code is the user's to mend, so it becomes a message that names its line."""
        try:
            with memory_advice():
                yield
        except (TextClsError, Stopped):
            raise
        except Exception as error:
            raise TextClsError(joined([failure, describe_error(error, self.file)])) from error


def _keywords(name: str, module: type[nn.Module], given: str, base: type[Options]) -> dict[str, tuple[Any, Any]]:
    """An argument whose default is not a number, a string or a bool just keeps its default."""
    signature = inspect.signature(module)
    try:
        sizes = signature.bind(*given.split(", ")).arguments
    except TypeError:
        raise TextClsError(
            Message(
                "{name} needs __init__(self, {given}), and a default for any other argument. It takes {found}.",
                name=name,
                given=given,
                found=str(signature),
            )
        ) from None
    keywords = {}
    for keyword, parameter in signature.parameters.items():
        if keyword in sizes or type(parameter.default) not in (bool, int, float, str):
            continue
        if keyword.startswith("_") or hasattr(base, keyword):
            raise TextClsError(
                Message(
                    "{name} cannot have an option named {option!r}. Rename that argument.", name=name, option=keyword
                )
            )
        keywords[keyword] = (_option_type(parameter), parameter.default)
    return keywords


def _option_type(parameter: inspect.Parameter) -> Any:
    """The default's type, unless the annotation says more: `scale: float = 1`, or a Literal of choices."""
    if parameter.annotation in (float, "float"):
        return float
    return parameter.annotation if get_origin(parameter.annotation) is Literal else type(parameter.default)
