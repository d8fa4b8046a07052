"""Writing a state of training that an earlier release saved in today's form, so that the training can go on.

Such a state has no vocabulary, and its word ids are those of the tokens that its release found in the texts.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from torch import Tensor

from textcls_core import upgrading
from textcls_core.system.derived import read_arrays, read_unchecked
from textcls_core.system.progress import Epoch
from textcls_core.text.vocabulary import Vocabulary
from textcls_core.training.resuming import MATCHED, ResumeFile, history_in

_UNUSABLE = (OSError, KeyError, TypeError, ValueError)  # training then warns that it starts from the first epoch


def is_earlier(path: Path) -> bool:
    found = read_unchecked(path)
    return found is not None and upgrading.is_earlier_state(found[1])


def upgrade_signed(file: ResumeFile, origin: str) -> bool:
    """Upgrade the file if it was signed with this origin, or is from before signatures. Return whether it was."""
    found = read_unchecked(file.path)
    if found and (upgrading.is_unchecked_state(found[1]) or read_arrays(file.path, origin)):
        with suppress(*_UNUSABLE):
            file.write(found[0], history_in(found[1]))
            return True
    return False


def upgrade_by_history(path: Path, history: list[Epoch], vocabulary: Vocabulary) -> None:
    """Upgrade the file if it is of the same training as the checkpoint that has this history and this vocabulary.

    A history holds each epoch's time to the millisecond, so no other training has the same one.
    """
    with suppress(*_UNUSABLE):
        found = read_unchecked(path)
        if found and upgrading.is_earlier_state(found[1]) and history_in(found[1])[: len(history)] == history:
            ResumeFile(path, MATCHED, vocabulary).write(found[0], history_in(found[1]))


def make_from_weights(path: Path, weights: Mapping[str, Tensor], history: list[Epoch], vocabulary: Vocabulary) -> None:
    """Write a state in which training goes on from a checkpoint's weights, with a fresh optimiser."""
    arrays = {f"{part}/{name}": tensor.numpy() for part in ("network", "best") for name, tensor in weights.items()}
    with suppress(OSError):
        ResumeFile(path, MATCHED, vocabulary).write(arrays, history)
