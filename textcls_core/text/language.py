"""Telling Chinese and English from each other, and from other languages."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from textcls_core.system.messages import Message
from textcls_core.text.normalise import HAN, HAN_CHARACTER, normalise

Language = Literal["zh", "en", "mixed", "other"]
LANGUAGE_NAMES = {
    "zh": Message("Chinese"),
    "en": Message("English"),
    "mixed": Message("Chinese and English"),
    "other": Message("another language"),
}

_LATIN = "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f\u1e00-\u1eff"
_LATIN_WORD = re.compile(f"[{_LATIN}]+")
_KANA = re.compile("[\u3041-\u30fa]")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_LATIN}{HAN}]")
_LETTERS_OF_A_WORD = 4
# Six languages of the Latin alphabet are told by their commonest words:
# German, French, Spanish, Portuguese, Italian, Dutch.
_FOREIGN_WORDS = """der das und ist nicht ein eine ich sehr aber für mit auch dieser diese sich zu auf
    le les est et une je très pas mais que qui ce cette vraiment pour avec du des il un en
    el los las es una muy pero por esta este y para la de não muito uma é mas um
    è molto non che della questo di het een niet ik zeer maar deze"""
_ENGLISH_WORDS = "the and of to is it this that was not but i you my for with are be very so have on at as a in an by"
_FOREIGN = set(_FOREIGN_WORDS.split())
_ENGLISH = set(_ENGLISH_WORDS.split())


def language_of(text: str) -> Language | None:
    """The language of most of a text's words, or None if it has no letters."""
    start = normalise(text[:2000])
    words = _LATIN_WORD.findall(start)
    characters = len(HAN_CHARACTER.findall(start))
    kana = len(_KANA.findall(start))
    others = 0 if start.isascii() else len(_OTHER_LETTER.findall(start))
    is_japanese = kana > 1 and 3 * kana >= characters and kana + characters > len(words)
    if is_japanese or others > _LETTERS_OF_A_WORD * (characters + len(words)):
        return "other"
    if characters >= len(words):
        return "zh" if characters else None
    distinct = {word.lower() for word in words}
    return "other" if len(distinct & _FOREIGN) > max(1, len(distinct & _ENGLISH)) else "en"


def detect_language(texts: Sequence[str]) -> Language:
    """A language counts when it has at least a tenth of the texts."""
    found = Counter(filter(None, map(language_of, texts[:: max(1, len(texts) // 500)])))
    present = {language for language, count in found.items() if count >= 0.1 * found.total()}
    return "other" if "other" in present else "mixed" if len(present) > 1 else next(iter(present), "en")
