"""What attention does with a phrase that a text says again. CAHAN's paper claims that it looks at it less."""

import re
from collections import defaultdict
from dataclasses import dataclass
from statistics import mean
from typing import Self

from textcls_core.explain.explanation import Explanation, Token
from textcls_core.system.messages import Message
from textcls_core.text.word_classes import is_stop_word

_LONGEST_PHRASE = 8  # tokens
_ALIKE = 5  # points of attention


def _by_sentence(explanation: Explanation) -> list[list[Token]]:
    return [
        [token for token in explanation.tokens if sentence.start <= token.start < sentence.end]
        for sentence in explanation.sentences
    ]


def _is_word(token: Token) -> bool:
    return token.text[0].isalnum()


def repeated_phrase(explanation: Explanation) -> str:
    """This is the longest of the phrases that most sentences have. It is empty if no two sentences share one."""
    sentences_with: dict[str, set[int]] = defaultdict(set)
    for number, tokens in enumerate(_by_sentence(explanation)):
        for first, start in enumerate(tokens):
            if is_stop_word(start.text.lower()):
                continue
            for token in tokens[first : first + _LONGEST_PHRASE]:
                if not _is_word(token):
                    break
                sentences_with[explanation.text[start.start : token.end].lower()].add(number)
    repeated = [phrase for phrase, sentences in sentences_with.items() if len(sentences) > 1]
    return max(repeated, key=lambda phrase: (len(sentences_with[phrase]), len(phrase)), default="")


def phrase_shares(explanation: Explanation, phrase: str) -> dict[int, float]:
    """For each sentence that has the phrase, by its number: the phrase's share of that sentence's word attention."""
    pattern = rf"(?<![a-z]){re.escape(phrase.strip())}(?![a-z])" if phrase.isascii() else re.escape(phrase.strip())
    shares = {}
    for number, sentence in enumerate(explanation.sentences, start=1):
        if phrase.strip() and (match := re.search(pattern, sentence.text, re.IGNORECASE)):
            start = sentence.start + match.start()
            end = sentence.start + match.end()
            shares[number] = sum(
                one.in_sentence or 0 for one in explanation.tokens if one.start < end and one.end > start
            )
    return shares


@dataclass(frozen=True)
class Change:
    """A phrase's share of attention, in whole percent, so that the verdict follows from the figures that are shown."""

    first: int  # in the first sentence that has it
    later: int  # the mean of the others

    @classmethod
    def of(cls, shares: dict[int, float]) -> Self:
        first, *later = shares.values()
        return cls(round(100 * first), round(100 * mean(later)))

    @property
    def fall(self) -> int:
        return self.first - self.later


def verdict(han: Change, cahan: Change) -> Message:
    """HAN has no context, so only a fall beyond HAN's can be the context's doing."""
    if abs(cahan.fall - han.fall) < _ALIKE:
        return Message("The two models behave alike, so this text does not support the paper's claim.")
    if cahan.fall <= 0:
        return Message("CAHAN's attention does not fall, so this text does not support the paper's claim.")
    if cahan.fall < han.fall:
        return Message("CAHAN's attention falls less than HAN's, so this text goes against the paper's claim.")
    return Message("CAHAN's attention falls more than HAN's, so this text agrees with the paper's claim.")
