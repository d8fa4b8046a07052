"""A convolution along the tokens that needs no copy of its input."""

from torch import Tensor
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
