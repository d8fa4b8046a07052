"""The benchmarks that the command lists, and those that the manual names, exist."""

import re
from importlib.util import find_spec
from pathlib import Path

from benchmarks.__main__ import MODULES

DOCS = Path(__file__).parents[1] / "docs"


def test_each_listed_benchmark_is_a_function_of_its_module():
    for name, module in MODULES.items():
        source = Path(find_spec(f"benchmarks.{module}").origin).read_text(encoding="utf-8")
        assert f"\ndef {name}(device" in source, name


def test_the_manual_names_only_benchmarks_that_exist():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    named = " ".join(re.findall(r"python -m benchmarks ([a-z_ ]+)`", manual)).split()
    performance = (DOCS / "performance.md").read_text(encoding="utf-8")
    named += re.findall(r"\(`(\w+)`\)", performance)
    named += re.findall(r"\| `(\w+)` \|$", performance.partition("## Time")[2], re.MULTILINE)
    assert len(named) > 10
    assert set(named) - set(MODULES) == set()
