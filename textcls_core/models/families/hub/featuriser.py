"""A hub classifier reads each text exactly as it was typed. Our tokens only say which parts can be deleted."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Protocol

import numpy as np

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.families.hub.loading import tokenizer_of
from textcls_core.models.families.pretrained.featuriser import SpelledBatch
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.normalise import HAN_CHARACTER
from textcls_core.text.tokens import MAX_CHARACTERS, Tokens


@dataclass(frozen=True)
class TypedTokens(Tokens):
    typed: list[tuple[str, str]] = field(kw_only=True)  # for each form: what stood before it, and its own characters

    @classmethod
    def of(cls, tokens: Tokens, texts: Sequence[str], cuts_start: bool) -> "TypedTokens":
        """What stands before the first token and after the last is kept, except where the text was cut."""
        distinct: dict[tuple[str, str, str], int] = {}
        numbers = []
        for text, (first, last) in zip(texts, _spans(tokens), strict=True):
            if first == last:
                continue
            is_cut = tokens.cut_short[tokens.text[first]]
            ends = [tokens.start[first] if is_cut and cuts_start else 0, *tokens.end[first:last].tolist()]
            if cuts_start or not is_cut:
                ends[-1] = len(text)
            for form, start, before, end in zip(tokens.form[first:last], tokens.start[first:last], ends, ends[1:]):  # noqa: B905
                numbers.append(
                    distinct.setdefault((tokens.forms[form], text[before:start], text[start:end]), len(distinct))
                )
        kept = tokens.start, tokens.end, tokens.sentence, tokens.lengths, tokens.cut_short
        forms = [key[0] for key in distinct]
        typed = [key[1:] for key in distinct]
        return cls(forms, np.array(numbers, np.int64), *kept, typed=typed)

    def spellings(self) -> np.ndarray:
        """[N] each token with what stood before it. Where tokens were deleted, a space stands, except in Chinese."""
        spelled = []
        for first, last in _spans(self):
            reached = 0
            for form, start, end in zip(
                self.form[first:last], self.start[first:last], self.end[first:last], strict=True
            ):
                gap, word = self.typed[form]
                if start - len(gap) != reached:
                    gap = " " if reached and (gap or word[0].isalnum()) and not HAN_CHARACTER.match(word) else ""
                spelled.append(gap + word)
                reached = end
        return np.array(spelled, object)


def _spans(tokens: Tokens) -> list[tuple[int, int]]:
    """Where each text's tokens begin and end."""
    return list(pairwise([0, *np.cumsum(tokens.lengths).tolist()]))


def _last(tokens: Tokens, counts_B: np.ndarray) -> Tokens:
    """Return each text cut to its own number of tokens, counted from its end."""
    keep = np.arange(len(tokens.form)) >= (np.cumsum(tokens.lengths) - counts_B)[tokens.text]
    kept = {name: getattr(tokens, name)[keep] for name in ("form", "start", "end", "sentence")}
    return replace(tokens, **kept, lengths=counts_B, cut_short=counts_B < tokens.lengths)


class Reader(Protocol):
    """What a featuriser asks of a model's own tokenizer."""

    limit: int  # pieces of one text
    cuts_start: bool

    def fits(self, text: str) -> bool: ...

    def knows(self, word: str) -> bool: ...


class HubFeaturiser(Featuriser):
    @property
    def tokenizer(self) -> Reader:
        return tokenizer_of(self.options.pinned_backbone)

    @property
    def max_length(self) -> int:
        return self.tokenizer.limit

    @property
    def cuts_start(self) -> bool:
        return self.tokenizer.cuts_start

    def read(self, texts: Sequence[str], on_progress: ProgressCallback = silent, cache: bool = False) -> Tokens:
        """Without the tokens that the classifier would never see, so that the user is told of the cut."""
        texts = [text.encode(errors="replace").decode() for text in texts]  # a tokenizer refuses half of a character
        if self.cuts_start:
            return TypedTokens.of(self._last_tokens(texts, on_progress, cache), texts, cuts_start=True)
        tokens = super().read(texts, on_progress, cache)
        counts = [
            self._count_read(text, tokens.end[first:last])
            for text, (first, last) in zip(texts, _spans(tokens), strict=True)
        ]
        return TypedTokens.of(tokens.first(np.array(counts, np.int64)), texts, cuts_start=False)

    def _last_tokens(self, texts: Sequence[str], on_progress: ProgressCallback, cache: bool) -> Tokens:
        whole = Featuriser(self.options.model_copy(update={"max_length": MAX_CHARACTERS}), self.language)
        tokens = whole.read(texts, on_progress, cache)
        counts = [
            self._count_read_at_end(text, tokens.end[first:last])
            for text, (first, last) in zip(texts, _spans(tokens), strict=True)
        ]
        return _last(tokens, np.array(counts, np.int64))

    def _count_read_at_end(self, text: str, ends: np.ndarray) -> int:
        """Count the tokens that fit, the one that the limit falls in, and one more, which decides how that is cut."""
        fits = self.tokenizer.fits
        if not len(ends) or fits(text):
            return len(ends)
        last_unread = bisect_left(ends, True, key=lambda end: fits(text[end:]))
        return min(len(ends), len(ends) - last_unread + 1)

    def _count_read(self, text: str, ends: np.ndarray) -> int:
        """The tokens that fit, and the one that the limit falls in."""
        fits = self.tokenizer.fits
        if not len(ends) or fits(text[: ends[-1]]):
            return len(ends)
        return bisect_left(ends, True, key=lambda end: not fits(text[:end])) + 1

    def encode(self, tokens: Tokens) -> Batch:
        assert isinstance(tokens, TypedTokens)
        batch = super().encode(tokens)
        knows = self.tokenizer.knows
        known = np.array([knows(word) for _, word in tokens.typed], bool)[tokens.form]
        arrays = {name: getattr(batch, name) for name in (*Batch.PER_TOKEN, "lengths")}
        return SpelledBatch(**arrays, spellings=tokens.spellings(), in_backbone=known)
