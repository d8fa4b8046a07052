"""The unlabelled texts of a distilled model: short, about many subjects, and from training splits only."""

import random
import re

from textcls_core.data.corpus import named_corpus
from textcls_core.experiments.everyday import sentences
from textcls_core.text.chinese import common_words
from textcls_core.text.tokens import tokenise
from textcls_core.text.vocabulary import frequent_words

CLAUSES = {
    "zh": {"zh-reviews": 9000, "sogou-news": 9000},
    "en": {"en-reviews": 3000, "yelp": 7000, "20newsgroups": 2000},
}
WORDS = {"zh": 32_000, "en": 18_000}
_SHORT_CLAUSE = {
    "zh": re.compile(r"(?<=[，。！？；,!?\s])[\u4e00-\u9fff]{4,14}(?=[，。！？；,!?\s])"),
    "en": re.compile(r"(?<=[.!?] ) ?[A-Z][a-z']*(?:,? [a-zI][a-z']*){2,9}[.!]"),
}
_NEGATIONS = {
    "zh": (re.compile("很|非常|挺|比较|特别"), ["不", "不太", "一点也不", "并不"]),
    "en": (re.compile(r"\b(is|was|are|were|am|will|would) (?!not|never|no )"), [r"\1 not ", r"\1 never "]),
}
_NEGATED_COPIES = 2000


def pool(language: str) -> list[str]:
    """Clauses, negated copies of some, the teacher's own kind of sentence, and single words."""
    draw, clauses, everything = random.Random(0), [], []
    for name, count in CLAUSES[language].items():
        texts = named_corpus(name).train.text.tolist()
        found = sorted({clause.strip() for text in texts for clause in _SHORT_CLAUSE[language].findall(text)})
        draw.shuffle(found)
        clauses += found[:count]
        everything += texts
    pattern, negations = _NEGATIONS[language]
    negated = [pattern.sub(draw.choice(negations), clause, 1) for clause in clauses if pattern.search(clause)]
    if language == "zh":
        words = common_words(WORDS[language])
    else:
        frequent = frequent_words(tokenise(everything, "word", 150), 2 * WORDS[language], 1)
        words = [word for word in frequent if word.isalpha()][: WORDS[language]]
    made = sentences.labelled(language).text.tolist()
    return [*clauses, *negated[:_NEGATED_COPIES], *made, *made, *words, *words]  # min_count needs each word twice
