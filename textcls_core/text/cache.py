"""Arrays kept on disk so that a corpus is segmented, and its word vectors are learned, only once."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np

from textcls_core.system import paths
from textcls_core.system.derived import TRAINING_VERSION, Arrays, read_arrays, write_arrays
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.system.storage import clear_leftovers
from textcls_core.text.chinese import Dictionary, Segmenter
from textcls_core.text.tokens import Tokens, Unit, tokenise

MAX_BYTES = 2**30


def cached_arrays(settings: object, content: Iterable[bytes], compute: Callable[[], Arrays]) -> Arrays:
    """`compute()`, remembered under its settings and input. A cache that is damaged or unusable costs only time."""
    digest = hashlib.sha256(repr((TRAINING_VERSION, settings)).encode())
    for part in content:
        digest.update(len(part).to_bytes(8) + part)
    key = digest.hexdigest()[:32]
    path = paths.cache() / f"{key}.safetensors"
    if found := read_arrays(path, key):
        with suppress(OSError):
            path.touch()
        return found[0]
    arrays = compute()
    with suppress(OSError):
        write_arrays(path, key, arrays)
        _drop_least_recent(path.parent)
    return arrays


def _drop_least_recent(folder: Path) -> None:
    kept = 0
    files = [*folder.glob("*.safetensors"), *folder.glob("*.sqlite")]  # the latter hold backbones' vectors
    for path in sorted(files, key=lambda path: -path.stat().st_mtime):
        kept += path.stat().st_size
        if kept > MAX_BYTES:
            path.unlink()


def forget_texts() -> None:
    """Delete all that was made from texts, since they can be rebuilt from it. No entry says which corpus it is of."""
    clear_leftovers(paths.cache())
    for path in [*paths.cache().glob("*.safetensors"), *paths.cache().glob("*.sqlite*")]:
        if not path.name.startswith("resume-"):  # an unfinished model, which stays as the finished ones do
            path.unlink(missing_ok=True)


def cached_tokens(
    texts: Sequence[str],
    unit: Unit,
    max_length: int,
    on_progress: ProgressCallback = silent,
    dictionary: Dictionary = (),
    segmenter: Segmenter = "rjieba",
    whole_numbers: bool = True,
    all_scripts: bool = True,
) -> Tokens:
    def compute() -> Arrays:
        tokens = tokenise(texts, unit, max_length, on_progress, dictionary, segmenter, whole_numbers, all_scripts)
        arrays = {field.name: getattr(tokens, field.name) for field in fields(tokens)}
        return arrays | {"forms": np.frombuffer(json.dumps(tokens.forms).encode(), dtype=np.uint8)}

    settings = ("tokens", unit, max_length, dictionary, segmenter, whole_numbers, all_scripts)
    arrays = cached_arrays(settings, (text.encode(errors="replace") for text in texts), compute)
    return Tokens(json.loads(arrays.pop("forms").tobytes()), **arrays)
