"""An answer as an exact sum over the tokens, from one forward pass.

Where a network ends in a weighted sum and a linear layer, each token has its own term in each logit. Every network
gives those terms in its `Output`.
"""

from dataclasses import dataclass

import numpy as np

from textcls_core.models.base.network import Output
from textcls_core.models.trained import TrainedModel


@dataclass(frozen=True)
class Contributions:
    """The scores and the bias add up to the log-odds of a label against its rival, ln(p_label / p_rival)."""

    scores_N: np.ndarray
    bias: float
    rival: int | None  # the likeliest other class. None in multi-label, where a label stands against its own absence

    @classmethod
    def of(cls, trained: TrainedModel, output: Output, target: int) -> "Contributions":
        """`output` is that of one text, on the CPU."""
        assert output.contributions_NC is not None and output.bias_BC is not None
        classes = np.arange(len(trained.labels))
        direction_C, rival = (classes == target) / trained.temperature, None
        if not trained.thresholds:
            rival = int(np.where(classes == target, -np.inf, output.logits_BC[0].numpy()).argmax())
            direction_C[rival] = -1 / trained.temperature
        return cls(output.contributions_NC.numpy() @ direction_C, float(output.bias_BC[0].numpy() @ direction_C), rival)
