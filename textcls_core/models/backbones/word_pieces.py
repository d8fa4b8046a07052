"""From our tokens to a backbone's word pieces, and back.

Heatmaps and deletions work on our own tokens, which know their place in the text as typed. The tokens that are left are
spelled out as one text again, which the backbone's tokenizer cuts in its own way. Offsets tell which pieces belong to
which token: a long word has several, and one piece may cover several Chinese characters.

P counts the pieces of the longest text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from textcls_core.text.normalise import HAN_CHARACTER
from textcls_core.text.tokens import Tokens


@dataclass(frozen=True)
class Pieces:
    spellings: Sequence[Sequence[str]]  # of each text's tokens
    encodings: list[Any]  # the tokenizer's, one for each text
    padding: int
    prefix: str = ""  # was put before each text. Like [CLS], its pieces belong to no token

    def _offsets(self, text: int) -> list[tuple[int, int]]:
        """Where each piece is in the spelled text."""
        skipped = len(self.prefix)
        return [(max(0, start - skipped), max(0, end - skipped)) for start, end in self.encodings[text].offsets]

    @cached_property
    def mask_BP(self) -> np.ndarray:
        lengths = np.array([max(1, len(encoding)) for encoding in self.encodings])
        return np.arange(lengths.max()) < lengths[:, None]

    @cached_property
    def ids_BP(self) -> np.ndarray:
        ids_BP = np.full(self.mask_BP.shape, self.padding)
        for row, encoding in enumerate(self.encodings):
            ids_BP[row, : len(encoding)] = encoding.ids
        return ids_BP

    @cached_property
    def owners(self) -> sparse.csr_matrix:
        """[B·P, N] each piece's row shares 1 among its tokens. That of [CLS], [SEP] or padding is empty."""
        rows: list[int] = []
        columns: list[int] = []
        first = 0
        for text, spellings in enumerate(self.spellings):
            ends = np.cumsum([len(spelling) for spelling in spellings])
            for piece, (start, end) in enumerate(self._offsets(text)):
                if end > start:
                    low, high = np.searchsorted(ends, [start, end - 1], "right")
                    columns += range(first + low, first + high + 1)
                    rows += [text * self.mask_BP.shape[1] + piece] * (high - low + 1)
            first += len(spellings)
        shares = 1 / np.bincount(rows, minlength=1)[rows] if rows else np.zeros(0)
        return sparse.csr_matrix((shares, (rows, columns)), shape=(self.mask_BP.size, first), dtype=np.float32)

    def names(self, text: int) -> list[str]:
        """Each piece as it stands in the text. One that continues a word begins with ##."""
        encoding = self.encodings[text]
        spelled = "".join(self.spellings[text])
        names = []
        for name, (start, end) in zip(encoding.tokens, self._offsets(text), strict=True):
            prefix = "##" if name.startswith("##") else ""
            names.append(prefix + spelled[start:end].strip() or name)
        return names


class WordPieces:
    def __init__(self, tokenizer: Any, unknown: int | None, padding: int, positions: int) -> None:
        """`tokenizer` is a `tokenizers.Tokenizer`. It is set up here, and then only read, so threads can share it."""
        self.tokenizer = tokenizer
        self.unknown = unknown
        self.padding = padding
        self.most = positions - tokenizer.num_special_tokens_to_add(False)  # pieces of one text
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # It adds [CLS] and [SEP]. Left in the tokenizer, RoBERTa's would trim the offsets in `_cut` and again later.
        self.processor = tokenizer.post_processor
        tokenizer.post_processor = None
        tokenizer.encode_special_tokens = True  # a user's "[SEP]" is only text
        self.lower_case = not self.knows("A")  # bert-base-chinese has no capitals, yet does not lower them itself

    def _cut(self, text: str) -> Any:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def knows(self, form: str) -> bool:
        ids = self._cut(form).ids
        return bool(ids) and self.unknown not in ids

    def forms(self, tokens: Tokens) -> list[str]:
        return [form.lower() for form in tokens.forms] if self.lower_case else tokens.forms

    def spellings(self, tokens: Tokens) -> np.ndarray:
        """[N] each token with the space before it, if any. Chinese needs none, even where a word was deleted."""
        forms = self.forms(tokens)
        chinese = np.array([bool(HAN_CHARACTER.match(form)) for form in forms], bool)[tokens.form]
        apart = np.zeros(len(chinese), bool)
        apart[1:] = (tokens.start[1:] > tokens.end[:-1]) & (tokens.text[1:] == tokens.text[:-1])
        apart[1:] &= ~(chinese[1:] | chinese[:-1])
        spelled = np.array([[form, f" {form}"] for form in forms], object).reshape(-1, 2)
        return spelled[tokens.form, apart.astype(int)]

    def tokens_that_fit(self, spellings: Sequence[str], limit: int) -> int:
        """How many of a text's tokens begin within its first `limit` pieces."""
        offsets = self._cut("".join(spellings)).offsets
        if len(offsets) <= limit:
            return len(spellings)
        ends = np.cumsum([len(spelling) for spelling in spellings])
        return int(np.searchsorted(ends, offsets[limit - 1][1])) + 1

    def pieces(self, spellings: Sequence[Sequence[str]], limit: int, prefix: str = "") -> Pieces:
        """The first `limit` pieces of each text, between the backbone's own marks such as [CLS] and [SEP]."""
        limit = min(limit + len(self._cut(prefix.strip())), self.most)
        encodings = [self._cut(prefix + "".join(text)) for text in spellings]
        for encoding in encodings:
            encoding.truncate(limit)
        if self.processor:
            encodings = [self.processor.process(encoding) for encoding in encodings]
        return Pieces(spellings, encodings, self.padding, prefix)
