"""Splits and samples that depend on the texts alone, never on the order of the rows."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

SPLITS = ("train", "validation", "test")


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


def text_hash(text: str) -> str:
    """What stands for a text in a checkpoint."""
    return _digest(text)[:8].hex()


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
    return np.lexsort((labels, [text_hash(text) for text in texts]))


def hold_out(texts: Sequence[str], labels: np.ndarray, share: float) -> np.ndarray:
    """Mark about `share` of each class. Repeats stay together, and a class of one text gives none."""
    rows = pd.DataFrame({"key": [_digest(text)[8:16].hex() for text in texts], "label": labels})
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
