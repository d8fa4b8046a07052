"""What some comments are about, with no labels and no list of classes. Their clauses are put into clusters."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

from textcls_core.models.families.pretrained.sentence_encoder import SentenceEncoder, quick_backbone
from textcls_core.models.text_features import Features
from textcls_core.reports.clauses import Clauses
from textcls_core.system.devices import default_device, resolve_device
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.text.language import Language, detect_language
from textcls_core.text.normalise import HAN_CHARACTER

MOST_THEMES = 50
MOST_TEXTS = 100_000
FEWEST_CLAUSES = 10
_FEWEST_DIFFERENT = 3  # clauses, since there are at least three themes unless fewer are asked for
# The encoder reads a sample of this many characters. The other clauses get their vectors from their TF-IDF.
_ENCODED = {"en": 150_000}
_ENCODED_OF_OTHERS = 45_000
_WIDTH = 50  # of the vectors that are clustered
_LEAST_SHARING = 0.16  # of a cluster's clauses that have one of its three most telling words
_CLEAR = 0.85  # of the usual closeness to a cluster's centre. A clause that is farther gives no second theme
_WORDS = 8
_EXAMPLES = 4
_POINTS = 600


@dataclass(frozen=True)
class Theme:
    name: str
    words: list[str]
    examples: list[str]
    rows: list[int]  # the texts that have it, counted from 0
    reviewed: bool = False  # whether a person has worked on the set of themes that it belongs to

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "words": self.words, "examples": self.examples, "rows": self.rows}


@dataclass(frozen=True)
class Themes:
    themes: list[Theme]  # the largest first
    clauses: Clauses
    vectors: np.ndarray  # [clauses, _WIDTH]
    theme_of: np.ndarray  # [clauses]
    encoder: str  # its name; empty for TF-IDF
    with_a_point: int  # the number of texts that name some subject. A theme's size is its share of these

    def points(self) -> pd.DataFrame:
        """A sample of the clauses for a map: text, theme, and x and y from t-SNE."""
        some = np.random.default_rng(0).permutation(len(self.vectors))[:_POINTS]
        layout = TSNE(perplexity=min(25, (len(some) - 1) / 3), max_iter=400, init="random", random_state=0)
        x, y = layout.fit_transform(self.vectors[some]).astype(float).round(2).T
        return pd.DataFrame(
            {"text": [self.clauses.texts[one] for one in some], "theme": self.theme_of[some], "x": x, "y": y}
        )


def left_out_note(count: int) -> str:
    return Message(
        "Texts that name no subject, such as “No comment”, “Awful!” or a bare link, and are left out: {count:,}.",
        count=count,
    )


def _reduced(rows: Any) -> np.ndarray:
    if min(rows.shape) <= _WIDTH:
        return rows.toarray() if sparse.issparse(rows) else rows
    return TruncatedSVD(_WIDTH, random_state=0).fit_transform(rows)


def _encoded(
    texts: list[str], encoder: SentenceEncoder, language: Language, on_progress: ProgressCallback
) -> np.ndarray:
    place, distinct = pd.factorize(np.array(texts, dtype=object))
    order = np.random.default_rng(0).permutation(len(distinct))
    within = np.cumsum([len(text) for text in distinct[order]]) <= _ENCODED.get(language, _ENCODED_OF_OTHERS)
    read = order[within]
    others = order[~within]
    of_read = encoder.vectors(distinct[read].tolist(), on_progress, cache=True)
    of_read = _reduced(normalize(of_read - of_read.mean(axis=0)))
    vectors = np.zeros((len(distinct), of_read.shape[1]), np.float32)
    vectors[read] = of_read
    if len(others):
        terms = Features.of(distinct.tolist(), language, on_progress, encode=False).rows
        vectors[others] = Ridge(0.5).fit(terms[read], of_read).predict(terms[others])
    return vectors[place]


def _with_context(vectors: np.ndarray, row: np.ndarray) -> np.ndarray:
    """Each clause's vector plus that of its whole comment, which often says what a short clause is about."""
    vectors = normalize(vectors)
    of_comments = sparse.csr_matrix((np.ones(len(row)), (row, np.arange(len(row))))) @ vectors
    return normalize(vectors + normalize(of_comments)[row])


def _clustered(vectors: np.ndarray, count: int) -> KMeans:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # then there are fewer clusters
        return KMeans(count, n_init=10 if len(vectors) < 20_000 else 3, random_state=0).fit(vectors)


def _on_a_subject(clauses: Clauses, vectors: np.ndarray, count: int) -> np.ndarray:
    """Whether each clause is in a small cluster that shares some words. Exclamations and asides share few."""
    cluster = _clustered(vectors, max(1, min(3 * count, len(vectors) // 20))).labels_
    sharing = np.zeros(len(vectors))
    for inside in (cluster == number for number in np.unique(cluster)):
        telling = np.isin(clauses.content.spelled, clauses.content.telling(inside, 3))
        sharing[inside] = (clauses.content.has[inside][:, telling].getnnz(axis=1) > 0).mean()
    kept = sharing >= min(_LEAST_SHARING, np.median(sharing) / 2)
    return kept if kept.sum() >= max(FEWEST_CLAUSES, count) else np.ones(len(kept), bool)


def _name(words: list[str], taken: set[str]) -> str:
    """Its first words, as few as tell it from the others. One that is part of an earlier word says nothing new."""
    apart = [word for place, word in enumerate(words) if not any(word in one or one in word for one in words[:place])]
    separator = "、" if HAN_CHARACTER.search(words[0]) else ", "
    names = [separator.join(apart[:count])[:55] for count in range(2, _WORDS)]
    return next((name for name in names if name not in taken), f"{names[0]} {len(taken) + 1}")


def find_themes(texts: Sequence[str], count: int | None = None, on_progress: ProgressCallback = silent) -> Themes:
    """Without a `count`, more texts get more themes, from 3 to 10. A text can have several themes, or none."""
    if count is not None and not 2 <= count <= MOST_THEMES:
        raise TextClsError(Message("Ask for 2 to {most} themes.", most=MOST_THEMES))
    if sum(map(bool, texts)) > MOST_TEXTS:
        raise TextClsError(Message("Themes are found among {most:,} texts at most. Take a sample.", most=MOST_TEXTS))
    clauses = Clauses.of(texts, on_progress)
    if len(clauses.texts) < FEWEST_CLAUSES or len(set(clauses.texts)) < max(_FEWEST_DIFFERENT, count or 0):
        raise TextClsError(Message("These texts are too few, or say too little, to find themes in."))
    with_a_point = len(set(clauses.row))
    language = detect_language(clauses.texts[:: len(clauses.texts) // 500 + 1])
    if backbone := quick_backbone(language):
        vectors = _encoded(
            clauses.without_subject(),
            SentenceEncoder.on(backbone, resolve_device(default_device()), max_pieces=48),
            language,
            on_progress,
        )
    else:
        shared = clauses.content.has.getnnz(axis=0) >= min(2, clauses.content.has.getnnz(axis=0).max())
        vectors = _reduced(TfidfTransformer().fit_transform(clauses.content.has[:, shared]))
    vectors = _with_context(vectors, clauses.row)

    on_progress(Progress(Message("Finding the themes")))
    count = count or int(np.clip(round(np.sqrt(len(vectors) / 20)), 3, 10))
    on_a_subject = _on_a_subject(clauses, vectors, count)
    clauses = clauses.where(on_a_subject)
    vectors = vectors[on_a_subject]
    clusters = _clustered(vectors, count)
    closeness = (vectors * normalize(clusters.cluster_centers_)[clusters.labels_]).sum(axis=1)
    of_clauses = pd.DataFrame({"row": clauses.row, "cluster": clusters.labels_, "closeness": closeness})
    is_best = closeness == of_clauses.groupby("row")["closeness"].transform("max")
    is_clear = closeness >= _CLEAR * np.median(closeness)
    rows_of = of_clauses[is_best | is_clear].groupby("cluster")["row"].unique()

    themes: list[Theme] = []
    theme_of = np.full(len(vectors), -1)
    for cluster in sorted(rows_of.index, key=lambda cluster: -len(rows_of[cluster])):
        inside = clusters.labels_ == cluster
        central = np.flatnonzero(inside)[np.argsort(-closeness[inside], kind="stable")]
        words = clauses.content.telling(inside, _WORDS) or [
            clauses.content.spelled[clauses.content.columns_of(central[0])[0]]
        ]
        quotes = list(dict.fromkeys(clauses.texts[clause] for clause in central[: max(_EXAMPLES, len(central) // 4)]))
        examples = quotes[:: max(1, len(quotes) // _EXAMPLES)][:_EXAMPLES]  # the very nearest are all alike
        theme_of[inside] = len(themes)
        themes.append(
            Theme(_name(words, {theme.name for theme in themes}), words, examples, sorted(rows_of[cluster].tolist()))
        )
    return Themes(themes, clauses, vectors, theme_of, backbone.name if backbone else "", with_a_point)
