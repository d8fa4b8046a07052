"""WCA-DCNN with a parameter of your own. Inside shows the weights that it has learned. Try it with:

textcls compare wca-dcnn learned-weights --data zh-reviews --preset quick --plugin examples/wca_dcnn_learned_weights.py
"""

from typing import Any

import torch
from torch import Tensor, nn

from textcls_core import register_model
from textcls_core.papers import WCADCNN


class LearnedWeights(WCADCNN):
    """WCA-DCNN that learns the weights of its two channels."""

    def __init__(self, options: Any, sizes: Any) -> None:
        super().__init__(options, sizes)
        # The softmax of these scores is the paper's 1 / (1 + Z) and Z / (1 + Z), so training starts from those.
        self.scores = nn.Parameter(torch.tensor([1.0, options.z]).log())

    def channel_weights(self) -> tuple[Tensor, Tensor]:
        beta_1, beta_2 = self.scores.softmax(dim=0)
        return beta_1, beta_2


register_model("learned-weights", LearnedWeights)
