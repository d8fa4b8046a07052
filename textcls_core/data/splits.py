"""Splits and samples that depend on the texts alone, never on the order of the rows."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from textcls_core.data.multi_label import is_packed, strata

SPLITS = ("train", "validation", "test")
_LOWER_CASE = bytes(range(256)).lower()
_SPACES = bytes(code for code in range(128) if chr(code).isspace())


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


def text_hash(text: str) -> str:
    """What stands for a text in a checkpoint."""
    return _digest(text)[:8].hex()


def repeat_key(text: str) -> str:
    """The same for two texts that differ only in spacing or capitals."""
    if text.isascii():  # one pass over the bytes gives the same, five times as fast
        return text.encode().translate(_LOWER_CASE, _SPACES).decode()
    return "".join(text.split()).casefold()


def bucket(text: str) -> int:
    return int.from_bytes(_digest(text)) % 10


def catalogue_split(rows: pd.DataFrame) -> pd.DataFrame:
    """Split a published corpus by each text's bucket, keeping whatever official split it came with.

    Buckets 0 and 1 are the test split, and bucket 2 is the validation split.
    """
    texts = [text.strip() for text in rows["text"].tolist()]
    rows = rows.assign(text=texts, bucket=[bucket(text) for text in texts])
    rows = rows[rows["text"] != ""]
    if "split" not in rows:
        rows = rows[rows.groupby("text")["label"].transform("nunique") == 1].drop_duplicates("text")
        rows = rows.assign(split=np.where(rows["bucket"] < 2, "test", "train"))
    if not (rows["split"] == "validation").any():
        held_out = (rows["split"] == "train") & (rows["bucket"] == 2)
        rows = rows.assign(split=rows["split"].mask(held_out, "validation"))
    return rows[["text", "label", "split"]].reset_index(drop=True)


def shuffled_order(texts: Sequence[str], labels: np.ndarray) -> np.ndarray:
    """An order that looks random, and is the same however the rows came."""
    return np.lexsort((labels, np.array([text_hash(text) for text in texts])))


def _second_eight_bytes(digests: list[bytes]) -> np.ndarray:
    """Return bytes 8 to 15 of each SHA-256 digest as a number. Other bytes would change every corpus's splits."""
    numbers = np.frombuffer(b"".join(digests), ">u8").reshape(-1, 4)
    return numbers[:, 1].astype(np.uint64)


def repeat_numbers(texts: Iterable[str]) -> np.ndarray:
    """For each text, a number that looks random and is the same for its repeats."""
    return _second_eight_bytes([_digest(repeat_key(text)) for text in texts])


def _distinct(keys: np.ndarray, labels: np.ndarray | pd.Series) -> pd.DataFrame:
    """Each key once, in order, with the number of the first label that it has."""
    classes = pd.factorize(labels, sort=True)[0]
    order = np.lexsort((classes, keys))
    return pd.DataFrame({"key": keys[order], "label": classes[order]}).drop_duplicates("key")


def _held_out(keys: np.ndarray, labels: np.ndarray | pd.Series, share: float) -> np.ndarray:
    distinct = _distinct(keys, labels)
    classes = distinct.groupby("label")["key"]
    sizes = classes.transform("size")
    wanted = np.minimum(np.maximum((sizes * share).round(), 1), sizes - 1)
    return pd.Series(keys).isin(distinct["key"][classes.cumcount() < wanted]).to_numpy()


def hold_out(texts: Sequence[str], labels: np.ndarray, share: float) -> np.ndarray:
    """Mark about `share` of each class. Repeats stay together, and a class of one text gives none."""
    return _held_out(repeat_numbers(texts), labels, share)


def stratified_head(labels: np.ndarray, size: int) -> np.ndarray:
    """The first rows of each class, `size` in all and in the classes' proportions. Every class keeps a row."""
    classes = pd.Series(labels).groupby(labels)
    position = (classes.cumcount() / classes.transform("size")).to_numpy()
    return np.sort(np.argsort(position, kind="stable")[: max(size, classes.ngroups)])


def complete_split(rows: pd.DataFrame, keys: np.ndarray | None = None) -> pd.DataFrame:
    """Take the splits that a user's rows lack from their training rows: a fifth to test, a tenth to validate.

    `keys` are the rows' `repeat_numbers`, if the caller has them already.
    """
    splits = np.select([rows["split"] == name for name in SPLITS], range(len(SPLITS)))
    labels = rows["label"]
    given = set(rows["split"].unique())
    training = np.flatnonzero(splits == 0)
    shares = {"test": 0.2, "validation": 0.1 if "test" in given else 0.125}
    if given.issuperset(shares) or not len(training):
        return rows.astype(str)
    keys = repeat_numbers(rows["text"].tolist()) if keys is None else keys
    for name in (name for name in shares if name not in given):
        some = labels.iloc[training]
        held = _held_out(keys[training], strata(some.to_numpy()) if is_packed(some.iloc[0]) else some, shares[name])
        splits[training[held]] = SPLITS.index(name)
        training = training[~held]
    return rows.assign(split=pd.array(SPLITS, dtype="str")[splits]).astype(str)


def fold_numbers(texts: Sequence[str], labels: np.ndarray, folds: int) -> np.ndarray:
    """Deal each class's texts round the folds. Repeats stay together."""
    keys = repeat_numbers(texts)
    distinct = _distinct(keys, labels).sort_values(["label", "key"])
    return pd.Series(keys).map(pd.Series(np.arange(len(distinct)) % folds, distinct["key"])).to_numpy()
