"""Files that a user uploads or downloads."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from textcls_core.data.writing import write_rows
from textcls_core.system import paths
from textcls_core.system.storage import staged
from textcls_ui.shell import choices, notices, visitor
from textcls_ui.shell.translations import m, t


def safe_name(name: str) -> str:
    """A name that is one file on every system."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-60:].strip(". ") or "file"
    return f"_{name}" if re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name) else name


def _folder_name(names: Sequence[str]) -> str:
    """Messages call several files by the name of their folder, so it is made of theirs: "train + test"."""
    return safe_name(" + ".join(Path(name).stem for name in names))


@dataclass(frozen=True)
class Files:
    """Uploads in a folder of their own, which is deleted when nothing refers to it any more."""

    ids: list[str]
    names: list[str]
    digest: str  # of their content
    scratch: tempfile.TemporaryDirectory

    @classmethod
    def of(cls, uploads: Sequence[Any]) -> "Files":
        scratch = tempfile.TemporaryDirectory(prefix="textcls-")
        digest = hashlib.sha256()
        names = [safe_name(upload.name) for upload in uploads]
        folder = Path(scratch.name, _folder_name(names))
        folder.mkdir()
        for name, upload in zip(names, uploads, strict=True):
            (folder / name).write_bytes(upload.getbuffer())
            digest.update(upload.getbuffer())
        return cls([upload.file_id for upload in uploads], names, digest.hexdigest()[:16], scratch)

    @property
    def path(self) -> Path:
        """The file, or the folder of several."""
        folder = Path(self.scratch.name, _folder_name(self.names))
        return folder / self.names[0] if len(self.names) == 1 else folder


@st.cache_resource(max_entries=100, ttl="12h", show_spinner=False)
def _kept_for_a_reload(owner: str, tab: str) -> dict[str, Files]:
    return {}


def held() -> dict[str, Files]:
    """By the box that they were put in. The box itself forgets them as soon as it is out of sight.

    They belong to the browser's tab. A reload starts a new session, which finds them again by the tab's id.
    """
    tab = visitor.tab()
    by_tab = st.session_state.setdefault("files", {})
    return by_tab.setdefault(tab, _kept_for_a_reload(visitor.owner(), tab))


def pick(box: str, label: str, several: bool = True, **settings: Any) -> Files | None:
    key = f"upload:{box}"

    def changed() -> None:
        if not st.session_state[key]:
            held().pop(box, None)

    picked: Any = st.file_uploader(label, accept_multiple_files=several, key=key, on_change=changed, **settings)
    uploads = picked if several or picked is None else [picked]
    files = held().get(box)
    if uploads and (not files or files.ids != [upload.file_id for upload in uploads]):
        files = held()[box] = Files.of(uploads)
    elif files and not uploads:
        in_use(", ".join(files.names), key, partial(held().pop, box, None))
    return files


def in_use(name: str, key: str, remove: Callable[[], Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(m("Using {name}.", name=name), width="content")
        st.button(
            m("Remove {name}", name=name),
            f"{key}:remove",
            on_click=notices.on_press(remove),
            type="tertiary",
            icon=":material/close:",
        )


def lasting_folder() -> Path:
    return paths.home() / "files"


def lasting_copy(upload: Files) -> str:
    """The path of a copy that outlives the visit, for a file that a run reads later."""
    path = lasting_folder() / upload.digest / upload.names[0]
    if not path.is_file():
        with staged(path) as draft:
            shutil.copyfile(upload.path, draft)
    return str(path)


def earlier_copy(name: str, label: str) -> str:
    """The lasting copy that a choice names, as after Run again. No page takes any other path."""
    if not (earlier := choices.first(name)):
        return ""
    path = Path(earlier)
    if not (path.resolve().is_relative_to(lasting_folder()) and path.is_file()):
        notices.missing(label, [path.name])
        choices.mark_unmet(name, [])
        return ""
    in_use(path.name, name, lambda: choices.forget(name))
    return earlier


def download(label: str, content: Callable[[], str | bytes], name: str, **settings: Any) -> None:
    """`content` is called only on a press, and outside the page's thread."""
    settings.setdefault("on_click", "ignore")
    st.download_button(label, content, safe_name(name), icon=":material/download:", **settings)


def download_rows(stem: str, rows: Callable[[], Iterable[Sequence[Any]]], fits_xlsx: bool, **settings: Any) -> None:
    """A button for xlsx and one for CSV. The first row is the header."""

    def content(suffix: str) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"rows{suffix}")
            write_rows(path, rows())
            return path.read_bytes()

    why = None if fits_xlsx else t("This file has more rows or longer cells than xlsx can hold.")
    xlsx, csv = (t("Download {kind}", kind=kind) for kind in ("xlsx", "CSV"))
    download(xlsx, partial(content, ".xlsx"), f"{stem}.xlsx", disabled=not fits_xlsx, help=why, **settings)
    download(csv, partial(content, ".csv"), f"{stem}.csv", **settings)
