"""The finished try that the playground opens with, for each toy task and language.

`python -m textcls_core.course.first_tries` trains them all again.
"""

from functools import cache
from pathlib import Path

from textcls_core.course.playground import REVIEWS, TASKS, Frame, Setup
from textcls_core.course.turns import Try
from textcls_core.system.storage import read_json, write_json

KERNEL_SIZE = 3
_FILE = Path(__file__).with_suffix(".json")


@cache
def first_try(task: str, language: str) -> Try:
    frames = [Frame.model_validate(frame) for frame in read_json(_FILE)[task][language]]
    return Try(_setup(task, language), frames, ended=True)


def _setup(task: str, language: str) -> Setup:
    return Setup.model_validate({"task": task, "language": language, "kernel_size": KERNEL_SIZE})


def _played(setup: Setup) -> list[dict[str, object]]:
    """Only the last epoch keeps its example texts."""
    from textcls_core.course.player import play

    frames: list[Frame] = []
    play(setup, frames.append)
    *earlier, last = frames
    return [frame.model_dump() for frame in (*(Frame(epoch=one.epoch, examples=[]) for one in earlier), last)]


if __name__ == "__main__":
    toys = [task for task in TASKS if task != REVIEWS]
    tries = {task: {language: _played(_setup(task, language)) for language in ("en", "zh")} for task in toys}
    write_json(_FILE, tries, indent=None)
