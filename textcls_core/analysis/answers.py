"""A model's answer for one text, with what a user should know before trusting it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textcls_core.errors import TextClsError
from textcls_core.models.batch import Batch
from textcls_core.models.trained import Trained
from textcls_core.progress import Report, silent
from textcls_core.text.normalise import LANGUAGE_NAMES, language_of
from textcls_core.text.tokens import MAX_CHARACTERS, Tokens
from textcls_core.text.vocabulary import UNKNOWN

MOSTLY_UNKNOWN = 0.5


@dataclass(frozen=True)
class Answer:
    """A text that cannot be classified has no label, and a `reason`."""

    label: Any
    probabilities: dict[Any, float]
    warnings: tuple[str, ...] = ()
    reason: str | None = None
    unfamiliar: bool = False  # in another language, or mostly unknown: its confidence is then no guide

    @property
    def ranked(self) -> list[tuple[Any, float]]:
        return sorted(self.probabilities.items(), key=lambda pair: -pair[1])

    @property
    def confidence(self) -> float | None:
        return self.probabilities.get(self.label)

    def checked(self, name: str = "The text") -> "Answer":
        if self.reason:
            raise TextClsError(f"{name} cannot be classified: {self.reason}.")
        return self


def unknown_shares(tokens: Tokens, batch: Batch) -> np.ndarray:
    """[B] the share of each text's words that the model never learned. Punctuation is not counted; no words is 1."""
    is_word = tokens.lookup(lambda word: word[0].isalnum()) > 0
    words = np.bincount(tokens.text[is_word], minlength=len(batch))
    unknown = np.bincount(tokens.text[is_word & (batch.words == UNKNOWN)], minlength=len(batch))
    return np.where(words > 0, unknown / np.maximum(words, 1), 1.0)


def answers_for(trained: Trained, texts: Sequence[str], tokens: Tokens, batch: Batch, rows: np.ndarray) -> list[Answer]:
    """Put words to the probabilities in `rows`."""
    unknown, last = unknown_shares(tokens, batch), np.cumsum(tokens.lengths) - 1
    answers = []
    for index, (text, row) in enumerate(zip(texts, rows.tolist(), strict=True)):
        if not tokens.lengths[index]:
            answers.append(Answer(None, {}, reason=_reason(text)))
            continue
        warnings = []
        if tokens.cut_short[index]:
            warnings.append(
                f"The text was cut short: the model reads {trained.options.max_length:,} tokens, "
                f"here the first {tokens.end[last[index]]:,} of {len(text):,} characters."
            )
        language = language_of(text)
        if language and trained.language not in (language, "mixed"):
            warnings.append(
                f"The text looks {LANGUAGE_NAMES[language]}, but the model learned {LANGUAGE_NAMES[trained.language]}: "
                f"{unknown[index]:.0%} of its tokens are unknown to the model."
            )
        elif unknown[index] == 1:
            warnings.append("The model knows none of the words in this text, so its answer means little.")
        elif unknown[index] > MOSTLY_UNKNOWN:
            warnings.append(f"{unknown[index]:.0%} of the text's tokens are unknown to the model.")
        label, unfamiliar = trained.labels[row.index(max(row))], bool(len(warnings) > tokens.cut_short[index])
        answers.append(Answer(label, dict(zip(trained.labels, row, strict=True)), tuple(warnings), None, unfamiliar))
    return answers


def _reason(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        return f"it has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
    return "it has no token that this model reads" if text.strip() else "it is empty"


def answer(trained: Trained, texts: Sequence[str], report: Report = silent) -> list[Answer]:
    tokens = trained.read(texts, report)
    batch = trained.encoder.encode(tokens)
    return answers_for(trained, texts, tokens, batch, trained.probabilities(batch, report))
