"""Guessing which texts a checkpoint saw in training, when it has no seen.parquet. Release 0.1 wrote none.

Such a checkpoint still has the hashes of its test texts, and those tell its corpus.
"""

from contextlib import suppress
from functools import lru_cache

import numpy as np
import pandas as pd

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import Corpus, is_available, named_corpus
from textcls_core.data.library import Library
from textcls_core.data.splits import text_hash
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.training.seen import SeenTexts


def _test_hashes(corpus: Corpus) -> set[str]:
    return set(map(text_hash, corpus.test["text"]))


def rebuilt_record(name: str | None, tested: pd.Series, at_hand: Corpus) -> SeenTexts | None:
    """Return the record that it would have today, if its corpus is the one at hand or is on this machine.

    `name` is the corpus on its card, and `tested` are the hashes of its test texts.
    """
    corpus = at_hand
    with suppress(TextClsError):  # a damaged corpus tells nothing
        if _test_hashes(corpus) != set(tested) and name and is_available(name):
            corpus = named_corpus(name)
    if _test_hashes(corpus) != set(tested):
        return None
    return SeenTexts.of(corpus.rows["text"][corpus.rows["split"] != "test"])


def suspicion(scored: pd.Series, tested: pd.Series) -> str:
    """Return a warning if its test texts are among many others that it is scored on. Both are hashes."""
    found = int(scored.isin(tested).sum())
    if found < min(len(scored), len(tested)) / 20 or 2 * found >= len(scored):
        return ""
    return Message(
        "The model was probably trained on some of these texts, which would flatter the score: {count:,} of them "
        "are from its test split. It holds no record of its training texts; train it again to get one.",
        count=found,
    )


def seen_in_stored_answers(checkpoint: Checkpoint, tested: pd.Series) -> np.ndarray | None:
    """Mark the test texts that an older card scored although they repeat a text of training. None if it is unknown."""
    name = checkpoint.card.corpus
    if checkpoint.may_score_seen_texts and name and is_available(name):
        with suppress(TextClsError):  # a damaged corpus tells nothing
            every, repeated = _test_and_repeated_hashes(name, Library().stamp(name))
            if every == set(tested):
                return tested.isin(repeated).to_numpy()
    return None


@lru_cache(32)
def _test_and_repeated_hashes(name: str, stamp: int) -> tuple[set[str], set[str]]:
    corpus = named_corpus(name)
    repeated = corpus.rows["text"][corpus.repeats("test", "train", "validation")]
    return _test_hashes(corpus), set(map(text_hash, repeated))
