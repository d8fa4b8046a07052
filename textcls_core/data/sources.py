"""How each published corpus becomes rows of text and label, with its official split where it has one."""

import importlib.util
import io
import tarfile
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd
from pyarrow import csv

from textcls_core.data.multi_label import pack

_SENTIMENTS = {"0": "negative", "1": "positive", "neg": "negative", "pos": "positive"}
_SOGOU_CLASSES = {
    "C000008": "财经",
    "C000010": "IT",
    "C000013": "健康",
    "C000014": "体育",
    "C000016": "旅游",
    "C000020": "教育",
    "C000022": "招聘",
    "C000023": "文化",
    "C000024": "军事",
}
SOGOU_FILES = 17_910
_COLUMNS = ["text", "label", "split"]


def package_folder(package: str) -> Path | None:
    """Where a package is installed. Its code is not imported."""
    found = importlib.util.find_spec(package)
    return Path(found.origin).parent if found and found.origin else None


def _lines(path: Path, encoding: str = "utf-8") -> list[str]:
    """Split at line feeds only: these texts contain other characters that Python takes for line ends."""
    return path.read_bytes().decode(encoding).rstrip("\n").split("\n")


def _csv(source: Path | io.BytesIO, **layout: Any) -> pd.DataFrame:
    return pd.read_csv(source, dtype=str, keep_default_na=False, encoding="utf-8", **layout)


def zh_reviews(files: Sequence[Path]) -> pd.DataFrame:
    return pd.DataFrame(
        [(text, _SENTIMENTS[path.stem]) for path in files for text in _lines(path)], columns=_COLUMNS[:2]
    )


def en_reviews(files: Sequence[Path]) -> pd.DataFrame:
    """Arrow reads this large file several times as fast as pandas does."""
    lines = csv.ParseOptions(newlines_in_values=True)
    cells = csv.ConvertOptions(column_types={"label": "string"})
    rows = csv.read_csv(files[0], parse_options=lines, convert_options=cells).to_pandas()
    rows = rows[rows["source"] == "imdb"]
    return pd.DataFrame({"text": rows["text"], "label": rows["label"].map(_SENTIMENTS)})


def hotel_reviews(files: Sequence[Path]) -> pd.DataFrame:
    rows = _csv(files[0])
    return pd.DataFrame({"text": rows["review"], "label": rows["label"].map(_SENTIMENTS)})


def thucnews_titles(files: Sequence[Path]) -> pd.DataFrame:
    names = [name.strip() for name in _lines(files[0])]
    rows = []
    for path, split in zip(files[1:], ("validation", "test", "train", "train"), strict=True):
        for line in _lines(path):
            text, number = line.rsplit("\t", 1)
            rows.append((text.strip(), names[int(number)], split))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    training = table["split"] == "train"
    return table[~(training & table["text"].isin(table["text"][~training]))]


def r8(files: Sequence[Path]) -> pd.DataFrame:
    rows = [
        (*line.split("\t", 1)[::-1], split)
        for path, split in zip(files, ("train", "test"), strict=True)
        for line in _lines(path)
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def mr(files: Sequence[Path]) -> pd.DataFrame:
    keys = [line.split() for line in _lines(files[1])]
    texts = _lines(files[0], "cp1252")
    rows = [(text, _SENTIMENTS[label], split) for text, (_, split, label) in zip(texts, keys, strict=True)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def yelp(files: Sequence[Path]) -> pd.DataFrame:
    with zipfile.ZipFile(files[0]) as archive:
        rows = _csv(io.BytesIO(archive.read("yelp.csv")))
    labels = rows["stars"].map(lambda stars: "1 star" if stars == "1" else f"{stars} stars")
    return pd.DataFrame({"text": rows["text"], "label": labels})


def emotions(files: Sequence[Path]) -> pd.DataFrame:
    names = [name.strip() for name in _lines(files[0])]
    rows = []
    for path, split in zip(files[1:], ("train", "validation", "test"), strict=True):
        for text, numbers in _csv(path, sep="\t", header=None, usecols=[0, 1]).to_numpy():
            rows.append((text.strip(), pack(names[int(number)] for number in numbers.split(",")), split))
    return pd.DataFrame(rows, columns=_COLUMNS)


def imdb(files: Sequence[Path]) -> pd.DataFrame:
    rows = []
    with tarfile.open(files[0]) as archive:
        for member in archive:
            match PurePosixPath(member.name).parts:
                case ("aclImdb", "train" | "test" as split, "neg" | "pos" as label, _) if file := archive.extractfile(
                    member
                ):
                    rows.append((file.read().decode("utf-8"), _SENTIMENTS[label], split))
    return pd.DataFrame(rows, columns=_COLUMNS)


def sogou_news(files: Sequence[Path]) -> pd.DataFrame:
    rows = []
    with zipfile.ZipFile(files[0]) as archive:
        for name in sorted(archive.namelist()):
            match PurePosixPath(name).parts:
                case (_, "chapter-3", "data", "news", code, file) if code in _SOGOU_CLASSES and file.endswith(".txt"):
                    rows.append((archive.read(name).decode("gb18030", errors="replace"), _SOGOU_CLASSES[code]))
    if len(rows) != SOGOU_FILES:  # GitHub builds this archive on demand, so it has no stable checksum
        raise ValueError(f"the archive holds {len(rows):,} articles, not {SOGOU_FILES:,}")
    return pd.DataFrame(rows, columns=_COLUMNS[:2])


def newsgroups(files: Sequence[Path]) -> pd.DataFrame:
    """Read from the archive that scikit-learn fetches. Its own loader would keep the corpus as a pickle."""
    rows = []
    with tarfile.open(files[0]) as archive:
        for member in archive:
            match PurePosixPath(member.name).parts:
                case (half, group, _) if file := archive.extractfile(member):
                    rows.append((file.read().decode("latin-1"), group, half.removeprefix("20news-bydate-")))
    return pd.DataFrame(rows, columns=_COLUMNS)


READERS = {
    "zh-reviews": zh_reviews,
    "en-reviews": en_reviews,
    "hotel-reviews": hotel_reviews,
    "imdb": imdb,
    "yelp": yelp,
    "thucnews-titles": thucnews_titles,
    "sogou-news": sogou_news,
    "20newsgroups": newsgroups,
    "r8": r8,
    "mr": mr,
    "emotions": emotions,
}
