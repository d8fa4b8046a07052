"""Word vectors learned from the training texts."""

from typing import Literal

import numpy as np

from textcls_core.system.derived import Arrays
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.text.cache import cached_arrays

Algorithm = Literal["cbow", "skipgram"]

DEVIATION = 0.5
_TEXTS_PER_REPORT = 1000


def word_vectors(
    ids: np.ndarray,
    lengths: np.ndarray,
    shape: tuple[int, int],
    algorithm: Algorithm,
    window: int,
    passes: int,
    on_progress: ProgressCallback = silent,
) -> np.ndarray:
    """A table of `shape` for the texts in `ids`, centred and scaled. Id 0 and ids that never occur stay zero.

    The vectors do not depend on a job's seed, so jobs on one corpus share them.
    """

    def compute() -> Arrays:
        from gensim.models import Word2Vec

        table = np.zeros(shape, dtype=np.float32)
        counts = {index: count for index, count in enumerate(np.bincount(ids).tolist()) if index and count}
        if len(counts) < 2:
            return {"table": table}
        names = np.array([str(index) for index in range(shape[0])], dtype=object)
        texts = [names[text[text > 0]].tolist() for text in np.split(ids, np.cumsum(lengths)[:-1])]
        model = Word2Vec(vector_size=shape[1], window=window, sg=algorithm == "skipgram", min_count=1, workers=1)
        model.build_vocab_from_freq({names[index]: count for index, count in counts.items()})
        # Trained a part at a time, so that it can report and be stopped.
        parts = [texts[first : first + _TEXTS_PER_REPORT] for first in range(0, len(texts), _TEXTS_PER_REPORT)] * passes
        rates = np.linspace(0.025 if algorithm == "skipgram" else 0.05, 0.0001, len(parts) + 1)
        for step, part in enumerate(parts):
            on_progress(Progress(Message("Learning word vectors"), step, len(parts)))
            model.min_alpha_yet_reached = rates[step]  # or gensim logs a warning about a rate that it rounded
            model.train(part, total_examples=len(part), epochs=1, start_alpha=rates[step], end_alpha=rates[step + 1])
        vectors = model.wv[names[list(counts)].tolist()]
        vectors -= vectors.mean(axis=0)
        table[list(counts)] = vectors * (DEVIATION / vectors.std())
        return {"table": table}

    settings = ("word2vec", shape, algorithm, window, passes)
    return cached_arrays(settings, [ids.tobytes(), lengths.tobytes()], compute)["table"]
