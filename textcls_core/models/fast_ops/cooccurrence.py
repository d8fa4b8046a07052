"""The word–word edges of the text graph: positive PMI over sliding windows."""

import numpy as np
from scipy import sparse

from textcls_core.models.base.batch import Batch, row_ranges
from textcls_core.text.vocabulary import UNKNOWN

_TOKENS_AT_ONCE = 500_000
_COUNT_BITS = 8  # two tokens share fewer windows than a window is wide


def _window_counts(texts: Batch, words: int, window: int) -> tuple[sparse.csr_matrix, np.ndarray]:
    """n_ij for i < j, and n_i.

    No window is ever built. A window counts a word once, so give it to the word's first occurrence inside it: the
    token at p then stands for its word in the windows that start from first[p] to last[p]. Two tokens share the
    windows in which their ranges overlap, which takes one pass over the texts for each distance.
    """
    word = texts.words
    place = np.arange(len(texts.words))
    start = np.repeat(texts.starts, texts.lengths)
    first = np.maximum(place - window + 1, start)
    last = np.minimum(place, start + np.repeat(np.maximum(texts.lengths - window, 0), texts.lengths))
    for distance in range(1, window):
        repeats = np.flatnonzero(word[distance:] == word[:-distance])
        first[repeats + distance] = np.maximum(first[repeats + distance], repeats + 1)
    last[word == UNKNOWN] = -1

    first = first.astype(np.int32)
    last = last.astype(np.int32)
    meetings = [np.zeros(0, np.int64)]  # i, j and the windows shared, in one number: sorting those is quick
    for distance in range(1, window):
        shared = np.minimum(last[:-distance], last[distance:]) - np.maximum(first[:-distance], first[distance:]) + 1
        i = np.minimum(word[:-distance], word[distance:])
        j = np.maximum(word[:-distance], word[distance:])
        meetings.append(((i * words + j) << _COUNT_BITS | shared)[shared > 0])
    ordered = np.sort(np.concatenate(meetings))
    pair = ordered >> _COUNT_BITS
    new = np.flatnonzero(np.diff(pair, prepend=-1))
    counts = np.add.reduceat(ordered & (2**_COUNT_BITS - 1), new).astype(np.int32)
    rows = np.searchsorted(pair[new], np.arange(words + 1) * words)
    together = sparse.csr_matrix((counts, pair[new] % words, rows), shape=(words, words))
    return together, np.bincount(word, (last - first + 1).clip(min=0), words)


def positive_pmi(texts: Batch, words: int, window: int, min_windows: int) -> sparse.csr_matrix:
    """max(0, ln(n_ij · M / (n_i · n_j))) over the M windows, for pairs that share `min_windows` or more.

    A text shorter than the window is one window. Unknown words take up room in a window, but get no edge.
    """
    together = sparse.csr_matrix((words, words), dtype=np.int32)
    alone = np.zeros(words)
    for part in np.array_split(np.arange(len(texts)), min(len(texts), 1 + len(texts.words) // _TOKENS_AT_ONCE)):
        pairs, singles = _window_counts(texts.take(part), words, window)
        together = together + pairs
        alone = alone + singles
    n = together.tocoo()
    often = n.data >= min_windows
    i = n.row[often]
    j = n.col[often]
    windows = float(np.maximum(texts.lengths - window + 1, 1).sum())
    pmi = np.log(n.data[often] * windows / (alone[i] * alone[j]))
    upper = sparse.csr_matrix((pmi[pmi > 0], (i[pmi > 0], j[pmi > 0])), shape=(words, words), dtype=np.float32)
    return upper + upper.T


def strongest_neighbours(edges: sparse.csr_matrix, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each word's `count` heaviest edges, as [V, count] ids and weights, filled up with zeros."""
    degrees = np.diff(edges.indptr)
    word = np.repeat(np.arange(len(degrees)), degrees)
    order = np.lexsort((-edges.data, word))
    rank = row_ranges(np.zeros_like(degrees), degrees)
    ids = np.zeros((len(degrees), count), np.int32)
    weights = np.zeros((len(degrees), count), np.float16)
    top = rank < count
    ids[word[top], rank[top]] = edges.indices[order[top]]
    weights[word[top], rank[top]] = edges.data[order[top]]
    return ids, weights
