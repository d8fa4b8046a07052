"""CGGA with another gate. Try it with:

textcls compare cgga swiglu --data zh-reviews --preset quick --plugin examples/cgga_swiglu.py
"""

import torch
from torch import Tensor

from textcls_core import register_model
from textcls_core.papers import CGGA


class SwiGLU(CGGA):
    """CGGA with a SwiGLU gate in place of the GTRU."""

    def gate(self, signal: Tensor, gate: Tensor) -> Tensor:
        # The paper's gate, tanh, stays between −1 and 1. SiLU has no upper limit, so it can also amplify the signal.
        return signal * torch.nn.functional.silu(gate)


register_model("swiglu", SwiGLU)
