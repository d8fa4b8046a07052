"""Files that can be made again from something else. Each is tied to what it was made from, and checked when read."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from textcls_core.system.storage import staged

Arrays = dict[str, np.ndarray]

# Raise it when a change to tokens, word vectors, backbones' vectors, training or scoring would change a result. All
# that was cached is then made again, but a stopped run still goes on. A change to one network raises its family's
# version instead. tests/test_versions.py fails if a result changes without either.
TRAINING_VERSION = 2


def _checksum(origin: str, arrays: Arrays, metadata: Mapping[str, str]) -> str:
    digest = hashlib.sha256(json.dumps([origin, metadata], sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def write_arrays(path: Path, origin: str, arrays: Arrays, **metadata: str) -> None:
    """`origin` is a digest of all that the arrays were made from."""
    with staged(path) as draft:
        draft.write_bytes(save(arrays, {**metadata, "checksum": _checksum(origin, arrays, metadata)}))


def read_unchecked(path: Path) -> tuple[Arrays, dict[str, str]] | None:
    """The arrays and their metadata, with any checksum among it. None if the file cannot be read."""
    try:
        with safe_open(path, "np") as file:
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118  it is not a dictionary
            return arrays, file.metadata() or {}
    except (OSError, SafetensorError, TypeError, ValueError):
        return None


def read_arrays(path: Path, origin: str) -> tuple[Arrays, dict[str, str]] | None:
    """The arrays and their metadata. None if the file is missing, damaged, or of another origin."""
    if not (found := read_unchecked(path)):
        return None
    arrays, metadata = found
    stored = metadata.pop("checksum", None)
    return found if stored == _checksum(origin, arrays, metadata) else None
