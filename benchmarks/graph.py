"""Building the 20 Newsgroups graph."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import torch

from benchmarks.measuring import prepared, show, timed
from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import TrainingSet
from textcls_core.models.fast_ops.cooccurrence import positive_pmi


def pmi_in_a_dictionary(texts: Batch, window: int, min_windows: int) -> dict[tuple[int, int], float]:
    alone: Counter[int] = Counter()
    together: Counter[tuple[int, int]] = Counter()
    windows = 0
    for text in np.split(texts.words, texts.starts[1:]):
        words = text.tolist()
        for start in range(max(1, len(words) - window + 1)):
            inside = sorted(set(words[start : start + window]) - {0})
            alone.update(inside)
            together.update(combinations(inside, 2))
            windows += 1
    pmi = {(i, j): math.log(n * windows / (alone[i] * alone[j])) for (i, j), n in together.items() if n >= min_windows}
    return {pair: value for pair, value in pmi.items() if value > 0}


def graph(device: torch.device) -> None:
    """The whole graph, with its TF-IDF edges and normalisation, against the dictionary's word pairs alone."""
    network, texts, labels = prepared("gcn-attention", "20newsgroups", "full", device)
    window = network.options.kernel_size
    min_windows = network.options.min_windows
    ours = timed(lambda: network.prepare(TrainingSet(texts, labels, 0, None, np.ones(20))))  # type: ignore[arg-type]
    show("Building the graph of 20newsgroups", f"{ours.seconds:.1f} s", ours)
    theirs = timed(lambda: pmi_in_a_dictionary(texts, window, min_windows))
    show("Its baseline, which counts pairs in a dictionary", f"{theirs.seconds:.1f} s")
    edges = positive_pmi(texts, network.sizes.words, window, min_windows)
    np.testing.assert_allclose(np.ravel(edges[*np.array(list(theirs.value)).T]), list(theirs.value.values()), atol=1e-5)
    assert edges.nnz == 2 * len(theirs.value)
