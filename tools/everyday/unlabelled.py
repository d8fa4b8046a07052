"""The unlabelled texts of a distilled model: short, about many subjects, and from training splits only."""

import random
import re

from textcls_core.data.corpus import named_corpus
from textcls_core.text.chinese import common_words
from textcls_core.text.tokens import tokenise
from textcls_core.text.vocabulary import frequent_words
from tools.everyday import identities, sentences
from tools.everyday.clauses import clauses_of, long_sentences_of

CLAUSES = {
    "zh": {"zh-reviews": 25_000, "sogou-news": 6000},
    "en": {"en-reviews": 8000, "yelp": 24_000, "20newsgroups": 3000},
}
_LONG_SENTENCES = 24_000  # of Yelp, whose reviews are nearer to everyday English than those of films
_RARE_WORDS = 12_000
_PERSON = ("", "", "人", "者")
WORDS = {"zh": 32_000, "en": 18_000}
_NEGATIONS = {
    "zh": (re.compile("很|非常|挺|比较|特别"), ["不", "不太", "一点也不", "并不"]),
    "en": (re.compile(r"\b(is|was|are|were|am|will|would) (?!not|never|no )"), [r"\1 not ", r"\1 never "]),
}
_NEGATED_COPIES = 3000


def _common_words(language: str) -> list[str]:
    if language == "zh":
        return common_words(WORDS[language])
    texts = [text for name in CLAUSES[language] for text in named_corpus(name).train.text]
    frequent = frequent_words(tokenise(texts, "word", 150), 2 * WORDS[language], 1)
    return [word for word in frequent if word.isalpha()][: WORDS[language]]


def pool(language: str) -> list[str]:
    """Clauses, negated copies of some, the teacher's sentences, common words alone and in a frame, and more."""
    draw = random.Random(0)
    clauses = [text for name, count in CLAUSES[language].items() for text in clauses_of(name).text[:count]]
    draw.shuffle(clauses)
    pattern, negations = _NEGATIONS[language]
    negated = [pattern.sub(draw.choice(negations), clause, 1) for clause in clauses if pattern.search(clause)]
    made = [*sentences.labelled(language).text, *identities.labelled(language).text]
    words = _common_words(language)
    frames = identities.IDENTITIES[language].statements.split("|")
    framed = [identities.filled(draw.choice(frames), term=word) for word in words]
    if language == "en":
        more = long_sentences_of("yelp")[:_LONG_SENTENCES]
    else:  # the student cuts a rare word into parts, and must learn that those seldom give an opinion
        rare = common_words(WORDS[language] + _RARE_WORDS)[WORDS[language] :]
        more = [identities.filled(draw.choice(frames), term=word + draw.choice(_PERSON)) for word in rare]
    return [*clauses, *negated[:_NEGATED_COPIES], *made, *made, *words, *framed, *more]
