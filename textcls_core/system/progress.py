"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from textcls_core.system.messages import Message

TRAINING = Message("Training")  # the stage of gradient descent


@dataclass(frozen=True)
class Epoch:
    """One point of the training curves."""

    epoch: int
    train_loss: float
    validation_loss: float
    validation_accuracy: float
    validation_macro_f1: float
    seconds: float
    cpu_seconds: float = 0  # less changed than `seconds` by other work on the machine


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int = 0
    total: int = 0  # 0 when it is not known
    loss: float | None = None  # mean training loss since the last report
    history: tuple[Epoch, ...] = ()

    @property
    def fraction(self) -> float:
        return min(1.0, self.done / self.total) if self.total else 0.0


ProgressCallback = Callable[[Progress], None]


class Stopped(Exception):
    """Raised by a `ProgressCallback` to end the work. Training then keeps its best finished epoch, if it has one."""


def silent(progress: Progress) -> None:
    """The `ProgressCallback` of a caller who does not listen."""


def ignoring_stop(on_progress: ProgressCallback) -> ProgressCallback:
    """For the last steps of training, which a stop must not cut off: it would lose what has been learned."""

    def reported(progress: Progress) -> None:
        with suppress(Stopped):
            on_progress(progress)

    return reported


def repeating(on_progress: ProgressCallback, progress: Progress) -> ProgressCallback:
    """Report this now, and give a callback that says it again. A long step can then be stopped from within."""
    on_progress(progress)
    return lambda inner: on_progress(progress)


def duration(seconds: float) -> str:
    if seconds < 90:
        return Message("{seconds:.0f} s", seconds=seconds)
    if seconds < 90 * 60:
        return Message("{minutes:.0f} min", minutes=seconds / 60)
    return Message("{hours:.1f} h", hours=seconds / 3600)
