"""The words that say what a text is about, and those among them that set some texts apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.empty_cells import ADDRESS
from textcls_core.text.normalise import HAN_CHARACTER, without_escapes
from textcls_core.text.tokens import Tokens, tokenise
from textcls_core.text.word_classes import PartOfSpeech, is_negation, is_stop_word, part_of_speech, word_set

_TOKENS = 400  # read of one text
_EMPTY = word_set(
    """thing things way lot bit time times got get gets getting go goes going went gone make makes making say says said
    think thought know knew want wanted did does doing come came took take tell told try tried people just really ok
    okay yes oh let like quot nbsp hellip
    觉得 感觉 知道 东西 时候 可以 可能 应该 还有 就是 不是 还是 一下 一点 有点 比较 什么 怎么 真是 真的 实在
    结果 只能 只有 这么 那么 这种 看看 看到 出来 起来 大家 地方 情况 方面 问题 不能 不会 不要 不到 不了 不过
    根本 完全 简直 居然 竟然 总之 本来 一般 一样 特别 现在 发现 认为 希望 需要 所谓 只是 算是 算了 没什么 不知
    没想到 不得不 不如 总体 个人 确实 太 大 小 多 少"""
)


def is_content_word(word: str) -> bool:
    """A noun, verb or adjective that means something by itself. A single Chinese character must be an adjective."""
    if word in _EMPTY or is_stop_word(word) or "'" in word or not word[0].isalpha():
        return False
    part = part_of_speech(word)
    if not HAN_CHARACTER.match(word):
        return len(word) > 1 and part < PartOfSpeech.ADVERB and not is_negation(word)
    return part < PartOfSpeech.ADVERB if len(word) > 1 else part == PartOfSpeech.ADJECTIVE


def without_addresses(text: str) -> str:
    """Links, e-mail addresses and @names are taken out. A full stop or a comma that ends one stays in the text."""
    return ADDRESS.sub(lambda address: address[0][len(address[0].rstrip(".,;!?")) :], text)


def _spellings(texts: Sequence[str], tokens: Tokens) -> dict[str, str]:
    """Each word gets its commonest spelling in the texts. Capitals are kept only if it is never written without."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for form, text, start, end in zip(tokens.form, tokens.text, tokens.start, tokens.end, strict=True):
        counts[tokens.words[form]][texts[text][start:end]] += 1
    return {
        word: without_escapes(max(typed, key=lambda one: (one == one.lower(), typed[one])))[0]
        for word, typed in counts.items()
    }


@dataclass(frozen=True)
class ContentWords:
    words: np.ndarray  # as a vocabulary spells them: in lower case and in Simplified Chinese
    spelled: np.ndarray  # as the texts spell them, which is how they are shown
    has: sparse.csr_matrix  # [texts, words] 1 where the text has the word

    @classmethod
    def of(cls, texts: Sequence[str], on_progress: ProgressCallback = silent) -> Self:
        texts = [without_addresses(text) for text in texts]
        tokens = tokenise(texts, "word", _TOKENS, on_progress).without(lambda word: not is_content_word(word))
        used, column = np.unique(tokens.form, return_inverse=True)
        words, of_form = np.unique(np.array([tokens.words[form] for form in used], dtype=object), return_inverse=True)
        counts = sparse.csr_matrix((np.ones(len(column)), (tokens.text, of_form[column])), (len(texts), len(words)))
        spellings = _spellings(texts, tokens)
        return cls(words, np.array([spellings[word] for word in words], dtype=object), (counts > 0).astype(np.float32))

    def of_texts(self, wanted: np.ndarray) -> Self:
        return type(self)(self.words, self.spelled, self.has[wanted])

    def of_words(self, wanted: np.ndarray) -> Self:
        return type(self)(self.words[wanted], self.spelled[wanted], self.has[:, wanted])

    def columns_of(self, text: int) -> np.ndarray:
        """The columns of one text's words are read straight from the matrix, since slicing a row is slow."""
        return self.has.indices[self.has.indptr[text] : self.has.indptr[text + 1]]

    def telling(self, inside: np.ndarray, count: int) -> list[str]:
        """The words that are both common in the texts `inside` and commoner there than in the others."""
        here, elsewhere = (np.asarray(self.has[some].sum(axis=0)).ravel() for some in (inside, ~inside))
        share = here / max(inside.sum(), 1)
        other_share = (elsewhere + 0.5) / ((~inside).sum() + 1)
        lift = np.log((share + 1e-9) / other_share) if (~inside).any() else 1
        scores = share * lift * (here >= min(2, here.max(initial=0)))
        return [self.spelled[word] for word in np.argsort(-scores, kind="stable")[:count] if scores[word] > 0]
