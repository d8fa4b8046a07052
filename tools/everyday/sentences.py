"""Everyday sentences labelled positive, negative or neutral, from which the teacher learns.

A language model wrote and labelled those in zh.csv and en.csv. More are put together from them by rule.
"""

import random
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

_MADE = 1200  # of each kind, before repeats are dropped
OPPOSITE = {"positive": "negative", "negative": "positive"}


@dataclass(frozen=True)
class Grammar:
    things: str  # separated by |, like the rest
    quality: str  # frames for a word that describes a thing
    no_quality: str
    feeling: str  # frames for a word that describes a person
    no_feeling: str
    contrast: str  # the second clause decides


GRAMMARS = {
    "en": Grammar(
        "It|That|The trip|The meal|My day|The lesson|This place|The work|The service|The journey|Her answer|The plan",
        "{thing} is {word}.|{thing} was very {word}.|{thing} was really {word}!|{thing} seems {word}"
        "|{thing} is so {word}",
        "{thing} is not {word}.|{thing} wasn't {word} at all.|{thing} isn't very {word}|{thing} was never {word}."
        "|{thing} is no longer {word}.|I don't think it is {word}.",
        "I am {word}.|I feel {word} today.|She was so {word}.|We are really {word}|I'm {word} now.",
        "I am not {word}.|I don't feel {word}.|He wasn't {word} at all.|We are not {word} any more"
        "|We are never {word}.",
        "{first}, but {second}.|Although {first}, {second}.|{first}, yet {second}.|{first}; however, {second}."
        "|Even though {first}, {second}.|{first} but {second}|{first}, but in the end {second}.",
    ),
    "zh": Grammar(
        "这个|那里|这次旅行|这顿饭|今天|这节课|这地方|这份工作|服务|这东西|他|整个过程",
        "{thing}很{word}。|{thing}真{word}！|{thing}太{word}了|{thing}特别{word}。|{thing}挺{word}的|{thing}{word}极了。",
        "{thing}不{word}。|{thing}一点也不{word}。|{thing}不太{word}|{thing}并不{word}。|{thing}从来不{word}。"
        "|{thing}一点都不{word}",
        "我很{word}。|我今天特别{word}。|她太{word}了。|我们都觉得很{word}|心里真{word}。",
        "我不{word}。|我一点也不{word}。|他并不{word}。|我不再{word}了|我们从来不{word}。",
        "{first}，但是{second}。|虽然{first}，但{second}。|{first}，不过{second}。|{first}，可是{second}"
        "|尽管{first}，{second}。|{first}，可{second}。|本来{first}，结果{second}。|{first}，然而{second}。",
    ),
}


def _clause(sentence: str) -> str:
    clause = sentence.rstrip(".!。！")
    return clause if clause.startswith(("I ", "I'")) else clause[0].lower() + clause[1:]


def labelled(language: str) -> pd.DataFrame:
    """`text`, `label` and `written`: the written sentences, and those made from them by rule."""
    written = pd.read_csv(Path(__file__).with_name(f"{language}.csv"))
    grammar = GRAMMARS[language]
    is_word = written.kind.isin(["quality", "feeling"])
    draw = random.Random(0)
    words = written[is_word].to_numpy().tolist()
    rows = written.loc[~is_word, ["text", "label"]].to_numpy().tolist()

    def one_of(choices: str) -> str:
        return draw.choice(choices.split("|"))

    for _ in range(_MADE):
        for negated in (False, True):
            word, label, kind = draw.choice(words)
            frame = one_of(getattr(grammar, f"no_{kind}" if negated else kind))
            rows.append([frame.format(thing=one_of(grammar.things), word=word), OPPOSITE[label] if negated else label])

    simple = [(_clause(text), label) for text, label in rows if not {",", "，"} & set(text)]
    clauses = {side: [text for text, label in simple if label == side] for side in OPPOSITE}
    for _ in range(_MADE):
        label = draw.choice(list(OPPOSITE))
        first = draw.choice(clauses[OPPOSITE[label]])
        second = draw.choice(clauses[label])
        text = one_of(grammar.contrast).format(first=first, second=second)
        rows.append([text[0].upper() + text[1:], label])
    table = pd.DataFrame(rows, columns=["text", "label"])
    return table.assign(written=table.index < (~is_word).sum()).drop_duplicates("text")
