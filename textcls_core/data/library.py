"""The corpora that a user has saved, each a folder under TEXTCLS_HOME with corpus.json and rows.parquet."""

import hashlib
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from textcls_core import paths
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.errors import TextClsError
from textcls_core.storage import read_json, remove_folder, staged, write_json
from textcls_core.text.normalise import Language, detect_language

FORMAT = 1
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Saved:
    name: str
    texts: int
    classes: int
    language: Language
    credit: str
    format: int = FORMAT


def _folder(name: str) -> Path:
    """A name is the user's text, so it never becomes part of a path."""
    return paths.home() / "corpora" / hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]


def has(name: str) -> bool:
    return (_folder(name) / "corpus.json").is_file()


def about(name: str) -> Saved:
    return _about(_folder(name))


def _about(folder: Path) -> Saved:
    try:
        fields = read_json(folder / "corpus.json")
        if fields["format"] <= FORMAT:
            return Saved(**fields)
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise TextClsError(f"The saved corpus in {folder} is damaged. Delete it and save it again.") from error
    raise TextClsError(f"The corpus in {folder} was saved by a newer TextCls Lab. Update to open it.")


def saved() -> list[Saved]:
    found = []
    for folder in (paths.home() / "corpora").glob("[!.]*"):
        with suppress(TextClsError):
            found.append(_about(folder))
    return sorted(found, key=lambda corpus: corpus.name)


def rows(name: str) -> pd.DataFrame:
    return pd.read_parquet(_folder(name) / "rows.parquet")


def free_name(wish: str) -> str:
    """`wish`, with a number after it if a corpus has that name already."""
    base = " ".join(wish.split())[: _LONGEST_NAME - 5] or "corpus"
    names = (f"{base} {number}" if number > 1 else base for number in range(1, 10_000))
    return next(name for name in names if name not in CATALOGUE and not has(name))


def save(name: str, table: pd.DataFrame, credit: str = "") -> Saved:
    """Keep rows of text, label and split under a new name. A saved corpus never changes, so its runs stay true."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise TextClsError(f"A corpus needs a name of 1 to {_LONGEST_NAME} characters.")
    if name in CATALOGUE or has(name):
        raise TextClsError(f"There is already a corpus named {name!r}. Choose another name.")
    corpus = Saved(name, len(table), table["label"].nunique(), detect_language(table["text"].tolist()), credit)
    with staged(_folder(name)) as draft:
        draft.mkdir()
        table[["text", "label", "split"]].to_parquet(draft / "rows.parquet", index=False)
        write_json(draft / "corpus.json", asdict(corpus))
    return corpus


def delete(name: str) -> None:
    remove_folder(_folder(name))
