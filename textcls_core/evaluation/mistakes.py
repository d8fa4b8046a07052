"""Where a model goes wrong, and mending the labels that it doubts. `rows` are answered rows with their texts."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd
import torch
from scipy import sparse

from textcls_core.data.splits import text_hash
from textcls_core.evaluation.intervals import wilson
from textcls_core.models.answers import unknown_shares
from textcls_core.models.base.batch import like_lengths
from textcls_core.models.base.network import NO_DOCUMENT_VECTOR
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import running_on
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.text.normalise import normalise

MAP_TEXTS = 800
_UNKNOWN_BANDS = {"0%": 0, "0–5%": 0.05, "5–10%": 0.1, "10–20%": 0.2, "20–100%": 1}


def _slices(rows: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """slice, texts, accuracy, and its interval from low to high."""
    found = [
        (str(name), len(right), right.mean(), *wilson(right.sum(), len(right)))
        for name, right in rows["right"].groupby(groups, observed=True)
    ]
    return pd.DataFrame(found, columns=["slice", "texts", "accuracy", "low", "high"])


def by_length(rows: pd.DataFrame) -> pd.DataFrame:
    """Five bands of about equal size, in characters."""
    lengths = rows["text"].str.len()
    edges = np.unique([lengths.min() - 1, *np.quantile(lengths, np.linspace(0.2, 1, 5), method="higher")])
    names = [f"{low + 1:,}–{high:,}" for low, high in pairwise(edges)]
    return _slices(rows, pd.cut(lengths, edges, labels=names))


def by_unknown_words(rows: pd.DataFrame, trained: TrainedModel, on_progress: ProgressCallback = silent) -> pd.DataFrame:
    tokens = trained.read(rows["text"].tolist(), on_progress, cache=True)
    shares = pd.Series(unknown_shares(tokens, trained.featuriser.encode(tokens)), rows.index)
    return _slices(rows, pd.cut(shares, [-1, *_UNKNOWN_BANDS.values()], labels=list(_UNKNOWN_BANDS)))


def containing(rows: pd.DataFrame, phrase: str) -> pd.Series:
    """Whatever its capitals or script. The phrase is text, not a pattern."""
    wanted = normalise(phrase).casefold()
    return pd.Series([wanted in normalise(text).casefold() for text in rows["text"]], rows.index, dtype=bool)


def by_phrase(rows: pd.DataFrame, has_phrase: pd.Series) -> pd.DataFrame:
    return _slices(rows, has_phrase.map({True: "with", False: "without"}))


def by_seen(rows: pd.DataFrame) -> pd.DataFrame:
    """Of all an evaluation's rows: those that the model saw in training, the new ones, and both together."""
    rows = rows[rows["predicted"] != ""]
    rows = rows.assign(right=rows["label"] == rows["predicted"])
    apart = rows["seen"].map({True: "seen", False: "new"})
    together = pd.Series("all", rows.index)
    return pd.concat([_slices(rows, apart), _slices(rows, together)], ignore_index=True)


def confident_mistakes(rows: pd.DataFrame, count: int = 50) -> pd.DataFrame:
    """When a calibrated model is sure and the label disagrees, it is often the label that is wrong."""
    return rows[~rows["right"]].drop_duplicates("text_hash").nlargest(count, "confidence")


def relabelled(corpus_rows: pd.DataFrame, corrections: Mapping[str, str], merges: Mapping[str, str]) -> pd.DataFrame:
    """With `corrections` (a text's hash → its label) made, and then `merges` (a label → another). Splits are kept."""
    labels = corpus_rows["text"].map(text_hash).map(corrections).astype(object).fillna(corpus_rows["label"])
    rows = corpus_rows.assign(label=labels.map(lambda label: merges.get(label, label)).astype(str))
    if rows["label"].nunique() < 2:
        raise TextClsError(Message("That would leave one class, and training needs two."))
    return rows


@torch.no_grad()
def document_vectors(
    trained: TrainedModel, texts: list[str], on_progress: ProgressCallback = silent, cache: bool = False
) -> np.ndarray | sparse.csr_matrix:
    """What the last layer is given; for a classic model, the TF-IDF."""
    if not trained.spec.can("document vector"):
        raise TextClsError(NO_DOCUMENT_VECTOR)
    texts_as_ids = trained.featuriser.encode(trained.read(texts, on_progress, cache))
    batches = list(like_lengths(texts_as_ids.lengths, trained.network.tokens_per_batch))
    parts = []
    for done, rows in enumerate(batches):
        on_progress(Progress(Message("Classifying"), done, len(batches)))
        with running_on(trained.device):
            parts.append(trained.network.document_vectors(texts_as_ids.take(rows, trained.device)))
    vectors = sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.vstack(parts)
    return vectors[np.argsort(np.concatenate(batches))]


def text_map(rows: pd.DataFrame, trained: TrainedModel, on_progress: ProgressCallback = silent) -> pd.DataFrame:
    """A sample of the rows, with `x` and `y` from t-SNE of their document vectors."""
    from sklearn.decomposition import TruncatedSVD
    from sklearn.manifold import TSNE

    rows = rows.sort_values("text_hash").head(MAP_TEXTS).reset_index(drop=True)
    if len(rows) < 5:
        raise TextClsError(Message("A map needs at least five texts."))
    vectors = document_vectors(trained, rows["text"].tolist(), on_progress)
    on_progress(Progress(Message("Laying out the map")))
    if sparse.issparse(vectors):
        vectors = TruncatedSVD(min(30, *vectors.shape), random_state=0).fit_transform(vectors)
    points = TSNE(perplexity=min(25, (len(rows) - 1) / 3), max_iter=400, init="random", random_state=0).fit_transform(
        vectors
    )
    return rows.assign(x=points[:, 0], y=points[:, 1])
