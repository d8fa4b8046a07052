"""The classic baselines. scikit-learn fits them; their weights then live in tensors, like every other model's.

The terms are 1- and 2-grams: of characters for Chinese, of words for English.
The shapes' letters are explained in base/batch.py; M counts the distinct terms of all the texts.
"""

from itertools import islice
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes, TrainingSet
from textcls_core.models.families.classic.options import LinearOptions, NeighbourOptions, TermOptions
from textcls_core.models.fast_ops.linear_fit import ALWAYS, fit_lines
from textcls_core.models.layers.bags import Bags, ngram_bags
from textcls_core.models.layers.pooling import group_sum
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

SURFACE_COUNTS = 4  # negations, punctuation, capitals, length
SURFACE_SCALE = 0.1  # brings ln(1 + count) to the size of a TF-IDF value


class TermModel(Network):
    pads = False
    idf: Tensor

    def __init__(self, options: TermOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        self.terms = sizes.terms
        self.register_buffer("idf", torch.ones(self.terms))

    def bags(self, texts: Batch) -> Bags:
        return ngram_bags(texts, self.sizes)

    def document_vectors(self, batch: Batch) -> sparse.csr_matrix:
        """[B, terms] TF-IDF."""
        bags = self.bags(batch)
        return bags.matrix(bags.tf_idf(batch, self.idf))


class LinearModel(TermModel):
    """logits = Σ over terms of value · weight + bias."""

    options: LinearOptions

    def __init__(self, options: LinearOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        columns = 1 if sizes.is_binary else sizes.classes  # two classes need one line between them
        self.weight = nn.Parameter(torch.zeros(self.terms + SURFACE_COUNTS * options.surface, columns))
        self.bias = nn.Parameter(torch.zeros(columns))

    def values(self, texts: Batch, bags: Bags) -> Tensor:
        """[M] TF-IDF, or for NB-SVM only whether the term is there."""
        if self.options.method == "nb-svm":
            return texts.tensor(np.ones(len(bags.term)))
        return bags.tf_idf(texts, self.idf.to(texts.device))

    @staticmethod
    def surface_counts(texts: Batch) -> np.ndarray:
        counts = np.column_stack([np.add.reduceat(texts.marks, texts.starts, dtype=np.int64), texts.lengths])
        return SURFACE_SCALE * np.log1p(counts)

    def prepare(self, training: TrainingSet) -> None:
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

        options = self.options
        texts = training.texts
        bags = self.bags(texts)
        self.idf.copy_(bags.idf())
        features = bags.matrix(self.values(texts, bags)).astype(np.float64)
        if options.surface:
            features = sparse.hstack([features, self.surface_counts(texts)], format="csr")
        c = options.c / 5 if self.sizes.multi_label else options.c  # a rare label is easily overfitted
        svm = LinearSVC(C=c, random_state=training.seed, max_iter=5000)
        if options.method == "nb-svm":
            questions = islice(training.yes_or_no(), 1 if self.sizes.is_binary else 0, None)
            lines = np.array([np.append(*_nb_svm(svm, features, *question)) for question in questions])
        else:
            model = svm if options.method == "svm" else LogisticRegression(C=c, max_iter=1000)
            lines = fit_lines(model, features, training)
        self.weight.data.copy_(torch.from_numpy(lines[:, :-1].T))
        self.bias.data.copy_(torch.from_numpy(lines[:, -1]))

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        # Stage: ngrams
        bags = self.bags(batch)  # each distinct term, with its count

        # Stage: tf_idf
        values_M = self.values(batch, bags)  # x = (1 + ln count) · idf, of length 1; for NB-SVM, x = 1
        values_M = values_M * bags.presence(batch)  # 1, except under a probe
        batch.probe.record("tf_idf", values_M)

        # Stage: weights
        weights_MC = self.weight[batch.tensor(bags.term)]

        # Stage: sum
        terms_MC = values_M.unsqueeze(1) * weights_MC
        bias_BC = self.bias.expand(len(batch), -1)
        if self.options.surface:  # these counts belong to the whole text
            bias_BC = bias_BC + batch.tensor(self.surface_counts(batch)) @ self.weight[self.terms :]
        margins_BC = group_sum(terms_MC, batch.tensor(bags.text), len(batch)) + bias_BC

        # Stage: output
        return Output(self.logits(margins_BC))

    def logits(self, margins: Tensor) -> Tensor:
        return torch.cat([-margins, margins], dim=1) / 2 if self.sizes.is_binary else margins


def _nb_svm(svm: Any, present: sparse.csr_matrix, wanted: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, float]:
    """Wang and Manning's SVM on features scaled by r = ln((p / |p|) / (q / |q|)), with r folded into the weights."""
    if wanted.all():
        return np.zeros(present.shape[1]), ALWAYS
    p = 1 + np.asarray(present[wanted].sum(axis=0)).ravel()
    q = 1 + np.asarray(present[~wanted].sum(axis=0)).ravel()
    r = np.log((p / p.sum()) / (q / q.sum()))
    svm.fit(present @ sparse.diags(r), wanted, counts)
    return r * svm.coef_[0], svm.intercept_[0]


class NearestNeighbours(TermModel):
    """The training texts most alike by cosine vote, each with its similarity. It keeps their TF-IDF vectors."""

    options: NeighbourOptions
    term_starts: Tensor  # the training matrix, terms × texts, in CSR form
    texts: Tensor
    values: Tensor
    labels: Tensor
    class_weights: Tensor

    def __init__(self, options: NeighbourOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        if sizes.multi_label:
            raise TextClsError(Message("knn gives one label to each text. For several, choose svm or tfidf-lr."))
        for name in ("term_starts", "texts", "labels"):
            self.register_buffer(name, torch.zeros(0, dtype=torch.int32))
        self.register_buffer("values", torch.zeros(0))
        self.register_buffer("class_weights", torch.ones(sizes.classes))

    def _load_from_state_dict(self, state: dict[str, Tensor], *arguments: Any) -> None:
        for name in ("term_starts", "texts", "values", "labels"):  # their lengths depend on the training texts
            if name in state:
                getattr(self, name).resize_(state[name].shape)
        super()._load_from_state_dict(state, *arguments)
        self.training_matrix().check_format(full_check=True)  # SciPy would follow a bad index out of its memory
        if not len(self.labels) or not 0 <= self.labels.min() <= self.labels.max() < self.sizes.classes:
            raise ValueError("labels")

    def training_matrix(self) -> sparse.csr_matrix:
        stored = (part.cpu().numpy() for part in (self.values, self.texts, self.term_starts))
        return sparse.csr_matrix(tuple(stored), shape=(self.terms, len(self.labels)))

    def prepare(self, training: TrainingSet) -> None:
        bags = self.bags(training.texts)
        matrix = bags.matrix(bags.tf_idf(training.texts, bags.idf()).half().float()).T.tocsr()
        arrays = {"term_starts": matrix.indptr, "texts": matrix.indices, "values": matrix.data}
        state = {name: torch.from_numpy(array) for name, array in (arrays | {"labels": training.labels}).items()}
        self.load_state_dict(state | {"idf": bags.idf(), "class_weights": torch.from_numpy(training.class_weights)})

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        cosines = batch.tensor((self.document_vectors(batch) @ self.training_matrix()).toarray())
        nearest, which = cosines.topk(min(self.options.neighbours, len(self.labels)))
        if batch.probe.presence_N is not None:
            nearest = self.cosines_by_term(which.cpu().numpy(), batch)
        votes_BC = nearest.new_zeros(len(batch), self.sizes.classes).scatter_add(1, self.labels[which].long(), nearest)
        votes_BC = votes_BC * self.class_weights
        return Output(votes_BC / votes_BC.sum(1, keepdim=True).clamp(min=1e-12))

    def cosines_by_term(self, nearest_BK: np.ndarray, batch: Batch) -> Tensor:
        """[B, K] the same cosines as sums over the terms that two texts share, so that a probe reaches each term."""
        bags = self.bags(batch)
        theirs_MK = self.training_matrix()[bags.term[:, None], nearest_BK[bags.text]].toarray()
        ours_M = bags.tf_idf(batch, self.idf) * bags.presence(batch)
        return group_sum(ours_M.unsqueeze(1) * batch.tensor(theirs_MK), batch.tensor(bags.text), len(batch))
