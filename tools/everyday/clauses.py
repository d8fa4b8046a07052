"""Short stretches of the texts of a corpus, from its training split only."""

import random
import re

import pandas as pd

from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.corpus import named_corpus

_CLAUSE = {
    "zh": re.compile(r"(?<![^，。！？；,!?\s])[\u4e00-\u9fff]{3,14}(?:，[\u4e00-\u9fff]{2,10})?(?![^，。！？；,!?\s])"),
    "en": re.compile(r"(?:^|(?<=[.!?] )) ?[A-Z][a-z']*(?:,? [a-zI][a-z']*){1,14}[.!]"),
}
_LONG_SENTENCE = re.compile(r"(?<![^.!?\n])[^.!?\n]{30,140}[.!]")


def clauses_of(corpus: str) -> pd.DataFrame:
    """`text`, and the `label` of the whole text that it stands in. The order is random, and always the same."""
    rows = named_corpus(corpus).train
    pattern = _CLAUSE[CATALOGUE[corpus].language]
    texts = zip(rows.text, rows.label, strict=True)
    found = sorted({(clause.strip(), str(label)) for text, label in texts for clause in pattern.findall(text)})
    random.Random(0).shuffle(found)
    return pd.DataFrame(found, columns=["text", "label"]).drop_duplicates("text")


def long_sentences_of(corpus: str) -> list[str]:
    """English ones that are too long or too mixed for `clauses_of`, in a random order that is always the same."""
    found = {one.strip() for text in named_corpus(corpus).train.text for one in _LONG_SENTENCE.findall(text)}
    ordered = sorted(found - set(clauses_of(corpus).text))
    random.Random(0).shuffle(ordered)
    return ordered
