"""Starting and ending a process of ours quickly."""

import atexit
import gc
from functools import cache

_NEW_OBJECTS = 20_000  # between two collections; Python's own number is 700 or 2,000


@cache
def collect_garbage_seldom() -> None:
    """Importing PyTorch makes a million lasting objects. By default, Python searches them for garbage again and again.

    It holds for the whole process, so only the command line, the app and its workers call it.
    """
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)  # the system frees the memory anyway
