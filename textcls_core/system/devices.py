"""Choosing where the networks run, and running them there safely."""

import ctypes
import os
import platform
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from textcls_core.system.errors import OUT_OF_MEMORY, TextClsError, TextClsWarning
from textcls_core.system.messages import Message

NO_CUDA = Message("PyTorch finds no CUDA GPU. Either there is none, or this build of PyTorch is for the CPU alone.")
_LOCKS = {"mps": threading.RLock()}
# Only CUDA has a class for running out of memory. Elsewhere PyTorch raises a RuntimeError with these words.
_CPU_IS_FULL = re.compile("DefaultCPUAllocator|bad_alloc|bad allocation")
_GPU_IS_FULL = re.compile("out of memory|Invalid buffer size")


@cache
def cuda_problem() -> str:
    """Why CUDA cannot be used. Empty if it can. PyTorch also reports a card that is too old for its kernels."""
    if not torch.cuda.is_available():
        return NO_CUDA
    try:
        (torch.ones(2, device="cuda") * 2).sum().item()
    except RuntimeError as error:
        problem = Message(
            "This PyTorch cannot compute on your GPU, so the CPU is used: {cause}", cause=str(error).partition("\n")[0]
        )
        warnings.warn(problem, TextClsWarning, stacklevel=2)
        return problem
    return ""


def available_devices() -> list[str]:
    """The devices of this machine. The first is the one that `auto` takes."""
    found = {"cuda": not cuda_problem(), "cpu": True, "mps": torch.backends.mps.is_available()}
    return [name for name, present in found.items() if present]


def default_device() -> str:
    """The device that the app and its workers use unless told otherwise. `textcls app --device` sets it."""
    return os.environ.get("TEXTCLS_DEVICE") or "auto"


def resolve_device(name: str) -> torch.device:
    """`auto` takes CUDA, or else the CPU. Apple's MPS has no fast GRU, so it is used only by request."""
    devices = available_devices()
    cards = torch.cuda.device_count() if "cuda" in devices else 0
    numbered = [f"cuda:{index}" for index in range(cards)]
    if name not in ["auto", *devices, *numbered]:
        raise TextClsError(
            Message(
                "The device {name!r} is not available here. Choose from: auto, {names}.",
                name=name,
                names=", ".join(devices),
            )
        )
    return torch.device(devices[0] if name == "auto" else name)


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Where it is only emulated, it is slower than single precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities: dict[str, bool] = getattr(torch.cpu, "get_capabilities", dict)()  # an older PyTorch does not say
    return device.type == "cpu" and any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


@contextmanager
def in_bfloat16(device: torch.device) -> Iterator[None]:
    """Compute in mixed precision.

    On a recent GPU, PyTorch would give the attention to cuDNN, which builds a plan for each new shape. Our batches
    have many lengths, so the plans would take longer than the attention.
    """
    not_cudnn = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
    with torch.autocast(device.type, torch.bfloat16), sdpa_kernel(not_cudnn):
        yield


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. Otherwise each step's tensors are fresh pages, at a tenth of its time.

    It holds for the whole process, so only the product's own training processes call it.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(-1, 2**30)  # M_TRIM_THRESHOLD
        mallopt(-4, 0)  # M_MMAP_MAX


@contextmanager
def memory_advice() -> Iterator[None]:
    """Turn a failure to get memory into a message with the remedy."""
    try:
        yield
    except MemoryError as error:
        raise TextClsError(OUT_OF_MEMORY) from error
    except RuntimeError as error:
        if _CPU_IS_FULL.search(str(error)):
            raise TextClsError(OUT_OF_MEMORY) from error
        if isinstance(error, torch.OutOfMemoryError) or _GPU_IS_FULL.search(str(error)):
            raise TextClsError(
                Message(
                    "The GPU ran out of memory. Lower batch_size, max_length or hidden_size, close other "
                    "programs that use the GPU, or choose the device cpu."
                )
            ) from error
        raise


@contextmanager
def running_on(device: torch.device) -> Iterator[None]:
    """Wrap all work on a device's tensors in this. MPS is not thread-safe, so there it admits one thread at a time."""
    with _LOCKS.get(device.type, nullcontext()), memory_advice():
        yield
