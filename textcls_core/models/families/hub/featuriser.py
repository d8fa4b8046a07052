"""A hub classifier reads each text exactly as it was typed. Our tokens only say which parts can be deleted."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.families.hub.loading import HubTokenizer, tokenizer_of
from textcls_core.models.families.pretrained.featuriser import SpelledBatch
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.normalise import HAN_CHARACTER
from textcls_core.text.tokens import Tokens


@dataclass(frozen=True)
class TypedTokens(Tokens):
    typed: list[tuple[str, str]] = field(kw_only=True)  # for each form: what stood before it, and its own characters

    @classmethod
    def of(cls, tokens: Tokens, texts: Sequence[str]) -> "TypedTokens":
        distinct: dict[tuple[str, str, str], int] = {}
        numbers = []
        for text, (first, last) in zip(texts, _spans(tokens), strict=True):
            ends = [0, *tokens.end[first:last].tolist()]
            ends[-1] = ends[-1] if last == first or tokens.cut_short[tokens.text[first]] else len(text)
            for form, start, before, end in zip(tokens.form[first:last], tokens.start[first:last], ends, ends[1:]):  # noqa: B905
                numbers.append(
                    distinct.setdefault((tokens.forms[form], text[before:start], text[start:end]), len(distinct))
                )
        kept = tokens.start, tokens.end, tokens.sentence, tokens.lengths, tokens.cut_short
        forms, typed = [key[0] for key in distinct], [key[1:] for key in distinct]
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


class HubFeaturiser(Featuriser):
    @property
    def tokenizer(self) -> HubTokenizer:
        return tokenizer_of(self.options.pinned_backbone)

    @property
    def max_length(self) -> int:
        return self.tokenizer.limit

    def read(self, texts: Sequence[str], report: ProgressCallback = silent, cache: bool = False) -> Tokens:
        """Without the tokens that the classifier would never see, so that the user is told of the cut."""
        texts = [text.encode(errors="replace").decode() for text in texts]  # a tokenizer refuses half of a character
        tokens = super().read(texts, report, cache)
        counts = [
            self._count_read(text, tokens.end[first:last])
            for text, (first, last) in zip(texts, _spans(tokens), strict=True)
        ]
        return TypedTokens.of(tokens.first(np.array(counts, np.int64)), texts)

    def _count_read(self, text: str, ends: np.ndarray) -> int:
        """The tokens that fit, and the one that the limit falls in."""
        fits = self.tokenizer.fits
        if not len(ends) or fits(text[: ends[-1]]):
            return len(ends)
        return bisect_left(ends, True, key=lambda end: not fits(text[:end])) + 1

    def encode(self, tokens: Tokens) -> Batch:
        assert isinstance(tokens, TypedTokens)
        batch, knows = super().encode(tokens), self.tokenizer.knows
        known = np.array([knows(word) for _, word in tokens.typed], bool)[tokens.form]
        arrays = {name: getattr(batch, name) for name in (*Batch.PER_TOKEN, "lengths")}
        return SpelledBatch(**arrays, spellings=tokens.spellings(), in_backbone=known)
