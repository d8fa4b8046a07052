"""The corpora that a user has saved, each a folder under TEXTCLS_HOME with corpus.json and rows.parquet.

One that was made by correcting another also has changes.parquet: the rows that changed, and their earlier labels.
"""

import hashlib
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd
from filelock import FileLock

from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.fetch import read_rows
from textcls_core.data.multi_label import unpack
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.storage import read_json, remove_folder, staged, write_json
from textcls_core.text.cache import forget_texts
from textcls_core.text.language import Language, detect_language

FORMAT = 2  # 1 has one label for each text
LONGEST_NAME = 60
_COLUMNS = ["text", "label", "split"]


@dataclass(frozen=True)
class SavedCorpus:
    name: str
    texts: int
    classes: int
    language: Language
    credit: str
    format: int = FORMAT


def _damaged(folder: Path) -> TextClsError:
    return TextClsError(Message("The saved corpus in {folder} is damaged. Delete it and save it again.", folder=folder))


def _about(folder: Path) -> SavedCorpus:
    try:
        fields = read_json(folder / "corpus.json")
        if fields["format"] <= FORMAT:
            return SavedCorpus(**fields)
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise _damaged(folder) from error
    raise TextClsError(
        Message("The corpus in {folder} was saved by a newer TextCls Lab. Update to open it.", folder=folder)
    )


@dataclass(frozen=True)
class Library:
    owner: str = ""  # a classroom visitor; empty for the teacher

    @property
    def root(self) -> Path:
        return paths.home() / "visitors" / self.owner / "corpora" if self.owner else paths.home() / "corpora"

    def _folder(self, name: str) -> Path:
        """A name is the user's text, so it never becomes part of a path."""
        return self.root / hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]

    def __contains__(self, name: str) -> bool:
        return (self._folder(name) / "corpus.json").is_file()

    def about(self, name: str) -> SavedCorpus:
        return _about(self._folder(name))

    def stamp(self, name: str) -> int:
        """Differs when a name is deleted and used again."""
        return (self._folder(name) / "corpus.json").stat().st_mtime_ns if name in self else 0

    def saved(self) -> list[SavedCorpus]:
        found = []
        for folder in self.root.glob("[!.]*"):
            with suppress(TextClsError):
                found.append(_about(folder))
        return sorted(found, key=lambda corpus: corpus.name)

    def rows(self, name: str) -> pd.DataFrame:
        return read_rows(self._folder(name) / "rows.parquet")

    def earlier_labels(self, name: str) -> pd.Series:
        """By the number of each row that was corrected."""
        path = self._folder(name) / "changes.parquet"
        try:
            return pd.read_parquet(path).set_index("row")["earlier"] if path.is_file() else pd.Series(dtype=str)
        except (ValueError, KeyError) as error:
            raise _damaged(path.parent) from error

    def holds(self, name: str, table: pd.DataFrame) -> bool:
        """Whether these very rows are saved under this name."""
        if name not in self or self.about(name).texts != len(table):
            return False
        saved = self.rows(name)
        return all(saved[column].tolist() == table[column].tolist() for column in _COLUMNS)

    def free_name(self, wish: str, table: pd.DataFrame) -> str:
        """A name for these rows: `wish`, with a number after it if another corpus has that name already."""
        base = " ".join(wish.split())[: LONGEST_NAME - 5].strip() or "corpus"
        names = (f"{base} {number}" if number > 1 else base for number in range(1, 10_000))
        return next(name for name in names if name not in CATALOGUE and (name not in self or self.holds(name, table)))

    def save(self, name: str, table: pd.DataFrame, credit: str = "", earlier: pd.Series | None = None) -> SavedCorpus:
        """Keep rows of text, label and split under a new name. `earlier` are their labels before a correction.

        A saved corpus never changes, so its runs stay true. Saving the same thing again does nothing.
        """
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise TextClsError(Message("A corpus needs a name of 1 to {limit} characters.", limit=LONGEST_NAME))
        corpus = SavedCorpus(
            name,
            len(table),
            len(set().union(*map(unpack, table["label"].unique()))),
            detect_language(table["text"].tolist()),
            credit,
        )
        self.root.mkdir(parents=True, exist_ok=True)
        with FileLock(self.root / ".lock"):
            if self.holds(name, table):
                return self.about(name)
            if name in CATALOGUE or name in self:
                raise TextClsError(Message("There is already a corpus named {name!r}. Choose another name.", name=name))
            with staged(self._folder(name)) as draft:
                draft.mkdir()
                table[_COLUMNS].to_parquet(draft / "rows.parquet", index=False)
                if earlier is not None:
                    changes = pd.DataFrame({"row": range(len(table)), "earlier": earlier.tolist()})
                    changes[earlier.to_numpy() != table["label"].to_numpy()].to_parquet(
                        draft / "changes.parquet", index=False
                    )
                write_json(draft / "corpus.json", asdict(corpus))
        return corpus

    def delete(self, name: str, stamp: int | None = None) -> None:
        """With `stamp`, only if the name still means the corpus that had it."""
        if stamp not in (None, self.stamp(name)):
            raise TextClsError(
                Message("The corpus {name!r} was deleted or replaced meanwhile, so nothing was deleted.", name=name)
            )
        remove_folder(self._folder(name))
        forget_texts()
