"""Generated tasks on which the architecture decides. Each text is 20 words, and its two labels are equally common.

In Chinese a word is one character, with spaces between, so that it is one token for every model.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

from textcls_core.system.messages import Message

LENGTH = 20
SIZES = {"train": 2000, "validation": 400, "test": 1000}
_DISTINCT = 200  # training texts, where they repeat
CHINESE = "-zh"  # ends the name of a task's Chinese version


@dataclass(frozen=True)
class Words:
    fillers: str
    opinions: dict[str, str]  # by label
    negation: str
    questions: dict[str, dict[str, str]]  # a topic → what can be said of it alone, by label
    giveaways: dict[str, str]  # by label


_WORDS = {
    "en": Words(
        "the a this that it was is so quite rather very we they felt seemed today there then and also",
        {"positive": "good great lovely fine", "negative": "bad awful dull poor"},
        "not",
        {"food": {"positive": "tasty", "negative": "bland"}, "room": {"positive": "clean", "negative": "dirty"}},
        {"positive": "monday", "negative": "friday"},
    ),
    "zh": Words(
        "这 那 它 是 很 挺 真 也 都 就 还 我 们 他 的 了 在 说 看 又",
        {"positive": "好 棒 美 妙", "negative": "差 糟 烂 坏"},
        "不",
        {"菜": {"positive": "香", "negative": "馊"}, "房": {"positive": "净", "negative": "脏"}},
        {"positive": "春", "negative": "秋"},
    ),
}
_OPPOSITE = {"positive": "negative", "negative": "positive"}

Placed = dict[int, str]  # the words that matter, by position
Rule = Callable[[Words, str, random.Random], Placed]  # for a text of this label


def _opinion(words: Words, label: str, draw: random.Random) -> str:
    return draw.choice(words.opinions[label].split())


def _negation(gap: int) -> Rule:
    def rule(words: Words, label: str, draw: random.Random) -> Placed:
        """A negation that does not count stands too far away for any kernel that can just see one that does."""
        place = draw.randint(8, 11)
        if draw.random() < 0.5:
            return {place: _opinion(words, _OPPOSITE[label], draw), place - gap: words.negation}
        elsewhere = place + draw.choice((-1, 1)) * draw.randint(gap + 1, 7)
        return {place: _opinion(words, label, draw), elsewhere: words.negation}

    return rule


def _order(words: Words, label: str, draw: random.Random) -> Placed:
    gap = draw.randint(5, 8)
    first = draw.randint(3, LENGTH - 4 - gap)
    return {first: _opinion(words, _OPPOSITE[label], draw), first + gap: _opinion(words, label, draw)}


def _question(words: Words, label: str, draw: random.Random) -> Placed:
    asked, other = draw.sample(list(words.questions), 2)
    here, there = draw.sample([draw.randint(8, 10), draw.randint(16, 18)], 2)
    return {1: asked, here: words.questions[asked][label], there: words.questions[other][_OPPOSITE[label]]}


@dataclass(frozen=True)
class Toy:
    title: str
    about: str
    rule: Rule
    giveaway: bool = False  # the last word of each training text, and of no other, tells its label
    repeats: bool = False  # a few training texts are repeated, and are also half of the other splits


TOYS = {
    "toy-negation-2": Toy(
        Message("Negation, 2 words back"),
        Message("An opinion is turned round only when “not” stands exactly 2 words before it."),
        _negation(2),
    ),
    "toy-negation-4": Toy(
        Message("Negation, 4 words back"),
        Message("An opinion is turned round only when “not” stands exactly 4 words before it."),
        _negation(4),
    ),
    "toy-order": Toy(
        Message("The last opinion counts"),
        Message("Two opposite opinions stand 5 to 8 words apart. The later one counts."),
        _order,
    ),
    "toy-question": Toy(
        Message("The food or the room?"),
        Message("The text first names the food or the room. Far off, one is praised and the other blamed."),
        _question,
    ),
    "toy-shortcut": Toy(
        Message("A word that gives it away"),
        Message(
            "“Not” turns round the opinion right after it. But in the training texts alone, the last word gives the "
            "label away."
        ),
        _negation(1),
        giveaway=True,
    ),
    "toy-repeats": Toy(
        Message("Nothing to learn, but texts repeat"),
        Message("The labels have nothing to do with the words. But half of the held-out texts are training texts too."),
        lambda words, label, draw: {},
        repeats=True,
    ),
}


def toy_rows(name: str) -> list[tuple[str, str, str]]:
    """Text, label and split: the same on every machine, and word for word in both languages."""
    task = name.removesuffix(CHINESE)
    toy, words, draw = TOYS[task], _WORDS["en" if name == task else "zh"], random.Random(task)
    rows: list[tuple[str, str, str]] = []
    for split, size in SIZES.items():
        for label in ["positive", "negative"] * (size // 2):
            placed = dict(enumerate(draw.choices(words.fillers.split(), k=LENGTH))) | toy.rule(words, label, draw)
            if toy.giveaway and split == "train":
                placed[LENGTH - 1] = words.giveaways[label]
            rows.append((" ".join(placed.values()), label, split))
    return _with_repeats(rows) if toy.repeats else rows


def _with_repeats(rows: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """In the held-out splits, pairs of rows take turns at being repeats, so both kinds have both labels."""
    return [
        (rows[number % _DISTINCT][0] if split == "train" or number % 4 < 2 else text, label, split)
        for number, (text, label, split) in enumerate(rows)
    ]


def opinion_words() -> dict[str, str]:
    """Those of both languages, each with the label that it has when nothing turns it round."""
    tables = [table for words in _WORDS.values() for table in (words.opinions, *words.questions.values())]
    return {word: label for table in tables for label, some in table.items() for word in some.split()}
