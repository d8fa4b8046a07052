"""What the model on Label reads of each text. None of it depends on the labels, so it is worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from textcls_core.models.families.pretrained.sentence_encoder import SentenceEncoder, quick_backbone
from textcls_core.system.devices import default_device, resolve_device
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.language import Language
from textcls_core.text.tokens import tokenise

_TOKENS = 400  # that are read of one text
_TERMS = 100_000  # that are kept of all the texts
_ENCODER_READS = {"en": 1_000_000}  # characters of a file, which take it about two minutes
_ENCODER_READS_OF_OTHERS = 250_000


def _terms(texts: Sequence[str], on_progress: ProgressCallback = silent) -> Any:
    """For each text: its English words or Chinese characters, and their pairs."""
    tokens = tokenise(texts, "auto", _TOKENS, on_progress)
    words = np.array(tokens.words, dtype=object)[tokens.form]
    for some in np.split(words, np.cumsum(tokens.lengths)[:-1]):
        yield ["", *some, *map(" ".join, pairwise(some))]  # all share the empty term, so that there is always one


@dataclass(frozen=True)
class Features:
    """TF-IDF, beside an encoder's vector if one is on this machine and the texts are few enough."""

    rows: sparse.csr_matrix
    _tf_idf: TfidfVectorizer
    encoder: SentenceEncoder | None
    _centre: np.ndarray

    @classmethod
    def of(
        cls, texts: Sequence[str], language: Language, on_progress: ProgressCallback = silent, encode: bool = True
    ) -> Self:
        fewest = 3 if len(texts) > 200 else 1  # a term of one or two texts teaches nothing about the others
        tf_idf = TfidfVectorizer(analyzer=list, min_df=fewest, sublinear_tf=True, max_features=_TERMS, dtype=np.float32)
        rows = tf_idf.fit_transform(_terms(texts, on_progress))
        is_quick = encode and sum(map(len, texts)) <= _ENCODER_READS.get(language, _ENCODER_READS_OF_OTHERS)
        if not (backbone := is_quick and quick_backbone(language)):
            return cls(rows, tf_idf, None, np.zeros(0))
        encoder = SentenceEncoder.on(backbone, resolve_device(default_device()))
        vectors = encoder.vectors(texts, on_progress, cache=True)
        centre = vectors.mean(axis=0)
        return cls(sparse.hstack([rows, normalize(vectors - centre)], format="csr"), tf_idf, encoder, centre)

    def of_descriptions(self, descriptions: Sequence[str]) -> sparse.csr_matrix:
        rows = self._tf_idf.transform(_terms(descriptions))
        if self.encoder is None:
            return rows
        return sparse.hstack([rows, normalize(self.encoder.vectors(descriptions) - self._centre)], format="csr")
