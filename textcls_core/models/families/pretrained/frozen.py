"""A backbone that learns nothing. Its vector for a text stands beside the text's TF-IDF, under a linear SVM."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from textcls_core.models.backbones.vector_cache import VectorCache
from textcls_core.models.base.batch import Batch, like_lengths
from textcls_core.models.base.network import Output, Sizes, TrainingSet
from textcls_core.models.families.pretrained.featuriser import SpelledBatch
from textcls_core.models.families.pretrained.network import BackboneNetwork
from textcls_core.models.families.pretrained.options import FrozenOptions
from textcls_core.models.fast_ops.linear_fit import fit_lines
from textcls_core.models.layers.bags import ngram_bags
from textcls_core.models.layers.pooling import group_sum
from textcls_core.system.messages import Message, joined
from textcls_core.system.progress import Progress, ProgressCallback, silent


class FrozenEncoder(BackboneNetwork):
    options: FrozenOptions
    texts_to_time = 30
    centre: Tensor  # the mean of the training texts' vectors
    idf: Tensor

    def __init__(self, options: FrozenOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        self.max_pieces = options.max_pieces
        self.prefix = options.prefix
        self.register_buffer("centre", torch.zeros(self.encoder.width))
        self.register_buffer("idf", torch.ones(sizes.terms))
        self.output = nn.Linear(self.encoder.width, sizes.classes)
        self.term_weights = nn.Parameter(torch.zeros(sizes.terms, sizes.classes))

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        encoded = None if batch.cache else self.encoder(batch, self.pieces(batch), explain)
        means_BD = encoded.vectors_BD if encoded else self.vectors(batch)

        # Stage: centred
        vectors_BD = functional.normalize(means_BD - self.centre)  # v = (p − μ) / |p − μ|
        batch.probe.record("document", vectors_BD)

        # Stage: tf_idf
        bags = ngram_bags(batch, self.sizes)
        values_M = bags.tf_idf(batch, self.idf)  # x = (1 + ln count) · idf, of length 1
        values_M = values_M * bags.presence(batch)  # 1, except under a probe
        batch.probe.record("tf_idf", values_M)

        # Stage: output
        terms_MC = values_M.unsqueeze(1) * self.term_weights[batch.tensor(bags.term)]
        logits_BC = self.output(vectors_BD) + group_sum(terms_MC, batch.tensor(bags.text), len(batch))  # W [v ; x] + b

        return Output(logits_BC, encoded.tokens_N if encoded else None)

    def prepare(self, training: TrainingSet) -> None:
        from sklearn.svm import LinearSVC

        texts = training.texts
        vectors_BD = self.vectors(replace(texts, device=self.centre.device), training.on_progress)
        self.centre.copy_(vectors_BD.mean(0))
        vectors = functional.normalize(vectors_BD - self.centre).cpu().numpy()
        bags = ngram_bags(texts, self.sizes)
        self.idf.copy_(bags.idf())
        features = sparse.hstack([vectors, bags.matrix(bags.tf_idf(texts, bags.idf()))], format="csr", dtype=np.float64)

        training.on_progress(Progress(Message("Preparing the model")))
        svm = LinearSVC(C=self.options.c, random_state=training.seed, max_iter=5000)
        weights = torch.from_numpy(fit_lines(svm, features, training))
        if self.sizes.is_binary:  # one line between them, of which each class gets its side
            weights = torch.cat([-weights, weights]) / 2
        self.output.weight.data.copy_(weights[:, : self.encoder.width])
        self.term_weights.data.copy_(weights[:, self.encoder.width : -1].T)
        self.output.bias.data.copy_(weights[:, -1])

    @torch.no_grad()
    def vectors(self, texts: Batch, on_progress: ProgressCallback = silent) -> Tensor:
        """[B, D] the encoder's vectors. Each batch is cached as soon as it is done, so an interruption loses little."""
        assert isinstance(texts, SpelledBatch)
        spellings = texts.by_text
        cache = VectorCache(self.encoder.backbone)
        keys = [self._key(text) for text in spellings]
        found = cache.get(keys) if texts.cache else {}
        missing = np.array([row for row, key in enumerate(keys) if key not in found], np.int64)
        lengths = np.array([self.pieces_of([spellings[row]]).mask_BP.size for row in missing], np.int64)
        done = 0
        for rows in like_lengths(lengths, self.tokens_per_batch):
            on_progress(Progress(Message("Encoding the texts"), done, len(missing)))
            batch = texts.take(missing[rows])
            vectors = self.encoder(batch, self.pieces(batch)).vectors_BD.cpu().numpy()
            new = {keys[row]: vector for row, vector in zip(missing[rows], vectors, strict=True)}
            if texts.cache:
                cache.put(new)
            found |= new
            done += len(rows)
        return texts.tensor(np.stack([found[key] for key in keys]))

    def _key(self, spellings: Sequence[str]) -> bytes:
        return hashlib.sha256(f"{self.max_pieces}{self.prefix} {''.join(spellings)}".encode()).digest()[:16]

    def attention_remark(self, total: float) -> str:
        frozen = Message("The encoder is frozen, so its attention knows nothing of the labels. Occlusion does.")
        return joined([super().attention_remark(total), frozen])
