"""What the Inside page shows of a network: its stages, with their values for one text."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.base.network import Output
from textcls_core.models.base.wiring import Wiring
from textcls_core.system.messages import Message
from textcls_core.text.showing import as_shown
from textcls_core.text.tokens import Tokens

_LOOKED_AT = 24  # positions that the picture joins to one position


@dataclass(frozen=True)
class Idea:
    """A paper's own idea, which Inside draws beside the tokens."""

    title: str
    sentence: str  # what it did on this text
    about: Callable[[int], str]  # a sentence on one token
    values_N: np.ndarray | None = None  # drawn as bars. A token with NaN has none
    full: float = 1  # the value that fills a bar
    form: str = ".2f"  # in which a value is written
    names_N: Sequence[Sequence[str]] = ()  # for each token: its class, or with no values its neighbours in a graph
    chain: str = ""  # names what each row of its stage hands to the next, if anything


@dataclass(frozen=True)
class Stage:
    """A family describes each of its stages once. `showing` adds the values that one text gives."""

    name: str
    title: str
    equation: str  # LaTeX; empty if there is none
    purpose: str
    detail: str = ""  # names the closer look that the page has for this stage, if any
    code: str = ""  # the lines that compute it
    parameters: int = 0
    rows: list[str] = field(default_factory=list)  # what each row of `values` stands for
    values: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))  # [rows, numbers]
    wiring: Wiring = field(default_factory=Wiring)
    states: tuple[Tensor, ...] = ()  # the tensors in which its rows hold their evidence, if relevance is followed
    row_axis: int = 0  # along which those have their rows. Axes of length 1 before it do not count
    idea: Idea | None = None
    layer: int | None = None  # if it is a layer of self-attention, which one, from 0
    methods: tuple[str, ...] = ()  # those of its network's `ideas` that take part in it
    is_changed: bool = False  # whether `code` is that of a user's subclass

    @property
    def kind(self) -> str:
        """A stage that a network has several times is named `KIND`, `KIND-2`, `KIND-3` and so on."""
        return self.name.partition("-")[0]

    def numbered(self, number: int, title: str) -> "Stage":
        return replace(self, name=self.name if number == 1 else f"{self.name}-{number}", title=title)

    def holding(self, *states: Tensor, row_axis: int = 0) -> "Stage":
        """Say where its rows hold their evidence, if that is not in the tensors that it shows."""
        return replace(self, states=tuple(one for one in states if one.requires_grad), row_axis=row_axis)

    def showing(
        self,
        layers: Iterable[nn.Module | None],
        rows: Sequence[str],
        values: Tensor | np.ndarray | list[Tensor],
        wiring: Wiring | None = None,
    ) -> "Stage":
        """`layers` hold its parameters. None stands for a layer that this model of the family leaves out.

        `values` has the rows, and then the numbers of each. A list of tensors is shown side by side.
        """
        count = sum(parameter.numel() for layer in layers if layer is not None for parameter in layer.parameters())
        parts = values if isinstance(values, list) else [torch.as_tensor(values)]
        numbers = torch.cat([part.detach().cpu().flatten(0, -2) for part in parts], dim=1).numpy()
        shown = replace(self, parameters=count, rows=list(rows), values=numbers, wiring=wiring or Wiring())
        return shown.holding(*parts)


Columns = list[list[Stage]]  # in order; the stages of one column run side by side

EMBEDDING = Stage(
    "embedding",
    Message("Embedding"),
    r"x_t = E[\text{token}_t]",
    Message(
        "Each token is looked up in a table of learned vectors, and an unknown one is all zeros. Tokens that are "
        "used alike get similar vectors."
    ),
    detail="neighbours",
)
BIGRU = Stage(
    "bigru",
    Message("BiGRU"),
    r"h_t = [\,\overrightarrow{\mathrm{GRU}}(x_1 \dots x_t)\ ;\ \overleftarrow{\mathrm{GRU}}(x_T \dots "
    r"x_t)\,]",
    Message(
        "One GRU reads forwards and another backwards, each keeping a memory. Every position then knows about the "
        "text on both sides of it."
    ),
)
MEAN = Stage(
    "mean",
    Message("Mean pooling"),
    r"p = \tfrac{1}{T} \sum_t H_t",
    Message("The states of all positions are averaged. A text of any length becomes one vector of a fixed size."),
)
SELF_ATTENTION = Stage(
    "self_attention",
    Message("Self-attention"),
    r"\mathrm{head}(H) = \mathrm{softmax}\!\left(\frac{Q K^\top}{\sqrt d}\right) V",
    Message(
        "In self-attention, each head lets every token look at all the tokens and gather from them. A small network "
        "then works on each position alone."
    ),
    detail="self_attention",
)
ROLLOUT = Message(
    "This is attention rollout: the share of each token that the layers' attention carries up to the top, with the "
    "heads averaged."
)
OUTPUT = Stage(
    "output",
    Message("Prediction"),
    r"y = \mathrm{softmax}\big((W v + b) / \tau\big)",
    Message(
        "A linear layer gives each label a score, and softmax turns the scores into probabilities. The temperature "
        "τ was fitted on the validation texts, so that confidence matches accuracy."
    ),
)


@dataclass
class ForwardPass:
    """One text's way through a network, with what was recorded on the way."""

    network: Any
    featuriser: Featuriser
    text: str
    tokens: Tokens
    batch: Batch
    output: Output
    activations: dict[str, list[Tensor]]  # for each name, one tensor for each time it was recorded
    recorded: dict[str, list[Tensor]]  # the same for `Stage.showing`: with their gradients, if relevance is followed
    probabilities: dict[Any, float]
    log_odds: Callable[[Tensor], float]  # of the label that it predicts, from one row of logits

    @cached_property
    def words(self) -> list[str]:
        """Each token as it was typed."""
        return [as_shown(self.text[start:end]) for start, end in zip(self.tokens.start, self.tokens.end, strict=True)]

    def last(self, name: str) -> Tensor:
        """[rows, numbers] what was last recorded under this name: of stacked layers, the top one's output."""
        return self.activations[name][-1].flatten(0, -2)

    def state(self, name: str) -> Tensor:
        """The same for `Stage.showing`, in the shape in which it was recorded."""
        return self.recorded[name][-1]

    def attention_layers(self, rows: Sequence[str], places: np.ndarray | None = None) -> list[Stage]:
        """A stage for each layer of self-attention, wired to where each position looks most, as a mean of the heads."""
        stages = []
        for layer, states in enumerate(self.recorded["layers"]):
            weights_TT = self.activations["self_attention"][layer][0]
            strongest = weights_TT.topk(min(_LOOKED_AT, len(weights_TT)))
            kept_TT = torch.zeros_like(weights_TT).scatter(1, strongest.indices, strongest.values)
            stage = SELF_ATTENTION.numbered(layer + 1, Message("Layer {number}", number=layer + 1))
            wired = Wiring(places, weights=sparse.csr_array(kept_TT.numpy()))
            stages.append(replace(stage.showing([], rows, states, wired), layer=layer))
        return stages

    def prediction(self, *layers: nn.Module) -> Stage:
        """The stage that every network ends in."""
        labels = [str(label) for label in self.probabilities]
        return OUTPUT.showing(layers, labels, np.array(list(self.probabilities.values()))[:, None])


@cache
def stage_code(network: type, stage: str) -> str:
    """The paragraphs of a network's source that begin with the comment `# Stage: NAME`."""
    paragraphs = [textwrap.dedent(paragraph) for paragraph in inspect.getsource(network).split("\n\n")]
    heading = f"# Stage: {stage}\n"
    found = [paragraph.partition(heading)[2] for paragraph in paragraphs if heading in paragraph]
    return "\n\n".join(textwrap.dedent(lines).rstrip() for lines in found)
