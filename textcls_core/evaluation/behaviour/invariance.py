"""Small changes to a text that should not change its label. Each gives None where it has nothing to change."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from textcls_core.evaluation.behaviour.cases import Case, Tests
from textcls_core.system.messages import Message
from textcls_core.text.chinese import common_words
from textcls_core.text.language import language_of

CASES = 100  # of each test
_MARKS = re.compile(r"(?<!\d)[,.!?;]+(?=\s|$)|[，。！？；]+|(?<=[\u4e00-\u9fff])[,.!?;]+")
# Each list holds words that can stand in one another's place.
_NAMES_AND_PLACES = [
    words.split()
    for words in (
        "John James Michael David Robert Paul Peter George Richard Tom Steve Chris Daniel Kevin Ahmed Carlos Wei Raj",
        "Mary Sarah Jane Anna Susan Laura Emma Julia Helen Lisa Karen Alice Maria Emily Fatima Priya Mei Yuki",
        "London Paris Tokyo Chicago Boston Berlin Rome Moscow Sydney Toronto Seattle Cairo Delhi Beijing Lagos Lima",
        "America England France Germany Japan Italy Canada Russia India Spain Mexico Australia Brazil Egypt Kenya",
        "小明 小王 小李 小张 老王 老李 张三 李四 王先生 李先生 张先生 王小姐 李小姐 刘女士 陈老师",
        "北京 上海 广州 深圳 成都 杭州 南京 武汉 西安 重庆 天津 青岛 厦门 苏州 大连 长沙 沈阳 昆明",
        "美国 日本 韩国 英国 法国 德国 印度 俄罗斯 意大利 巴西 泰国 加拿大",
    )
]
_LIKE = {word.lower(): words for words in _NAMES_AND_PLACES for word in words}
_NAME_OR_PLACE = re.compile(f"(?<![a-z])(?:{'|'.join(_LIKE)})(?![a-z])", re.IGNORECASE | re.ASCII)
_IRRELEVANT = {
    "en": [
        "Today is Tuesday.",
        "I am writing this at my desk.",
        "It is about four o'clock.",
        "This is my second note.",
    ],
    "zh": ["今天是星期二。", "我是在桌子旁边写的。", "现在是下午四点。", "这是我写的第二条。"],
}


@cache
def _homophones() -> dict[str, list[str]]:
    """For each common character, the others with its sound and tone, as a pinyin keyboard offers them."""
    from pypinyin import Style, lazy_pinyin

    by_sound = defaultdict(list)
    for character in dict.fromkeys("".join(common_words(8000))):
        by_sound[lazy_pinyin(character, Style.TONE3)[0]].append(character)
    return {one: [other for other in alike if other != one][:3] for alike in by_sound.values() for one in alike}


def typo(text: str, draw: random.Random) -> str | None:
    """Two letters of a word change places. In Chinese, a character becomes another of the same sound."""
    if language_of(text) == "zh":
        if not (places := [place for place, character in enumerate(text) if _homophones().get(character)]):
            return None
        place = draw.choice(places)
        return text[:place] + draw.choice(_homophones()[text[place]]) + text[place + 1 :]
    places = [pair.start() for pair in re.finditer(r"(?<=[^\W\d])(?=([^\W\d])(?!\1)[^\W\d]{2})", text)]
    if not places:
        return None
    place = draw.choice(places)
    return text[:place] + text[place + 1] + text[place] + text[place + 2 :]


def punctuation(text: str, draw: random.Random) -> str | None:
    """The marks go, as in a hurried message. A text without any gets a full stop."""
    if not _MARKS.search(text):
        return text + ("。" if language_of(text) == "zh" else ".")
    return _MARKS.sub(" " if language_of(text) == "zh" else "", text).strip() or None


def name_or_place(text: str, draw: random.Random) -> str | None:
    if not (found := _NAME_OR_PLACE.findall(text)):
        return None
    old = draw.choice(found)
    new = draw.choice([word for word in _LIKE[old.lower()] if word.lower() != old.lower()])
    return _NAME_OR_PLACE.sub(lambda match: new if match[0] == old else match[0], text)


def irrelevant_sentence(text: str, draw: random.Random) -> str | None:
    if (language := language_of(text)) not in _IRRELEVANT:
        return None
    return " ".join(draw.sample([text, draw.choice(_IRRELEVANT[language])], 2))


CHANGES: dict[str, Callable[[str, random.Random], str | None]] = {
    Message("A typo"): typo,
    Message("Other punctuation"): punctuation,
    Message("Another name or place"): name_or_place,
    Message("An irrelevant sentence"): irrelevant_sentence,
}


def invariance_tests(texts: Sequence[str]) -> Tests:
    """Each from the first of these texts that it can change."""
    tests: Tests = {}
    for name, change in CHANGES.items():
        draw = random.Random(0)
        cases = tests.setdefault(name, [])
        for text in texts:
            if len(cases) < CASES and (changed := change(text, draw)):
                cases.append(Case(changed, original=text))
    return tests
