"""Splits and samples that depend on the texts alone, never on the order of the rows."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from textcls_core.data.multi_label import strata

SPLITS = ("train", "validation", "test")


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


def text_hash(text: str) -> str:
    """What stands for a text in a checkpoint."""
    return _digest(text)[:8].hex()


def repeat_key(text: str) -> str:
    """The same for two texts that differ only in spacing or capitals."""
    return "".join(text.split()).casefold()


def bucket(text: str) -> int:
    return int.from_bytes(_digest(text)) % 10


def catalogue_split(rows: pd.DataFrame) -> pd.DataFrame:
    """Split a published corpus by each text's bucket, keeping whatever official split it came with."""
    rows = rows.assign(text=[text.strip() for text in rows["text"]])
    rows = rows[rows["text"] != ""]
    if "split" not in rows:
        rows = rows[rows.groupby("text")["label"].transform("nunique") == 1].drop_duplicates("text")
        rows = rows.assign(split=np.where(rows["text"].map(bucket) < 2, "test", "train"))
    if not (rows["split"] == "validation").any():
        held_out = (rows["split"] == "train") & (rows["text"].map(bucket) == 2)
        rows = rows.assign(split=rows["split"].mask(held_out, "validation"))
    return rows[["text", "label", "split"]].reset_index(drop=True)


def shuffled_order(texts: Sequence[str], labels: np.ndarray) -> np.ndarray:
    """An order that looks random, and is the same however the rows came."""
    return np.lexsort((labels, np.array([text_hash(text) for text in texts])))


def _keyed(texts: Sequence[str], labels: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"key": [_digest(repeat_key(text))[8:16].hex() for text in texts], "label": labels})


def hold_out(texts: Sequence[str], labels: np.ndarray, share: float) -> np.ndarray:
    """Mark about `share` of each class. Repeats stay together, and a class of one text gives none."""
    rows = _keyed(texts, labels)
    distinct = rows.sort_values(["key", "label"]).drop_duplicates("key")
    classes = distinct.groupby("label")["key"]
    sizes = classes.transform("size")
    wanted = np.minimum(np.maximum((sizes * share).round(), 1), sizes - 1)
    return rows["key"].isin(distinct["key"][classes.cumcount() < wanted]).to_numpy()


def stratified_head(labels: np.ndarray, size: int) -> np.ndarray:
    """The first rows of each class, `size` in all and in the classes' proportions. Every class keeps a row."""
    classes = pd.Series(labels).groupby(labels)
    position = (classes.cumcount() / classes.transform("size")).to_numpy()
    return np.sort(np.argsort(position, kind="stable")[: max(size, classes.ngroups)])


def complete_split(rows: pd.DataFrame) -> pd.DataFrame:
    """Take the splits that a user's rows lack from their training rows: a fifth to test, a tenth to validate."""
    split = rows["split"].to_numpy(dtype=object, copy=True)
    for name, share in (("test", 0.2), ("validation", 0.1 if "test" in split else 0.125)):
        training = np.flatnonzero(split == "train")
        if name not in split and len(training):
            texts, labels = rows["text"].iloc[training].tolist(), strata(rows["label"].to_numpy()[training])
            split[training[hold_out(texts, labels, share)]] = name
    return rows.assign(split=split).astype(str)


def fold_numbers(texts: Sequence[str], labels: np.ndarray, folds: int) -> np.ndarray:
    """Deal each class's texts round the folds. Repeats stay together."""
    rows = _keyed(texts, labels)
    distinct = rows.sort_values(["key", "label"]).drop_duplicates("key").sort_values(["label", "key"])
    return rows["key"].map(pd.Series(np.arange(len(distinct)) % folds, distinct["key"])).to_numpy()
