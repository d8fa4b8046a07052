"""From texts to the ids that a network reads. Tokens keep their offsets, which lead back to the characters."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Sizes
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.cache import cached_tokens
from textcls_core.text.chinese import Dictionary
from textcls_core.text.language import Language
from textcls_core.text.tokens import Tokens, tokenise
from textcls_core.text.vocabulary import Vocabulary, bigram_keys, frequent_pairs, frequent_words
from textcls_core.text.word_classes import is_negation

_NO_PAIRS = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Featuriser:
    """Gives each token the id of its word. A family may skip some words, or give each token a second id: its pair."""

    options: Any
    language: Language
    dictionary: Dictionary = ()
    vocabulary: Vocabulary = field(default_factory=lambda: Vocabulary([], _NO_PAIRS))

    @property
    def max_length(self) -> int:
        """What a text is cut to."""
        return self.options.max_length

    def skips(self, word: str) -> bool:
        return False

    def pair_keys(self, tokens: Tokens, ids: np.ndarray) -> np.ndarray:
        """[N] a number that stands for each token's pair; 0 where it has none."""
        return np.zeros_like(ids)

    def pairs_to_keep(self, keys: np.ndarray) -> np.ndarray:
        """The training texts' pair keys that get an id, sorted."""
        return _NO_PAIRS

    def read(self, texts: Sequence[str], on_progress: ProgressCallback = silent, cache: bool = False) -> Tokens:
        cut = cached_tokens if cache else tokenise
        options = self.options
        spelling = (self.dictionary, options.segmenter, options.whole_numbers, self.language == "other")
        tokens = cut(texts, options.unit, options.max_length, on_progress, *spelling)
        return self.split_unknown(tokens.without(self.skips))

    def split_unknown(self, tokens: Tokens) -> Tokens:
        if not (self.options.split_unknown and self.vocabulary.words):
            return tokens
        whole = {word for word, _ in self.dictionary}
        tokens = tokens.split(lambda form: [form] if form in whole else self.vocabulary.known_parts(form))
        return tokens.first(np.full(len(tokens.lengths), self.options.max_length))

    def learn(self, tokens: Tokens) -> Self:
        """A copy, with the vocabulary of these training tokens."""
        words = frequent_words(tokens, self.options.vocabulary_size, self.options.min_count)
        if not words:
            raise TextClsError(
                Message(
                    "No token occurs {min_count} times in the training texts. Give more texts, or lower min_count.",
                    min_count=self.options.min_count,
                )
            )
        ids = Vocabulary(words, _NO_PAIRS).word_ids(tokens)
        pairs = self.pairs_to_keep(self.pair_keys(tokens, ids))
        return replace(self, vocabulary=Vocabulary(words, pairs))

    def sizes(self, classes: int) -> Sizes:
        return Sizes(len(self.vocabulary.words) + 1, len(self.vocabulary.pairs) + 1, classes)

    def encode(self, tokens: Tokens) -> Batch:
        ids = self.vocabulary.word_ids(tokens)
        pairs = self.vocabulary.pair_ids(self.pair_keys(tokens, ids))
        marks = [
            (is_negation(word), not word[0].isalnum() and word != " ", len(form) > 1 and form.isupper())
            for word, form in zip(tokens.words, tokens.forms, strict=True)
        ]
        return Batch(ids, pairs, tokens.sentence, np.array(marks, bool).reshape(-1, 3)[tokens.form], tokens.lengths)


class BigramFeaturiser(Featuriser):
    """A token's pair is the token with the next one. The option `bigrams` says how many are kept."""

    def pair_keys(self, tokens: Tokens, ids: np.ndarray) -> np.ndarray:
        return bigram_keys(tokens, ids) if self.options.bigrams else np.zeros_like(ids)

    def pairs_to_keep(self, keys: np.ndarray) -> np.ndarray:
        return frequent_pairs(keys, self.options.bigrams, self.options.min_count)
