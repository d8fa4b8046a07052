"""What kind of word a word is: its part of speech, and whether it negates or is a stop word."""

from enum import IntEnum

from textcls_core.text.chinese import dictionary_tags
from textcls_core.text.normalise import HAN_CHARACTER


class PartOfSpeech(IntEnum):
    NOUN = 0
    VERB = 1
    ADJECTIVE = 2
    ADVERB = 3
    OTHER = 4


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_JIEBA_CLASSES = {"n": PartOfSpeech.NOUN, "v": PartOfSpeech.VERB, "a": PartOfSpeech.ADJECTIVE, "d": PartOfSpeech.ADVERB}

# The dictionary has one tag for each word, and for these it is not their everyday one.
CHINESE_ADVERBS = word_set("很 较 十分 有点 有些 没 别 好好 越 格外 尤其 稍 略 颇")

_ENGLISH_LISTS = {
    PartOfSpeech.OTHER: word_set(
        """a an the this that these those some any each every no all both either neither i me my mine you your yours
        he him his she her hers it its we us our ours they them their theirs who whom whose which what something
        anything nothing everything and or but nor if because although though while whether unless than as of in on at
        by for with without about against between into through during before after above below to from up down out off
        over under since until one two three four five six seven eight nine ten"""
    ),
    PartOfSpeech.VERB: word_set(
        """be am is are was were been have has had do does did done can could will would shall should may might must
        go goes went gone get gets got make makes made take takes took taken see sees saw seen say says said know
        knows knew known think thinks thought come comes came give gives gave given find finds found tell tells told
        feel feels felt leave left keep kept seem seems want wants like likes love loves hate hates need needs try
        tries use buy bought pay paid eat ate watch recommend enjoy let put become became write wrote written"""
    ),
    PartOfSpeech.ADVERB: word_set(
        """not never very too so quite rather just also even still already again always often sometimes ever almost
        here there now then soon well however perhaps maybe yet once how when where why more most less least"""
    ),
    PartOfSpeech.ADJECTIVE: word_set(
        """good better best bad worse worst great poor nice fine new old big small large little long short high low
        young real true false right wrong easy hard slow fast cheap clean dirty dull funny happy sad stupid strong
        weak hot cold fresh rude boring amazing interesting excellent brilliant lovely friendly silly ugly perfect"""
    ),
}
_ENGLISH_SUFFIXES = {
    PartOfSpeech.ADVERB: ("ly",),
    PartOfSpeech.ADJECTIVE: ("ous", "ful", "less", "able", "ible", "ive", "ish", "ical", "ic", "est"),
    PartOfSpeech.VERB: ("ing", "ed", "ize", "ise", "ify", "n't"),
}
_NEGATIONS = word_set("no not never none nothing nobody neither nor cannot without hardly 不 没 无 未 别 非 勿 没有")
_CHINESE_STOP_WORDS = word_set(
    """的 地 得 了 着 过 是 在 和 与 及 或 而 但 但是 就 都 也 还 又 很 不 没有 我 你 他 她 它 我们 你们 他们 这 那 这个
    那个 这样 一个 有 把 被 对 从 到 为 以 于 之 其 啊 吧 吗 呢 呀 因为 所以 如果 虽然 而且 然后"""
)


def part_of_speech(word: str, adverb_list: bool = True) -> PartOfSpeech:
    """Chinese: the dictionary's tag. English: a word list, then a suffix. Other words are taken for nouns."""
    if adverb_list and word in CHINESE_ADVERBS:
        return PartOfSpeech.ADVERB
    if HAN_CHARACTER.match(word):
        return _JIEBA_CLASSES.get(dictionary_tags().get(word, "n")[0], PartOfSpeech.OTHER)
    if not word[0].isalpha():
        return PartOfSpeech.OTHER
    for part, words in _ENGLISH_LISTS.items():
        if word in words:
            return part
    for part, suffixes in _ENGLISH_SUFFIXES.items():
        if len(word) > 4 and word.endswith(suffixes):
            return part
    return PartOfSpeech.NOUN


def is_negation(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't") or word.startswith("不")


def is_stop_word(word: str) -> bool:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return word in _CHINESE_STOP_WORDS or word in ENGLISH_STOP_WORDS
