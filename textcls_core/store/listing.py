"""Checkpoints by name: CORPUS/MODEL for those that ship, CORPUS/MODEL-runN for a user's runs."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from textcls_core import paths
from textcls_core.errors import TextClsError
from textcls_core.store.header import MODEL, Checkpoint

RUN_MODEL = "model"  # the checkpoint's folder inside its run's


def shipped() -> list[Checkpoint]:
    found = []
    for path in sorted(paths.SHIPPED.glob(f"[!.]*/[!.]*/{MODEL}")):
        with suppress(TextClsError):
            found.append(Checkpoint.at(path.parent, path.parent.relative_to(paths.SHIPPED).as_posix()))
    return found


def of_run(number: int) -> Checkpoint:
    found = Checkpoint.at(paths.runs() / str(number) / RUN_MODEL, f"Run {number}")
    return replace(found, name=f"{found.card.corpus or 'imported'}/{found.header.model}-run{number}")


def run_number(name: str) -> int | None:
    match = re.search(r"/[\w-]+-run(\d{1,9})$", name)
    return int(match[1]) if match else None


def run_numbers() -> list[int]:
    return sorted(int(path.name) for path in paths.runs().glob("*") if path.name.isdecimal())


def checkpoints() -> list[Checkpoint]:
    """The shipped ones, then the finished runs. One that cannot be read is left out; `find` says why."""
    found = shipped()
    for number in run_numbers():
        with suppress(TextClsError):
            found.append(of_run(number))
    return found


def find(name: str | os.PathLike[str]) -> Checkpoint:
    """The checkpoint in this folder, or else the one with this name."""
    folder = Path(name).expanduser()
    if os.path.isfile(folder / MODEL):  # noqa: PTH113  Path.is_file fails on a name that is too long
        return Checkpoint.at(folder)
    if isinstance(name, str):
        if re.fullmatch(r"\w[\w-]{0,99}/[\w-]{1,99}", name) and (paths.SHIPPED / name).is_dir():
            return Checkpoint.at(paths.SHIPPED / name, name)
        if (number := run_number(name)) in run_numbers() and (found := of_run(number or 0)).name == name:
            return found
    if os.path.lexists(folder):
        return Checkpoint.at(folder)
    raise TextClsError(f"There is no checkpoint or folder {str(name)!r}. `textcls checkpoints` lists the names.")
