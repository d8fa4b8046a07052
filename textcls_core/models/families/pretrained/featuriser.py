"""Batches for a backbone. They carry each token's spelling, from which the backbone cuts its word pieces."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from textcls_core.models.backbones.loading import word_pieces
from textcls_core.models.backbones.word_pieces import WordPieces
from textcls_core.models.base.batch import Batch
from textcls_core.models.base.featuriser import BigramFeaturiser, Featuriser
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.tokens import Tokens


@dataclass(frozen=True)
class SpelledBatch(Batch):
    PER_TOKEN = (*Batch.PER_TOKEN, "spellings", "in_backbone")

    spellings: np.ndarray = field(kw_only=True)  # [N] strings
    in_backbone: np.ndarray = field(kw_only=True)  # [N] whether the backbone has pieces for the token

    @property
    def known(self) -> np.ndarray:
        return self.in_backbone | super().known

    @property
    def by_text(self) -> list[list[str]]:
        return [text.tolist() for text in np.split(self.spellings, self.starts[1:])]

    def as_bytes(self) -> bytes:
        return super().as_bytes() + "\0".join(self.spellings).encode()


class SpellingFeaturiser(Featuriser):
    @property
    def word_pieces(self) -> WordPieces:
        return word_pieces(self.options.pinned_backbone)

    def encode(self, tokens: Tokens) -> Batch:
        batch = super().encode(tokens)
        cutter = self.word_pieces
        known = np.array([cutter.knows(form) for form in cutter.forms(tokens)], bool)[tokens.form]
        arrays = {name: getattr(batch, name) for name in (*Batch.PER_TOKEN, "lengths")}
        return SpelledBatch(**arrays, spellings=cutter.spellings(tokens), in_backbone=known)


class FrozenFeaturiser(SpellingFeaturiser, BigramFeaturiser):
    """It also numbers the 1- and 2-grams, for TF-IDF."""

    def learn(self, tokens: Tokens) -> Self:
        return super().learn(tokens) if self.options.tfidf else self

    @property
    def max_length(self) -> int:
        return self.options.max_length if self.options.tfidf else min(self.options.max_pieces, self.word_pieces.most)

    def read(self, texts: Sequence[str], on_progress: ProgressCallback = silent, cache: bool = False) -> Tokens:
        tokens = super().read(texts, on_progress, cache)
        return tokens if self.options.tfidf else _within_pieces(tokens, self.word_pieces, self.max_length)


class TunedFeaturiser(SpellingFeaturiser):
    """The backbone brings its own vocabulary."""

    def learn(self, tokens: Tokens) -> Self:
        return self

    @property
    def max_length(self) -> int:
        return min(self.options.max_length, self.word_pieces.most)

    def read(self, texts: Sequence[str], on_progress: ProgressCallback = silent, cache: bool = False) -> Tokens:
        return _within_pieces(super().read(texts, on_progress, cache), self.word_pieces, self.max_length)


def _within_pieces(tokens: Tokens, cutter: WordPieces, limit: int) -> Tokens:
    """Without the tokens that the backbone would never see, so that the user is told of the cut."""
    if not len(tokens.lengths):
        return tokens
    texts = np.split(cutter.spellings(tokens), np.cumsum(tokens.lengths)[:-1])
    return tokens.first(np.array([cutter.tokens_that_fit(text.tolist(), limit) for text in texts]))
