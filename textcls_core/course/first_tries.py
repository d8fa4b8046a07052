"""The finished try that the playground opens with, for each toy task and language.

`python -m tools.first_tries` trains them all again.
"""

from functools import cache
from pathlib import Path

from textcls_core.course.playground import Frame, Setup
from textcls_core.course.turns import Try
from textcls_core.system.storage import read_json

KERNEL_SIZE = 3
FILE = Path(__file__).with_suffix(".json")


@cache
def first_try(task: str, language: str) -> Try:
    frames = [Frame.model_validate(frame) for frame in read_json(FILE)[task][language]]
    return Try(first_setup(task, language), frames, ended=True)


def first_setup(task: str, language: str) -> Setup:
    return Setup.model_validate({"task": task, "language": language, "kernel_size": KERNEL_SIZE})
