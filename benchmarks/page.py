"""Writing measured tables into docs/performance.md, each between `<!-- benchmark: NAME -->` and `<!-- end -->`."""

import os
import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
MACHINE = "machine"  # the block that says where all the others were measured
_BLOCK = re.compile(r"<!-- benchmark: (\w+) -->\n(.*?)<!-- end -->", re.DOTALL)


def blocks(page: Path = PAGE) -> dict[str, str]:
    return {name: text.strip() for name, text in _BLOCK.findall(page.read_text(encoding="utf-8"))}


def write_block(name: str, text: str, page: Path = PAGE) -> None:
    def renewed(block: re.Match[str]) -> str:
        return f"<!-- benchmark: {name} -->\n\n{text}\n\n<!-- end -->" if block[1] == name else block[0]

    page.write_text(_BLOCK.sub(renewed, page.read_text(encoding="utf-8")), encoding="utf-8")


def table(rows: Sequence[tuple[str, str]]) -> str:
    return "\n".join(["| work | result |", "|---|---|", *(f"| {name} | {figure} |" for name, figure in rows)])


def machine(device: str, threads: int) -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):  # only Linux has this file, and only there is the name above so short
        processor = re.findall(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))[0]
    return (
        f"- Processor: {processor}, with {os.cpu_count()} logical cores\n"
        f"- Software: {platform.system()}, Python {platform.python_version()}, PyTorch {version('torch')}\n"
        f"- Settings: `--device {device} --threads {threads}`"
    )
