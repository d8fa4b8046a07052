"""Relevance propagation: rules that make any network linear in its input, without changing what it computes.

Every gate, attention weight and normalising divisor is held constant, and any other activation f(x) counts as x times
a constant slope. Gradient times state is then the exact part of the answer that a state holds, and what no word holds
comes from the layers' biases (Arras et al., 2017; Ali et al., 2022).

The rules are applied to each PyTorch function as it is called. They change no layer and hold for one thread only, so
many visitors can explain with one network at the same time.
"""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from textcls_core.models.base.probe import CannotFollow
from textcls_core.models.relevance import recurrent

Function = Callable[..., Any]


class Role(IntEnum):
    """What a tensor that depends on the words is used for. In a product, the factor with the higher role is held."""

    SIGNAL = 0
    SQUASHED = 1  # by tanh. It is a gate beside a signal, as in GTRU, and a signal beside a gate, as in an LSTM
    GATE = 2


# These are linear, or choose among their inputs. So is logsumexp, once its softmax is held.
_LINEAR = frozenset(
    """
    add radd iadd sub rsub isub subtract neg negative sum mean cumsum relu leaky_relu prelu abs clamp clamp_min
    clamp_max clip hardtanh relu6 threshold max min amax amin maximum minimum median topk kthvalue sort where
    masked_fill masked_select logsumexp logaddexp log_softmax dropout dropout1d dropout2d alpha_dropout batch_norm
    max_pool1d max_pool2d avg_pool1d avg_pool2d adaptive_max_pool1d adaptive_max_pool2d adaptive_avg_pool1d
    adaptive_avg_pool2d max_pool1d_with_indices adaptive_max_pool1d_with_indices
    get getitem setitem view view_as reshape reshape_as flatten unflatten squeeze unsqueeze transpose t permute movedim
    swapaxes expand expand_as broadcast_to repeat repeat_interleave tile contiguous clone copy to type type_as float
    double half bfloat16 cpu cuda cat concat concatenate stack hstack vstack split split_with_sizes tensor_split chunk
    unbind narrow select index_select index_add index_copy index_fill index_put gather take_along_dim scatter
    scatter_add flip roll pad unfold tril triu diagonal nan_to_num pack_padded_sequence pad_packed_sequence pad_sequence
    """.split()  # noqa: SIM905
)
_ACTIVATIONS = {
    **dict.fromkeys(["gelu", "silu", "mish", "elu", "selu", "celu", "softplus", "hardswish"], Role.SIGNAL),
    **dict.fromkeys(["square", "sqrt", "log1p", "logsigmoid", "log_sigmoid"], Role.SIGNAL),
    **dict.fromkeys(["tanh", "softsign", "erf"], Role.SQUASHED),
    **dict.fromkeys(["sigmoid", "hardsigmoid", "exp"], Role.GATE),
}
_WEIGHTS = frozenset(["softmax", "softmin", "rsqrt", "reciprocal", "rdiv", "rtruediv"])  # they only ever scale a signal
_SCALINGS = frozenset(["mul", "rmul", "imul", "multiply"])
_DIVISIONS = frozenset(["div", "idiv", "truediv", "itruediv", "divide", "true_divide"])
_LAYERS = frozenset(
    "linear bilinear conv1d conv2d conv_transpose1d matmul rmatmul mm bmm mv dot einsum embedding_bag".split()  # noqa: SIM905
)
_SUMS_WITH_A_PRODUCT = frozenset(["addmm", "baddbmm", "addcmul"])
_ATTENTIONS = frozenset(["scaled_dot_product_attention", "multi_head_attention_forward"])
_IN_PLACE = re.compile(r"[a-z0-9]+_|__i(mul|div|truediv)__")  # the names of functions that change their first argument
_SMALL = 1e-3  # nearer to zero than this, an activation's slope is taken at this distance


class _Rerouted(torch.autograd.Function):
    """It gives `values`, and hands their gradient to `source` after multiplying it by `slope()`."""

    @staticmethod
    def forward(ctx: Any, source: Tensor, values: Tensor, slope: Callable[[], Tensor | float]) -> Tensor:
        ctx.slope = slope
        ctx.set_materialize_grads(False)
        return values.detach()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor | None) -> tuple[Tensor | None, None, None]:
        return None if gradient is None else gradient * ctx.slope(), None, None


def _tensors(values: Any) -> Iterator[Tensor]:
    for value in values:
        if isinstance(value, Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from _tensors(value)


def _mapped(change: Callable[[Tensor], Tensor], value: Any) -> Any:
    if isinstance(value, Tensor):
        return change(value)
    if type(value) in (list, tuple):
        return type(value)(_mapped(change, part) for part in value)
    if isinstance(value, dict):
        return {name: _mapped(change, part) for name, part in value.items()}
    return value


def _sorted_out(value: Any, followed: list[Tensor]) -> Any:
    """The value with its parameters made constants. Its tensors that depend on the words are added to `followed`."""
    if isinstance(value, Tensor):
        if value.requires_grad:
            if isinstance(value, nn.Parameter):
                return value.detach()
            followed.append(value)
    elif type(value) in (list, tuple):
        return type(value)([_sorted_out(part, followed) for part in value])
    return value


def _block(tensor: Tensor, operation: str) -> None:
    """An operation without a rule does harm only if evidence reaches it. In an attention's scores, none does."""

    def refuse(gradient: Tensor | None) -> None:
        if gradient is not None:
            raise CannotFollow(operation)

    tensor.register_hook(refuse)


def _role(tensor: Tensor) -> Role:
    if not hasattr(tensor, "role"):  # code that the rules do not see has made it, such as a custom autograd function
        if tensor.grad_fn is not None:
            _block(tensor, tensor.grad_fn.name().removesuffix("Backward"))
        tensor.role = Role.SIGNAL  # type: ignore[attr-defined]
    return tensor.role  # type: ignore[attr-defined]


def _activation(function: Function, x: Tensor, *arguments: Any, **keywords: Any) -> Tensor:
    """The slope is (f(x) − f(0)) / x. Where f(0) is not zero, as for the sigmoid, it counts as a bias."""
    held = x.detach().clone()  # the network may change x in place later

    def apply(values: Tensor) -> Tensor:
        return function(values.clone(), *arguments, **keywords)  # it may work in place

    def slope() -> Tensor:
        away_from_zero = torch.where(held.abs() < _SMALL, _SMALL, held)
        return (apply(away_from_zero) - apply(held.new_zeros(1))) / away_from_zero

    return _Rerouted.apply(x, apply(held), slope)


def _product(function: Function, factors: list[Tensor], *arguments: Any, **keywords: Any) -> Tensor:
    """Gates are held. Factors of the same role share the evidence equally, or it would count once for each."""
    role = min(map(_role, factors))
    share = 1 / sum(_role(factor) == role for factor in factors)

    def changed(tensor: Tensor) -> Tensor:
        if not any(tensor is factor for factor in factors):
            return tensor
        if _role(tensor) > role:
            return tensor.detach()
        return _Rerouted.apply(tensor, tensor.detach().clone(), lambda: share) if share < 1 else tensor

    return function(*_mapped(changed, arguments), **_mapped(changed, keywords))


def _layer_norm(
    x: Tensor, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5, *unused: Any
) -> Tensor:
    centred = x - x.mean(list(range(-len(normalized_shape), 0)), keepdim=True)
    scaled = _rms_norm(centred, normalized_shape, weight, eps)
    return scaled if bias is None else scaled + bias


def _rms_norm(x: Tensor, normalized_shape: Any, weight: Any = None, eps: float | None = None) -> Tensor:
    mean_square = x.detach().square().mean(list(range(-len(normalized_shape), 0)), keepdim=True)
    scaled = x * (mean_square + (torch.finfo(x.dtype).eps if eps is None else eps)).rsqrt()
    return scaled if weight is None else scaled * weight


def _normalize(x: Tensor, p: float = 2.0, dim: int = 1, eps: float = 1e-12, out: None = None) -> Tensor:
    return x / x.detach().norm(p, dim, keepdim=True).clamp(min=eps)


def _glu(x: Tensor, dim: int = -1) -> Tensor:
    signal, gate = x.chunk(2, dim)
    return signal * gate.detach().sigmoid()


def _lerp(start: Tensor, end: Tensor, weight: Tensor | float) -> Tensor:
    return torch.lerp(start, end, _mapped(Tensor.detach, weight))  # the weight is a gate


_REPLACEMENTS: dict[str, Function] = {
    "layer_norm": _layer_norm,
    "rms_norm": _rms_norm,
    "normalize": _normalize,
    "glu": _glu,
    "lerp": _lerp,
    **{kind: partial(recurrent.layers, kind) for kind in recurrent.KINDS},
    **{f"{kind}_cell": partial(recurrent.cell, kind) for kind in recurrent.KINDS},
}


def _by_the_rules(
    name: str, function: Function, followed: list[Tensor], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Any, Role]:
    """The function's result, and its role. `followed` are the arguments that depend on the words."""
    role = min(map(_role, followed))
    if name in _LINEAR:
        return function(*arguments, **keywords), role
    if name in _SCALINGS or name in _LAYERS or name in _SUMS_WITH_A_PRODUCT:
        factors = [one for one in followed if name not in _SUMS_WITH_A_PRODUCT or one is not arguments[0]]
        multiply = partial(_product, function, factors) if len(factors) > 1 else function
        return multiply(*arguments, **keywords), role if name in _SCALINGS else Role.SIGNAL
    if name in _DIVISIONS and arguments[0] is followed[0]:
        divisors = _mapped(Tensor.detach, arguments[1:])
        return function(arguments[0], *divisors, **_mapped(Tensor.detach, keywords)), _role(arguments[0])
    if name in _ATTENTIONS and len(arguments) >= 3:
        value = arguments[2]
        query, key, _, *rest = _mapped(Tensor.detach, arguments)
        return function(query, key, value, *rest, **_mapped(Tensor.detach, keywords)), Role.SIGNAL
    if name in _REPLACEMENTS and arguments:
        return _REPLACEMENTS[name](*arguments, **keywords), Role.SIGNAL
    exponent = arguments[1] if name == "pow" and len(arguments) > 1 and isinstance(arguments[1], int | float) else 0
    if (name in _ACTIVATIONS or exponent > 0) and arguments:
        return _activation(function, *arguments, **keywords), _ACTIVATIONS.get(name, Role.SIGNAL)

    result = function(*arguments, **keywords)
    for tensor in _tensors([result]):
        if tensor.requires_grad:
            _block(tensor, name)
    is_weight = name in _WEIGHTS or name in _DIVISIONS or exponent < 0
    return result, Role.GATE if is_weight else Role.SIGNAL


class RelevanceRules(TorchFunctionMode):
    """Run a forward pass inside this. Only what depends on an input that requires gradients is then followed.

    If evidence reaches an operation that has no rule, the backward pass raises `CannotFollow`.
    """

    def __torch_function__(self, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(function, "__name__", "")
        if name == "__get__" and not isinstance(attribute := function(*args), Tensor):
            return attribute  # such as a shape
        followed: list[Tensor] = []
        arguments = _sorted_out(args, followed)
        keywords = {keyword: _sorted_out(value, followed) for keyword, value in kwargs.items()} if kwargs else {}
        if not followed or not torch.is_grad_enabled():
            return function(*arguments, **keywords)

        result, role = _by_the_rules(name.strip("_"), function, followed, arguments, keywords)
        if (keywords.get("inplace") or _IN_PLACE.fullmatch(name)) and result is not arguments[0]:
            result = arguments[0].copy_(result)
        for tensor in _tensors([arguments[0] if name == "__setitem__" else result]):
            if tensor.requires_grad:
                tensor.role = role  # type: ignore[attr-defined]
        return result
