"""A large linear layer that is as quick on AMD processors as on Intel's."""

import torch
from torch import Tensor, nn

# PyTorch multiplies with MKL, which uses a processor's widest instructions only if Intel made it. oneDNN always does.
_HAS_BOTH = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()


class Linear(nn.Linear):
    """`nn.Linear`, computed by oneDNN when it only answers on a CPU."""

    def forward(self, values: Tensor) -> Tensor:
        is_learning = torch.is_grad_enabled() or torch.is_autocast_enabled("cpu")
        if is_learning or not (_HAS_BOTH and torch.backends.mkldnn.enabled and values.device.type == "cpu"):
            return super().forward(values)
        return super().forward(values.to_mkldnn()).to_dense()


def replace_linear_layers(model: nn.Module) -> None:
    for name, old in list(model.named_modules()):
        if type(old) is nn.Linear:
            new = Linear(old.in_features, old.out_features, device="meta")
            new.weight = old.weight
            new.bias = old.bias
            model.set_submodule(name, new)
