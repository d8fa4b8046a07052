"""Writing files and folders so that they appear whole or not at all.

A write goes to `.ID.partial`, beside its target. A folder that it replaces waits in `.ID.previous`. The writer holds
`.ID.lock`, which the system frees if it is killed, so the next writer can tell what is left over and clear it away.
"""

import errno
import hashlib
import json
import os
import re
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

_WORKING_NAME = re.compile(r"\.[0-9a-f]{32}\.(partial|previous|deleted|lock)")
_CLUTTER = (".ds_store", ".localized", "icon\r", "__macosx", "thumbs.db", "desktop.ini", ".directory")
_WRITE_ERRORS = (errno.EFBIG, errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)  # they come without a path
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds
_SECONDS_TO_LOCK = 60


def is_clutter(name: str) -> bool:
    """Whether a file manager made this file, or one of our own writes. No user would miss it."""
    return name.lower() in _CLUTTER or name.startswith("._") or bool(_WORKING_NAME.fullmatch(name))


def _with_retries(action: Callable[[], T]) -> T:
    """Windows refuses a file for the moment that another process, such as the app or a virus scanner, has it open."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def _move(source: Path, target: Path) -> None:
    _with_retries(lambda: source.replace(target))


def _move_contents(source: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for item in list(source.iterdir()):
        _move(item, target / item.name)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def _behind_any_link(path: Path) -> Path:
    """A link stays a link, and what it points to is replaced. A device behind a link is left alone."""
    real = Path(os.path.realpath(path))
    is_replaceable = real.is_file() or real.is_dir() or not real.exists()
    return real if path.is_symlink() and is_replaceable else path


def _keep_permissions(draft: Path, target: Path) -> None:
    with suppress(OSError):  # there may be no earlier file, and some file systems have no permissions
        if draft.is_dir() == target.is_dir():
            shutil.copymode(target, draft)
            if hasattr(os, "chown"):
                os.chown(draft, -1, target.stat().st_gid)


def _put_in_place(draft: Path, target: Path) -> None:
    _keep_permissions(draft, target)
    if not (draft.is_dir() and target.is_dir()):
        return _move(draft, target)
    earlier = draft.with_suffix(".previous") / target.name  # a folder cannot be renamed over another
    earlier.parent.mkdir()
    if target.samefile("."):  # the user's shell would be left in a folder that no longer exists
        _move_contents(target, earlier)
        _move_contents(draft, target)
        draft.rmdir()
    else:
        _move(target, earlier)
        _move(draft, target)


def _clear(draft: Path) -> None:
    """Remove what one write left. If it ended halfway through replacing a folder, that folder is put back first."""
    previous = draft.with_suffix(".previous")
    if draft.exists() and previous.is_dir() and not previous.is_symlink():
        for earlier in filter(Path.is_dir, list(previous.iterdir())):
            target = draft.with_name(earlier.name)
            if target.exists():
                _move_contents(earlier, target)
            else:
                _move(earlier, target)
    for suffix in (".previous", ".partial", ".deleted"):
        _remove(draft.with_suffix(suffix))


@contextmanager
def _locked(draft: Path) -> Iterator[None]:
    """Raises TimeoutError, which is an OSError, if another writer holds the lock."""
    from filelock import FileLock

    lock = FileLock(draft.with_suffix(".lock"))
    lock.acquire(timeout=0)
    try:
        yield
    finally:
        lock.release()
        _remove(Path(lock.lock_file))


def clear_leftovers(folder: Path) -> None:
    """Of the writes in this folder whose processes were killed."""
    with suppress(OSError):
        for path in [path for path in folder.iterdir() if _WORKING_NAME.fullmatch(path.name)]:
            with suppress(OSError):
                if path.suffix == ".lock" and time.time() - path.stat().st_mtime < _SECONDS_TO_LOCK:
                    continue  # its writer may have made it, and not yet taken it
                with _locked(path):
                    _clear(path.with_suffix(".partial"))


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a hidden path beside `target`. The file or folder written there takes its place on success.

    An OSError about the hidden path is raised about `target`, which is the name that the user knows.
    """
    real = _behind_any_link(target)
    real.parent.mkdir(parents=True, exist_ok=True)
    clear_leftovers(real.parent)
    draft = real.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with _locked(draft):
            try:
                yield draft
                _put_in_place(draft, real)
            finally:
                _clear(draft)
    except OSError as error:
        ours = draft.stem in str(error.filename) if error.filename else error.errno in _WRITE_ERRORS
        if ours and error.errno:
            raise OSError(error.errno, os.strerror(error.errno), str(target)) from error
        raise


def write_json(path: Path, value: Any, indent: int | None = 1) -> None:
    with staged(path) as draft:
        draft.write_text(
            json.dumps(value, ensure_ascii=False, indent=indent) + "\n", encoding="utf-8", errors="replace"
        )


def read_json(path: Path) -> Any:
    return json.loads(_with_retries(lambda: path.read_text(encoding="utf-8")))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remove_folder(folder: Path) -> None:
    """Delete a folder so that it is never seen half deleted."""
    if folder.is_dir():
        hidden = folder.with_name(f".{uuid.uuid4().hex}.deleted")
        _move(folder, hidden)
        _remove(hidden)
