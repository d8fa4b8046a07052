"""Where gradient descent stands, kept in one file so that interrupted training can go on."""

import json
import time
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from torch import Tensor

from textcls_core.models.base.network import Network
from textcls_core.models.trained import device_of
from textcls_core.system.derived import Arrays, read_arrays, write_arrays
from textcls_core.system.errors import TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.progress import Epoch
from textcls_core.text.vocabulary import Vocabulary

_PAIRS = "pairs"
# The origin of a file that was matched to its training by the checkpoint that was saved with it.
MATCHED = "matched"


@dataclass(frozen=True)
class ResumeFile:
    path: Path
    origin: str  # a digest of the model, its options, its seed and its texts; another's file is not used
    vocabulary: Vocabulary  # kept with the weights, since a later release may find other tokens in the same texts

    def write(self, arrays: Arrays, history: Sequence[Epoch]) -> None:
        epochs = json.dumps([asdict(one) for one in history])
        words = json.dumps(self.vocabulary.words)
        write_arrays(self.path, self.origin, arrays | {_PAIRS: self.vocabulary.pairs}, history=epochs, words=words)


def _read(path: Path, origin: str) -> tuple[Arrays, dict[str, str]] | None:
    return read_arrays(path, origin) or read_arrays(path, MATCHED)


def history_in(metadata: Mapping[str, str]) -> list[Epoch]:
    return [Epoch(**fields) for fields in json.loads(metadata["history"])]


def saved_vocabulary(path: Path, origin: str) -> Vocabulary | None:
    """The vocabulary in the file, if there is a sound one of this training."""
    if not (found := _read(path, origin)):
        return None
    arrays, metadata = found
    return Vocabulary(json.loads(metadata["words"]), arrays[_PAIRS])


@dataclass
class TrainingState:
    network: Network
    optimizer: torch.optim.Optimizer
    history: list[Epoch] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)  # the network after its best epoch
    # Of the epoch under way:
    losses: list[Tensor] = field(default_factory=list)  # one for each step taken
    random: dict[str, Tensor] = field(default_factory=dict)  # PyTorch's generators when it was interrupted, by device
    seconds: float = 0  # spent on it before that
    cpu_seconds: float = 0

    def start_clocks(self) -> None:
        self._zero = (time.monotonic() - self.seconds, time.process_time() - self.cpu_seconds)

    def clocks(self) -> tuple[float, float]:
        """The seconds of the epoch under way, and the processor's."""
        return round(time.monotonic() - self._zero[0], 3), round(time.process_time() - self._zero[1], 3)

    def seed_torch(self, seed: int) -> None:
        """At the start of an epoch. One that was interrupted goes on with the random numbers where it left them."""
        torch.manual_seed(seed)
        device = device_of(self.network)
        if "cpu" in self.random:
            torch.set_rng_state(self.random["cpu"])
        if "cuda" in self.random and device.type == "cuda":
            torch.cuda.set_rng_state(self.random["cuda"], device)

    def end_epoch(self, epoch: Epoch) -> None:
        self.history.append(epoch)
        self.losses = []
        self.random = {}
        self.seconds = 0
        self.cpu_seconds = 0

    def _under_way(self) -> dict[str, Tensor]:
        device = device_of(self.network)
        tensors = {
            "losses": torch.stack(self.losses),
            "clocks": torch.tensor(self.clocks()),
            "cpu": torch.get_rng_state(),
        }
        return tensors | ({"cuda": torch.cuda.get_rng_state(device)} if device.type == "cuda" else {})

    def write(self, file: ResumeFile) -> None:
        """A failure is only a warning: training can still end well."""
        parts = {"network": self.network.state_dict(), "best": self.best, **self.optimizer.state_dict()["state"]}
        if self.losses:
            parts["under way"] = self._under_way()
        arrays = {
            f"{part}/{name}": tensor.cpu().contiguous().numpy()
            for part, tensors in parts.items()
            for name, tensor in tensors.items()
        }
        try:
            file.write(arrays, self.history)
        except OSError as error:
            message = Message(
                "Could not write {path}: {cause}. Training goes on, but could not be resumed from here.",
                path=file.path,
                cause=error.strerror,
            )
            warnings.warn(message, TextClsWarning, stacklevel=2)

    def restore(self, file: ResumeFile) -> None:
        """Go on from the file, if there is a sound one of this training."""
        if not file.path.is_file():
            return
        found = _read(file.path, file.origin)
        if not found or not self._load(*found):
            message = Message(
                "The saved state of this training is damaged or out of date, so it starts from the first epoch."
            )
            warnings.warn(message, TextClsWarning, stacklevel=2)

    def _load(self, arrays: Arrays, metadata: Mapping[str, str]) -> bool:
        """Whether they fit this network. If not, nothing is changed."""
        parts: dict[str, dict[str, Tensor]] = {}
        try:
            for key in arrays.keys() - {_PAIRS}:
                part, name = key.split("/", 1)
                parts.setdefault(part, {})[name] = torch.tensor(arrays[key])
            weights = parts.pop("network")
            best = parts.pop("best", {})
            under_way = parts.pop("under way", {})
            moments = {int(index): state for index, state in parts.items()}
            history = history_in(metadata)
        except (KeyError, ValueError, TypeError):
            return False
        if not _shapes(weights) == _shapes(best if history else weights) == _shapes(self.network.state_dict()):
            return False
        self.network.load_state_dict(weights)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        self.history = history
        self.best = best
        if under_way:
            self.losses = list(under_way.pop("losses").to(device_of(self.network)))
            self.seconds, self.cpu_seconds = under_way.pop("clocks").tolist()
            self.random = under_way
        return True


def _shapes(tensors: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}
