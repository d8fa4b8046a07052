"""How an explanation reaches into a forward pass. With the default probe, a network runs untouched."""

from dataclasses import dataclass

from torch import Tensor

from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined


class CannotFollow(TextClsError):
    """Relevance propagation cannot follow this network's answer back to the words."""

    def __init__(self, operation: str = "") -> None:
        if operation:
            cause = Message("Contributions cannot be followed through this network's “{name}”.", name=operation)
        else:
            cause = Message("Contributions cannot be followed back to the words in this network.")
        super().__init__(joined([cause, Message("Use occlusion instead.")]))
        self.with_occlusion = joined([cause, Message("The scores shown are those of occlusion.")])


@dataclass(frozen=True)
class Probe:
    """It travels with the batch, so one network can serve many callers at once."""

    presence_N: Tensor | None = None  # scales each token's vector, from 0 (unknown) to 1, for gradients to reach
    uniform: bool = False  # every attention gives equal weights
    heads_off: tuple[tuple[int, int], ...] = ()  # each a layer and a head of self-attention, which then gathers nothing
    self_attention: list[Tensor] | None = None  # collects each layer's weights, [B, A, T, T]
    activations: dict[str, list[Tensor]] | None = None  # collects what the network records, by name
    states: dict[str, list[Tensor]] | None = None  # the same, with their gradients, when relevance is followed

    @property
    def follows_relevance(self) -> bool:
        return self.states is not None

    def attention_scores(self, scores: Tensor) -> Tensor:
        """What an attention's softmax is given."""
        return scores * 0 if self.uniform else scores

    def record(self, name: str, values: Tensor) -> None:
        if self.activations is not None:
            self.activations.setdefault(name, []).append(values.detach().float().cpu())
        if self.states is not None:
            self.states.setdefault(name, []).append(values)


NO_PROBE = Probe()
