"""The accuracies that the lesson on prompting shows. `python -m tools.prompting_results` measures them again."""

from pathlib import Path
from typing import Any

from textcls_core.system.storage import read_json

FILE = Path(__file__).with_suffix(".json")


def stored() -> dict[str, Any]:
    """Return the `corpus`, and a list of trials under each of `wording` and `examples`."""
    return read_json(FILE)
