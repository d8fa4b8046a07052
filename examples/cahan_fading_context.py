"""CAHAN with an option of your own, `keep`. With keep=1 it is the paper's model. Try it with:

textcls compare cahan-sum fading --data zh-reviews --preset quick --plugin examples/cahan_fading_context.py
"""

from typing import Any

from torch import Tensor

from textcls_core import register_model
from textcls_core.papers import CAHAN


class FadingContext(CAHAN):
    """CAHAN whose context gradually forgets the earlier sentences."""

    def __init__(self, options: Any, sizes: Any, keep: float = 0.5) -> None:
        super().__init__(options, sizes)
        self.keep = keep  # an argument with a default becomes an option: --set keep=0.8

    def context(self, previous: Tensor, sentence: Tensor) -> Tensor:
        # The paper's sum grows with every sentence. Here the last sentence always counts most.
        return self.keep * previous + sentence


register_model("fading", FadingContext)
