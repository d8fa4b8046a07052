"""A checkpoint as one zip, to hand in."""

import atexit
import io
import shutil
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from textcls_core.checkpoints.header import FILES, MODEL, OPTIONAL, Checkpoint
from textcls_core.data.reading.formats import open_zip
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

MAX_BYTES = 500 * 2**20  # unpacked


def as_zip(checkpoint: Checkpoint) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in FILES:
            if (checkpoint.folder / name).is_file():
                archive.write(checkpoint.folder / name, name)
        if not checkpoint.folder.is_dir() or set(FILES) - {*archive.namelist(), *OPTIONAL}:
            raise TextClsError(Message("{name} was deleted, or has lost some of its files.", name=checkpoint.name))
    return packed.getvalue()


def in_zip(path: Path) -> Checkpoint:
    """Unpacked into a temporary folder, which lasts as long as this process."""
    scratch = tempfile.mkdtemp(prefix="textcls-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    unpack(path, Path(scratch, "model"))
    return Checkpoint.at(Path(scratch, "model"), str(path))


def unpack(path: Path, folder: Path) -> None:
    """Make `folder`, with the zip's checkpoint in it.

    Only the format's own files are taken out, under names of our choosing, so a zip decides no path.
    """
    with open_zip(path) as archive:
        members = {PurePosixPath(member.filename): member for member in archive.infolist()}
        roots = [name.parent for name in members if name.name == MODEL]
        if len(roots) != 1:
            raise TextClsError(
                Message(
                    "{name} must hold exactly one checkpoint, but it holds {count}.", name=path.name, count=len(roots)
                )
            )
        wanted = {name: members[roots[0] / name] for name in FILES if roots[0] / name in members}
        if sum(member.file_size for member in wanted.values()) > MAX_BYTES:
            raise TextClsError(
                Message(
                    "{name} is past the limit of {limit} MB for an unpacked checkpoint.",
                    name=path.name,
                    limit=MAX_BYTES // 2**20,
                )
            )
        folder.mkdir()
        for name, member in wanted.items():
            with archive.open(member) as source, (folder / name).open("wb") as target:
                shutil.copyfileobj(source, target)
