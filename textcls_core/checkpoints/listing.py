"""Checkpoints by name: CORPUS/MODEL for those that ship, CORPUS/MODEL-runN for a user's runs."""

import os
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from textcls_core.checkpoints import hub, stamps
from textcls_core.checkpoints.archive import in_zip
from textcls_core.checkpoints.header import MODEL, Checkpoint
from textcls_core.checkpoints.run_folder import RunFolder, run_numbers
from textcls_core.models.backbones.backbone import CONFIG
from textcls_core.models.backbones.hub_classifier import HubClassifier
from textcls_core.models.backbones.hub_model import ADAPTER, is_address
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_REMEMBERED = 4096  # checkpoints of each kind


def shipped() -> list[Checkpoint]:
    found = []
    for path in sorted(paths.SHIPPED.glob(f"[!.]*/[!.]*/{MODEL}")):
        with suppress(TextClsError):
            found.append(_shipped_at(path.parent, stamps.of_checkpoint(path.parent)))
    return found


@lru_cache(_REMEMBERED)
def _shipped_at(folder: Path, stamp: stamps.Stamp) -> Checkpoint:
    """Every page lists them, so each is read again only when its `stamp` changes."""
    return Checkpoint.at(folder, folder.relative_to(paths.SHIPPED).as_posix())


def of_run(run: RunFolder) -> Checkpoint:
    found = Checkpoint.at(run.model_folder, Message("Run {number}", number=run.number))
    name = f"{found.card.corpus or 'imported'}/{found.header.model}-run{run.number}"
    return replace(found, name=name, title=run.manifest.title)


def of_runs(*owners: str) -> list[Checkpoint]:
    """The oldest comes first. An unreadable one is left out, and `find` says why."""
    found = []
    for run in map(RunFolder, run_numbers()):
        with suppress(TextClsError):
            if run.has_model:
                owner, checkpoint = _with_owner(run, run.folder, stamps.of_run(run))
                if owner in owners:
                    found.append(checkpoint)
    return found


@lru_cache(_REMEMBERED)
def _with_owner(run: RunFolder, folder: Path, stamp: stamps.Stamp) -> tuple[str, Checkpoint]:
    return run.manifest.owner, of_run(run)


def checkpoints(owner: str = "") -> list[Checkpoint]:
    """The shipped ones, then the teacher's and this owner's runs."""
    return shipped() + of_runs("", owner)


def find(name: str | os.PathLike[str]) -> Checkpoint:
    """The checkpoint in this folder or zip, or else the one with this name. hf:OWNER/NAME is one on the hub."""
    if isinstance(name, str) and (name.startswith(HubClassifier.PREFIX) or is_address(name)):
        return hub.find_on_hub(name)
    folder = Path(name).expanduser()
    if os.path.isfile(folder / MODEL):  # noqa: PTH113  Path.is_file fails on a name that is too long
        return Checkpoint.at(folder)
    if os.path.isfile(folder / CONFIG) or os.path.isfile(folder / ADAPTER):  # noqa: PTH113
        return hub.as_checkpoint(HubClassifier.called(str(folder)), {}, str(folder))
    if os.path.isfile(folder) and (folder.suffix.lower() == ".zip" or zipfile.is_zipfile(folder)):  # noqa: PTH113
        return in_zip(folder)
    if isinstance(name, str):
        if re.fullmatch(r"\w[\w-]{0,99}/[\w-]{1,99}", name) and (paths.SHIPPED / name).is_dir():
            return Checkpoint.at(paths.SHIPPED / name, name)
        run = RunFolder(int(match[1])) if (match := re.search(r"-run(\d{1,9})$", name)) else None
        if run and run.has_model and (found := of_run(run)).name == name:
            return found
    if os.path.lexists(folder):
        return Checkpoint.at(folder)
    raise TextClsError(
        Message("There is no checkpoint or folder {name!r}. `textcls checkpoints` lists the names.", name=str(name))
    )
