"""The finished try that the playground opens with, in each language. `python -m tools.first_tries` makes them."""

from functools import cache
from pathlib import Path

from textcls_core.course.playground import Setup
from textcls_core.course.turns import Try
from textcls_core.explain.timeline import Timeline
from textcls_core.system.storage import read_json

KERNEL_SIZE = 3
FILE = Path(__file__).with_suffix(".json")


@cache
def first_try(language: str) -> Try:
    return Try(first_setup(language), Timeline.model_validate(read_json(FILE)[language]), ended=True)


def first_setup(language: str) -> Setup:
    return Setup.model_validate({"language": language, "kernel_size": KERNEL_SIZE})
