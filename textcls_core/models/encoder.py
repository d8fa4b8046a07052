"""From tokens to the ids that a network reads, in the way that its options ask for."""

from dataclasses import dataclass

import numpy as np

from textcls_core.models.batch import Batch
from textcls_core.models.network import Sizes
from textcls_core.models.options import Options
from textcls_core.text.chinese import Dictionary
from textcls_core.text.normalise import Language
from textcls_core.text.tokens import Tokens
from textcls_core.text.vocabulary import Vocabulary, bigram_keys, frequent_pairs, frequent_words, word_class_keys
from textcls_core.text.word_classes import is_negation


def wanted_tokens(tokens: Tokens, options: Options, language: Language) -> Tokens:
    """Without the words that the model skips."""
    return tokens.without(lambda word: options.drops(word, language))


def _pair_keys(tokens: Tokens, ids: np.ndarray, options: Options) -> np.ndarray:
    match options.pairing:
        case "bigram":
            return bigram_keys(tokens, ids)
        case "word-class":
            return word_class_keys(tokens, ids, options.share_decimals)
    return np.zeros_like(ids)


@dataclass(frozen=True)
class Encoder:
    options: Options
    vocabulary: Vocabulary
    dictionary: Dictionary = ()

    @classmethod
    def learn(cls, tokens: Tokens, options: Options, dictionary: Dictionary) -> "Encoder":
        words = frequent_words(tokens, options.vocabulary_size, options.min_count)
        keys = _pair_keys(tokens, Vocabulary(words, np.zeros(0, np.int64)).word_ids(tokens), options)
        return cls(
            options, Vocabulary(words, frequent_pairs(keys, options.max_pairs, options.min_pair_count)), dictionary
        )

    def sizes(self, classes: int) -> Sizes:
        return Sizes(len(self.vocabulary.words) + 1, len(self.vocabulary.pairs) + 1, classes)

    def encode(self, tokens: Tokens) -> Batch:
        ids = self.vocabulary.word_ids(tokens)
        pairs = self.vocabulary.pair_ids(_pair_keys(tokens, ids, self.options))
        marks = [
            (is_negation(word), not word[0].isalnum() and word != " ", len(form) > 1 and form.isupper())
            for word, form in zip(tokens.words, tokens.forms, strict=True)
        ]
        return Batch(ids, pairs, tokens.sentence, np.array(marks, bool).reshape(-1, 3)[tokens.form], tokens.lengths)
