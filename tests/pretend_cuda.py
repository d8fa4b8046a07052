"""A pretend CUDA device, so that a CPU catches a tensor in the wrong place.

The values stay on the CPU. A storage is only marked as being on the GPU, and PyTorch's rules about that are enforced.
It cannot show what real kernels compute, what autocast does, or how fast anything is.
"""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

CUDA, CPU = torch.device("cuda", 0), torch.device("cpu")
_MAY_MIX = {"copy_", "__set__", "_has_compatible_shallow_copy_type", "_parse_to"}
_INDEXING = {"__getitem__", "__setitem__"}  # an index may be on the CPU
_LENGTHS = {"_pack_padded_sequence", "_pad_packed_sequence", "gru", "lstm"}  # their whole numbers must be on the CPU


def _is_cuda(value):
    return (isinstance(value, torch.device) and value.type == "cuda") or (
        isinstance(value, str) and value.startswith("cuda")
    )


def _storage(tensor):
    tensor = torch.func.debug_unwrap(tensor)  # inside vmap, only the whole batch has a storage
    values = tensor._values() if tensor.is_sparse else tensor.values() if tensor.is_sparse_csr else tensor
    return values.untyped_storage()


def _on_gpu(tensor):
    return not tensor.is_mkldnn and getattr(_storage(tensor), "is_pretend", False)  # oneDNN's have no storage


def _marked(value):
    if isinstance(value, Tensor):
        _storage(value).is_pretend = True
    return value


class PretendCuda(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, kwargs or {}
        leaves = tree_leaves((args, kwargs))
        tensors = [leaf for leaf in leaves if isinstance(leaf, Tensor)]
        there = [tensor for tensor in tensors if _on_gpu(tensor)]
        if name in _MAY_MIX or name == "device" or not (there or name == "cuda" or any(map(_is_cuda, leaves))):
            return function(*args, **kwargs)
        if name == "__get__" and function.__self__.__name__ in ("device", "is_cuda", "is_cpu"):
            return {"device": CUDA, "is_cuda": True, "is_cpu": False}[function.__self__.__name__]
        if name in ("numpy", "__array__"):
            raise TypeError("can't convert cuda:0 device type tensor to numpy")
        if name == "to_mkldnn":
            raise RuntimeError("dense_to_mkldnn expects CPU tensor input")

        to_gpu = name == "cuda" or any(map(_is_cuda, leaves))
        to_cpu = name == "cpu" or any(isinstance(leaf, str | torch.device) and str(leaf) == "cpu" for leaf in leaves)
        args, kwargs = tree_map(lambda leaf: CPU if _is_cuda(leaf) else leaf, (args, kwargs))
        if to_gpu or to_cpu:
            result = args[0] if name == "cuda" else function(*args, **kwargs)
            if not isinstance(result, Tensor):
                return result
            if tensors and _on_gpu(result) != to_gpu:  # it is a move, and not a new tensor
                result = result.clone()
            return _marked(result) if to_gpu else result

        here = [tensor for tensor in tensors if tensor.dim() and not _on_gpu(tensor)]
        if name in _LENGTHS:
            if any(not tensor.is_floating_point() for tensor in there):
                raise RuntimeError("'lengths' argument should be a 1D CPU int64 tensor")
            here = [tensor for tensor in here if tensor.is_floating_point()]
        if name in _INDEXING and _on_gpu(args[0]):
            here = []
        if here:
            raise RuntimeError(f"Expected all tensors to be on the same device, in {name}")
        result = function(*args, **kwargs)
        for leaf in tree_leaves(tuple(result) if isinstance(result, tuple) else result):
            if not (name in _LENGTHS and isinstance(leaf, Tensor) and not leaf.is_floating_point()):
                _marked(leaf)
        return result
