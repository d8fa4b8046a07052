"""Training the tries that the playground opens with. Run it as `python -m tools.first_tries`."""

from textcls_core.course.first_tries import FILE, first_setup
from textcls_core.course.player import play
from textcls_core.course.playground import REVIEWS, TASKS, Frame, Setup
from textcls_core.system.storage import write_json


def _played(setup: Setup) -> list[dict[str, object]]:
    """Only the last epoch keeps its example texts."""
    frames: list[Frame] = []
    play(setup, frames.append)
    *earlier, last = frames
    return [frame.model_dump() for frame in (*(Frame(epoch=one.epoch, examples=[]) for one in earlier), last)]


if __name__ == "__main__":
    toys = [task for task in TASKS if task != REVIEWS]
    tries = {task: {language: _played(first_setup(task, language)) for language in ("en", "zh")} for task in toys}
    write_json(FILE, tries, indent=None)
