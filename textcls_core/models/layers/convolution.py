"""A convolution along the tokens."""

from torch import Tensor, nn
from torch.nn import functional


def convolve(inputs_BTD: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """`conv1d(padding="same")`, with the channels last.

    Seen as an image one row high, [B, T, D] is already in the order in memory that convolutions like best.
    """
    width = weight.shape[2]
    image = inputs_BTD.unsqueeze(1).permute(0, 3, 1, 2)
    outputs = functional.conv2d(image, weight.unsqueeze(2), bias, padding=(0, width // 2))
    outputs_BTD = outputs.permute(0, 2, 3, 1).squeeze(1)
    return outputs_BTD[:, 1 - width % 2 :]  # an even width gives one output too many


class Convolution(nn.Conv1d):
    """X*W + b with one output for each token. Zeros stand in beyond a text's ends, so any text is long enough."""

    def __init__(self, inputs: int, outputs: int, width: int) -> None:
        super().__init__(inputs, outputs, width)
        # It sees so many tokens on each side.
        self.before = (width - 1) // 2
        self.after = width // 2

    def forward(self, inputs_BTD: Tensor, mask_BT: Tensor) -> Tensor:  # type: ignore[override]
        outputs_BTD = convolve(inputs_BTD, self.weight, self.bias)
        return outputs_BTD * mask_BT.unsqueeze(2).to(outputs_BTD.dtype)  # padding stays zero
