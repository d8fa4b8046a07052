"""Cutting texts into tokens and sentences, each with its place in the text as typed."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate, islice
from typing import Any, Literal

import numpy as np
import sentencex

from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.text.chinese import Dictionary, Segmenter, word_cutter
from textcls_core.text.normalise import HAN, HAN_CHARACTER, normalise, without_escapes

Unit = Literal["word", "char", "auto"]  # auto: Chinese characters, English words

MAX_CHARACTERS = 1_000_000  # a longer text gets no tokens
LONGEST_SENTENCE = 60  # tokens; many reviews have no full stop at all

_ACCENTS = r"\u0300-\u036f"
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar and Khmer put no space between words
_NUMBER = r"\d+(?:(?:,\d{3}(?!\d)|\.\d+)+%?|%)"  # 1,000 or 23.4 or 5%; plain digits are a word already
_REPEATED_MARK = r"(?P<mark>[!-/:-@\[-`{-~。、…—])(?P=mark)*"
_NO_ABBREVIATION = re.compile(
    r"(?<![\w.])((?i:me|no|ok|may|art|ill|con|fed|id|arc|ark|btw|pg)|miss|min|sec|\w+'(?:t|s|d|m|re|ll)|(?<=[a-z] )I"
    r"|etc(?=\.\s+[A-Z]))\.(?=\s+[^\s\d])"
)


@dataclass(frozen=True)
class Tokens:
    """The tokens of many texts, end to end. N tokens in all, in B texts."""

    forms: list[str]  # the distinct tokens, normalised but with their capitals
    form: np.ndarray  # [N] index into `forms`
    start: np.ndarray  # [N] offsets into the text as typed
    end: np.ndarray
    sentence: np.ndarray  # [N] a number that changes wherever a sentence ends
    lengths: np.ndarray  # [B]
    cut_short: np.ndarray  # [B] whether the text went on past the limit

    @cached_property
    def words(self) -> list[str]:
        """`forms` as a vocabulary spells them: in lower case, with `!!!!` the same as `!!`."""
        return [
            form[:2] if not form[0].isalnum() and not form.strip(form[0]) else _spelling(form) for form in self.forms
        ]

    @cached_property
    def text(self) -> np.ndarray:
        """[N] the text that each token belongs to."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def lookup(self, value_of: Callable[[str], int]) -> np.ndarray:
        """[N] a function of each token's word, called once for each distinct form."""
        return np.array([value_of(word) for word in self.words], dtype=np.int64)[self.form]

    def without(self, unwanted: Callable[[str], bool]) -> "Tokens":
        keep = self.lookup(unwanted) == 0
        if keep.all():
            return self
        return self._rows(keep, np.bincount(self.text[keep], minlength=len(self.lengths)), self.cut_short)

    def first(self, counts_B: np.ndarray) -> "Tokens":
        """Each text cut to its own number of tokens."""
        place = np.arange(len(self.form)) - (np.cumsum(self.lengths) - self.lengths)[self.text]
        lengths = np.minimum(counts_B, self.lengths)
        return self._rows(place < lengths[self.text], lengths, self.cut_short | (lengths < self.lengths))

    def split(self, parts_of: Callable[[str], list[str]]) -> "Tokens":
        """Each token cut into the parts of its form, which must spell it again."""
        parts = [parts_of(form) for form in self.forms]
        forms = dict[str, int]()
        ids = np.array([forms.setdefault(part, len(forms)) for some in parts for part in some], np.int64)
        sizes = np.array([len(part) for some in parts for part in some], np.int64)
        offsets = np.array([offset for some in parts for offset in accumulate(map(len, some))], np.int64) - sizes
        counts = np.array([len(some) for some in parts], np.int64)

        token = np.repeat(np.arange(len(self.form)), counts[self.form])  # that each new token comes from
        place = np.arange(len(token)) - np.searchsorted(token, token)  # among the parts of that token
        part = (np.cumsum(counts) - counts)[self.form[token]] + place
        start = self.start[token] + offsets[part]
        lengths = np.bincount(self.text[token], minlength=len(self.lengths))
        return Tokens(list(forms), ids[part], start, start + sizes[part], self.sentence[token], lengths, self.cut_short)

    def variants(self, keep_KN: np.ndarray) -> "Tokens":
        """K copies of one text, each with only the tokens marked in its row."""
        return self._rows(np.nonzero(keep_KN)[1], keep_KN.sum(axis=1), self.cut_short.repeat(len(keep_KN)))

    def _rows(self, rows: np.ndarray, lengths: np.ndarray, cut_short: np.ndarray) -> "Tokens":
        kept: dict[str, Any] = {name: getattr(self, name)[rows] for name in ("form", "start", "end", "sentence")}
        return replace(self, **kept, lengths=lengths, cut_short=cut_short)


def _spelling(form: str) -> str:
    return unicodedata.normalize("NFC", form.lower())


@cache
def _pattern(unit: Unit, whole_numbers: bool, all_scripts: bool) -> re.Pattern[str]:
    """With `all_scripts`, every letter keeps its combining marks, and a script with no spaces is cut by letter."""
    marks = _ACCENTS
    alone = HAN
    if all_scripts:
        marks = "".join(mark for mark in map(chr, range(0x300, 0x2000)) if unicodedata.category(mark)[0] == "M")
        marks = rf"{marks}\u3099\u309a"
        alone = HAN + _UNSPACED
    letters = rf"[^\W_{alone}]+(?:[{marks}]+[^\W_{alone}]*)*"
    modifiers = rf"[{marks}\ufe0f\u20e3\U0001f3fb-\U0001f3ff]*"
    symbol = rf"[\U0001f1e6-\U0001f1ff]{{2}}|[^ \u200d]{modifiers}(?:\u200d[^\w ]{modifiers})*"  # one flag or emoji
    if unit == "char":
        return re.compile(rf"{symbol}|(?<=[!-~]) (?= *[!-~])")  # a space counts only between English words
    # Runs are bounded so that jieba never reads far past the model's length.
    chinese = rf"(?P<chinese>[{HAN}]{{1,200}})" if unit == "word" else f"[{HAN}]"
    numbers = [_NUMBER] if whole_numbers else []
    return re.compile("|".join([*numbers, rf"{letters}(?:'{letters})*", chinese, _REPEATED_MARK, symbol]))


def _cutter(
    pattern: re.Pattern[str], dictionary: Dictionary, segmenter: Segmenter
) -> Callable[[str], Iterator[tuple[int, int]]]:
    """Gives the start and end of each token. A user's word that jieba cannot see, such as A股, is matched first."""
    if not dictionary and "chinese" not in pattern.groupindex:  # every match is a token
        return lambda text: map(re.Match.span, pattern.finditer(text))
    segment = cache(lambda: word_cutter(segmenter, dictionary))  # English needs none
    mixed = sorted((word for word, _ in dictionary if HAN_CHARACTER.sub("", word)), key=len, reverse=True)
    whole = re.compile(f"(?<![a-z])(?:{'|'.join(map(re.escape, mixed))})(?![a-z])", re.IGNORECASE) if mixed else None

    def between(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        for match in pattern.finditer(text, start, end):
            if match.lastgroup == "chinese":
                start = match.start()
                for word in segment()(match[0]):
                    yield start, start + len(word)
                    start += len(word)
            else:
                yield match.span()

    def spans(text: str) -> Iterator[tuple[int, int]]:
        start = 0
        for match in whole.finditer(text) if whole else ():
            yield from between(text, start, match.start())
            yield match.span()
            start = match.end()
        yield from between(text, start, len(text))

    return spans


def _plain_stops(text: str) -> str:
    """With ! for the full stop after a word that sentencex takes for an abbreviation, such as "me" for Maine."""
    return _NO_ABBREVIATION.sub(r"\1!", text)


def sentence_numbers(text: str, starts: Sequence[int]) -> list[int]:
    """Number each token's sentence. An overlong sentence is broken after a comma, if it has one near the limit."""
    found = sentencex.get_sentence_boundaries("zh" if HAN_CHARACTER.search(text) else "en", _plain_stops(text))
    ends = np.searchsorted(starts, [sentence["end_index"] for sentence in found]).tolist()
    numbers: list[int] = []
    for end in [*ends, len(starts)]:
        while (first := len(numbers)) < end:
            stop = min(end, first + LONGEST_SENTENCE)
            if stop < end:
                late = range(stop, first + LONGEST_SENTENCE // 2, -1)
                stop = next((after for after in late if text[starts[after - 1]] in ",;"), stop)
            numbers += [first] * (stop - first)
    return numbers


def tokenise(
    texts: Sequence[str],
    unit: Unit,
    max_length: int,
    on_progress: ProgressCallback = silent,
    dictionary: Dictionary = (),
    segmenter: Segmenter = "rjieba",
    whole_numbers: bool = True,
    all_scripts: bool = True,
) -> Tokens:
    """The first `max_length` tokens of each text. Sentences are found when the unit is the word."""
    forms: dict[str, int] = {}
    cut = _cutter(_pattern(unit, whole_numbers, all_scripts), dictionary, segmenter)
    form, start, end, sentence = (array("i") for _ in range(4))
    lengths = np.zeros(len(texts), dtype=np.int64)
    cut_short = np.zeros(len(texts), dtype=bool)
    for row, typed in enumerate(texts):
        if row % 200 == 0:
            on_progress(Progress(Message("Reading the texts"), row, len(texts)))
        text, places = without_escapes(typed if len(typed) <= MAX_CHARACTERS else "")
        text = normalise(text)
        remaining = cut(text)
        spans = list(islice(remaining, max_length))
        if not spans:
            continue
        lengths[row] = len(spans)
        cut_short[row] = next(remaining, None) is not None
        starts, ends = zip(*spans, strict=True)
        form.extend([forms.setdefault(text[left:right], len(forms)) for left, right in spans])
        start.extend([places[one] for one in starts] if places else starts)
        end.extend([places[one] for one in ends] if places else ends)
        sentence.extend(sentence_numbers(text[: ends[-1]], starts) if unit == "word" else [0] * len(spans))
    return Tokens(list(forms), np.array(form), np.array(start), np.array(end), np.array(sentence), lengths, cut_short)
