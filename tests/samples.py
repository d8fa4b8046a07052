"""Small invented corpora, in which one planted word decides the label."""

import csv
import functools
import os
import random

import pytest

from textcls_core import TextClassifier
from textcls_core.models.registry import MODELS

FILLER = {
    "en": [
        "the",
        "room",
        "we",
        "stayed",
        "in",
        "was",
        "near",
        "station",
        "and",
        "staff",
        "brought",
        "breakfast",
        "after",
        "morning",
        "with",
        "our",
        "bags",
    ],
    "zh": [
        "我们",
        "房间",
        "早餐",
        "前台",
        "位置",
        "附近",
        "晚上",
        "入住",
        "酒店",
        "服务员",
        "行李",
        "车站",
        "今天",
        "已经",
        "朋友",
        "一起",
    ],
}
LONG = bool(os.environ.get("TEXTCLS_TESTS_LONG"))  # set by `make test-long`
PLANTED = {
    "en": {"good": ["splendid", "lovely"], "bad": ["dreadful", "filthy"]},
    "zh": {"好评": ["满意", "舒适"], "差评": ["糟糕", "失望"]},
}
_TINY = {"embedding_size": 16, "hidden_size": 16, "filters": 12, "epochs": 4, "word2vec_passes": 2, "min_windows": 2}
_TINY |= {"batch_size": 16, "learning_rate": 0.03, "token_dropout": 0.05, "embedding_dropout": 0.1}


def as_long(*values):
    """Return a case of a parametrised test that only `make test-long` runs."""
    return pytest.param(*values, marks=pytest.mark.long)


def planted(count=160, language="en", seed=0):
    """Texts of two sentences, and their labels."""
    draw = random.Random(seed)
    space, stop = {"en": (" ", "."), "zh": ("", "。")}[language]
    texts, labels = [], []
    for number in range(count):
        label = list(PLANTED[language])[number % 2]
        sentences = [draw.choices(FILLER[language], k=draw.randint(3, 7)) for _ in range(2)]
        draw.choice(sentences).insert(draw.randint(1, 3), draw.choice(PLANTED[language][label]))
        texts.append(space.join(space.join(words).capitalize() + stop for words in sentences))
        labels.append(label)
    return texts, labels


def topics(count=240, seed=0):
    """Texts, and for each the list of the topics whose words it has."""
    draw = random.Random(seed)
    words = {"food": "soup", "noise": "loud", "price": "costly"}
    labels = [[topic for topic in words if draw.random() < 0.4] for _ in range(count)]
    texts = [draw.choices(FILLER["en"], k=7) + [words[topic] for topic in some] for some in labels]
    return [" ".join(draw.sample(text, len(text))) for text in texts], labels


def tiny_options(name, **changes):
    return {key: value for key, value in _TINY.items() if key in MODELS[name].offered} | changes


def tiny(name, seed=0, device="cpu", **changes):
    return TextClassifier(name, "quick", tiny_options(name, **changes), seed, device)


def trained(name, language="en"):
    return _trained_once(name, language)


@functools.cache
def _trained_once(name, language):
    return tiny(name).fit(*planted(language=language))


def flags(name, **changes):
    options = tiny_options(name, **changes)
    return ["--preset", "quick", *(word for key, value in options.items() for word in ("--set", f"{key}={value}"))]


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def planted_csv(path, count=160, language="en", header=("text", "label"), encoding="utf-8"):
    return write_csv(path, [header, *zip(*planted(count, language), strict=True)], encoding)


POINTS = {
    "delivery": ["the delivery was late", "late delivery again", "the delivery driver was late", "slow delivery"],
    "soup": ["the soup was cold", "cold soup", "my soup arrived cold", "the soup was salty and cold"],
    "price": ["the price is high", "high price", "a high price for a small portion", "the price went up"],
}


def complaints(count=120):
    """Each makes one or two points, among outbursts that make none. With the names of each one's points."""
    draw = random.Random(0)
    points = [draw.sample(list(POINTS), 1 + (row % 3 == 0)) for row in range(count)]
    ends = ["Awful!", "Never again.", "Terrible, really disappointed.", ""]
    texts = [
        f"{row}. " + ". ".join(draw.choice(POINTS[one]) for one in some) + f". {draw.choice(ends)}"
        for row, some in enumerate(points)
    ]
    return texts, points
