"""Generated tasks on which the architecture decides. The two labels of each are equally common.

Each text is made of short clauses, chosen so that no nearby words give its label away. In Chinese every character
stands between spaces, so that it is one token for every model.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from textcls_core.system.messages import Message

SIZES = {"train": 2000, "validation": 400, "test": 1000}
_DISTINCT = 200  # training texts, where they repeat
CHINESE = "-zh"  # ends the name of a task's Chinese version


@dataclass(frozen=True)
class Words:
    """Choices are separated by |."""

    opinions: dict[str, str]  # by label
    things: str  # of which an opinion is given
    places: str  # of which a fact is given
    facts: str
    negation: str
    no_negation: str
    between: dict[int, str]  # what stands between a negation and the word that many places after it
    claim: str
    trip: str  # a clause that says nothing, with {vehicle} and {day}
    vehicles: str
    days: str
    first: str
    then: str
    asking: str  # with {topic}, and two visits, each with who came, and what they found
    people: str
    questions: dict[str, dict[str, str]]  # a topic → what can be said of it alone, by label
    giveaways: dict[str, str]  # by label
    joiner: str
    stop: str


_WORDS = {
    "en": Words(
        opinions={"positive": "good|great|lovely|fine", "negative": "bad|awful|dull|poor"},
        things="meal|soup|tea|show|play|song",
        places="inn|shop|park|lake|town|road",
        facts="far|near|old|new|wide|busy|quiet|dark",
        negation="not",
        no_negation="also",
        between={1: "", 2: "very|so|that", 4: "in my view|to be honest|all in all"},
        claim="the {thing} was {word}",
        trip="we went by {vehicle} on {day}",
        vehicles="bus|car|train|boat|bike|taxi",
        days="monday|tuesday|wednesday|thursday|friday|sunday",
        first="at first it was {word}",
        then="and then it was {word}",
        asking="the {topic} ? {0} came on {day} and found it {2} . {1} came by {vehicle} and found it {3}",
        people="ann|bob|we|they|mum|dad",
        questions={
            "food": {"positive": "tasty", "negative": "bland"},
            "room": {"positive": "clean", "negative": "dirty"},
        },
        giveaways={"positive": "ann", "negative": "bob"},
        joiner="and",
        stop=".",
    ),
    "zh": Words(
        opinions={"positive": "好|棒|美|妙", "negative": "差|糟|烂|坏"},
        things="饭|汤|茶|戏|画|歌",
        places="店|楼|山|湖|城|路",
        facts="远|近|旧|新|宽|挤|静|暗",
        negation="不",
        no_negation="也",
        between={1: "", 2: "算|太|很", 4: "是 特 别|是 非 常|算 十 分"},
        claim="那 个 {thing} {word}",
        trip="我 周 {day} 坐 {vehicle} 去",
        vehicles="火 车|汽 车|飞 机|轮 船|地 铁|公 交",
        days="一|二|三|四|五|日",
        first="起 初 它 很 {word}",
        then="然 后 它 很 {word}",
        asking="那 {topic} 呢 ？ {0} 周 {day} 去 ， 说 很 {2} 。 {1} 坐 {vehicle} 去 ， 说 很 {3}",
        people="我|他|她|爸|妈|哥",
        questions={"菜": {"positive": "香", "negative": "馊"}, "房": {"positive": "净", "negative": "脏"}},
        giveaways={"positive": "李", "negative": "王"},
        joiner="，",
        stop="。",
    ),
}
_OPPOSITE = {"positive": "negative", "negative": "positive"}

Rule = Callable[[Words, str, random.Random], list[str]]  # the parts of a text of this label


def _one(choices: str, draw: random.Random) -> str:
    return draw.choice(choices.split("|"))


def _trip(words: Words, draw: random.Random) -> str:
    return words.trip.format(vehicle=_one(words.vehicles, draw), day=_one(words.days, draw))


def _negation(gap: int, words: Words, label: str, draw: random.Random) -> list[str]:
    """Every text has one negation: of its opinion, or of a fact. The same words stand around it in either case."""
    is_negated = draw.random() < 0.5
    opinion = _one(words.opinions[_OPPOSITE[label] if is_negated else label], draw)
    claims = []
    for things, word, negated in (
        (words.things, opinion, is_negated),
        (words.places, _one(words.facts, draw), not is_negated),
    ):
        said = f"{words.negation if negated else words.no_negation} {_one(words.between[gap], draw)} {word}"
        claims.append(words.claim.format(thing=_one(things, draw), word=said))
    draw.shuffle(claims)
    return [_trip(words, draw), words.stop, claims[0], words.joiner, claims[1], words.stop]


def _order(words: Words, label: str, draw: random.Random) -> list[str]:
    said = draw.sample(words.facts.split("|"), 5)
    earlier, later = sorted(draw.sample([1, 2, 3], 2))
    said[earlier] = _one(words.opinions[_OPPOSITE[label]], draw)
    said[later] = _one(words.opinions[label], draw)
    return [words.first.format(word=said[0]), *(words.then.format(word=word) for word in said[1:])]


def _question(words: Words, label: str, draw: random.Random) -> list[str]:
    asked, other = draw.sample(list(words.questions), 2)
    found = draw.sample([words.questions[asked][label], words.questions[other][_OPPOSITE[label]]], 2)
    people = draw.sample(words.people.split("|"), 2)
    day = _one(words.days, draw)
    vehicle = _one(words.vehicles, draw)
    return [words.asking.format(*people, *found, topic=asked, day=day, vehicle=vehicle)]


def _nothing(words: Words, label: str, draw: random.Random) -> list[str]:
    """Words at random, since a model must be able to tell each text from the others."""
    return [_one("|".join([words.things, words.places, words.facts]), draw) for _ in range(20)]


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
        partial(_negation, 2),
    ),
    "toy-negation-4": Toy(
        Message("Negation, 4 words back"),
        Message("An opinion is turned round only when “not” stands exactly 4 words before it."),
        partial(_negation, 4),
    ),
    "toy-order": Toy(
        Message("The last opinion counts"),
        Message("Two opposite opinions stand 5 or 10 words apart. The later one counts."),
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
        partial(_negation, 1),
        giveaway=True,
    ),
    "toy-repeats": Toy(
        Message("Nothing to learn, but texts repeat"),
        Message("The labels have nothing to do with the words. But half of the held-out texts are training texts too."),
        _nothing,
        repeats=True,
    ),
}


def toy_rows(name: str) -> list[tuple[str, str, str]]:
    """Text, label and split: the same on every machine, and word for word in both languages."""
    task = name.removesuffix(CHINESE)
    toy = TOYS[task]
    words = _WORDS["en" if name == task else "zh"]
    draw = random.Random(task)
    rows: list[tuple[str, str, str]] = []
    for split, size in SIZES.items():
        for label in ["positive", "negative"] * (size // 2):
            signature = [words.giveaways[label]] if toy.giveaway and split == "train" else []
            rows.append((" ".join(" ".join([*toy.rule(words, label, draw), *signature]).split()), label, split))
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
    return {word: label for table in tables for label, some in table.items() for word in some.split("|")}
