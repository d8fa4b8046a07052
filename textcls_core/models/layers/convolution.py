"""A convolution along the tokens."""

from torch import Tensor, nn

from textcls_core.models.fast_ops.convolution import convolve


class Convolution(nn.Conv1d):
    """X*W + b with one output for each token. Zeros stand in beyond a text's ends, so any text is long enough."""

    def __init__(self, inputs: int, outputs: int, width: int) -> None:
        super().__init__(inputs, outputs, width)
        self.before, self.after = (width - 1) // 2, width // 2  # the tokens that it sees on each side

    def forward(self, inputs_BTD: Tensor, mask_BT: Tensor) -> Tensor:  # type: ignore[override]
        outputs_BTD = convolve(inputs_BTD, self.weight, self.bias)
        return outputs_BTD * mask_BT.unsqueeze(2).to(outputs_BTD.dtype)  # padding stays zero
