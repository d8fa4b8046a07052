"""Doubtful labels among the training texts. A model has learned those by heart, so it cannot find them itself."""

import numpy as np
import pandas as pd

from textcls_core.data.corpus import Corpus
from textcls_core.data.splits import text_hash
from textcls_core.labelling.features import Features
from textcls_core.labelling.guessing import Guesser
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.language import detect_language


def held_out_answers(corpus: Corpus, on_progress: ProgressCallback = silent) -> pd.DataFrame:
    """For each training and validation text, the answer of a linear model that learned from the others.

    The columns are those of an evaluation's `answered`.
    """
    corpus.need_one_label()
    rows = corpus.rows.loc[corpus.rows["split"] != "test", ["text", "label"]].drop_duplicates("text")
    rows, classes = rows.sample(frac=1, random_state=0, ignore_index=True), np.array(corpus.labels, dtype=object)
    features = Features.of(
        rows["text"].tolist(), detect_language(rows["text"][:500].tolist()), on_progress, encode=False
    )
    guesser = Guesser.of(features, None, dict.fromkeys(classes, ""), several=False)
    p = guesser.cross_fitted(np.arange(len(rows)), rows["label"].to_numpy(object)[:, None] == classes, on_progress)
    rows = rows.assign(
        text_hash=rows["text"].map(text_hash), predicted=classes[p.argmax(axis=1)], confidence=p.max(axis=1)
    )
    return rows.assign(right=rows["label"] == rows["predicted"])
