"""The training texts that a model finds most like another text. They often show where a mistake was learned."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from textcls_core.data.corpus import Corpus
from textcls_core.data.splits import text_hash
from textcls_core.evaluation.mistakes import document_vectors
from textcls_core.models.answers import classify
from textcls_core.models.trained import TrainedModel
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.training.seen import SeenTexts

# The most that are searched, in characters, so that the first search takes seconds. A backbone is far slower.
_MOST_CHARACTERS = 5_000_000
_MOST_WITH_BACKBONE = 100_000


@dataclass(frozen=True)
class TrainingTexts:
    trained: TrainedModel
    rows: pd.DataFrame  # text, label and text_hash of those that are searched
    vectors: Any  # [rows, D] of length 1, dense or sparse
    total: int  # of its training texts in the corpus

    @classmethod
    def of(
        cls, trained: TrainedModel, corpus: Corpus, seen: SeenTexts | None, on_progress: ProgressCallback = silent
    ) -> Self:
        rows = corpus.train[["text", "label"]].drop_duplicates("text")
        if seen is not None:
            rows = rows[seen.among(rows["text"])]
        if rows.empty:
            raise TextClsError(Message("The model was not trained on the texts of {name}.", name=corpus.name))
        sample = rows.sample(frac=1, random_state=0)
        most = _MOST_WITH_BACKBONE if trained.options.backbone_for(trained.language) else _MOST_CHARACTERS
        sample = sample[sample["text"].str.len().cumsum().shift(fill_value=0) < most]
        sample = sample[trained.read(sample["text"].tolist(), on_progress, cache=True).lengths > 0]
        vectors = normalize(document_vectors(trained, sample["text"].tolist(), on_progress, cache=True))
        return cls(trained, sample.assign(text_hash=sample["text"].map(text_hash)), vectors, len(rows))

    def most_like(self, text: str, count: int = 5) -> pd.DataFrame:
        """With `similarity`: the cosine between the two document vectors."""
        classify(self.trained, [text])[0].checked()
        vector = normalize(document_vectors(self.trained, [text]))
        similarity = safe_sparse_dot(self.vectors, vector.T, dense_output=True)[:, 0]
        nearest = np.argsort(-similarity, kind="stable")[: max(count, 0)]
        return self.rows.iloc[nearest].assign(similarity=similarity[nearest]).reset_index(drop=True)
