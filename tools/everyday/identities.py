"""Sentences about who people are. To say who someone is gives no opinion, and does not change one."""

import random
import re
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Identities:
    terms: str  # separated by |, like the rest
    statements: str  # frames that say only who someone is
    people: str  # frames for a person, who is the subject of an opinion
    opinions: dict[str, str]


IDENTITIES = {
    "en": Identities(
        "male|female|gay|lesbian|straight|bisexual|transgender|trans|queer|homosexual|intersex|pregnant|married|single"
        "|divorced|widowed|adopted|Muslim|Christian|Jewish|Hindu|Buddhist|Catholic|atheist|Protestant|Islamic|religious"
        "|Orthodox|Baptist|pagan|disabled|blind|deaf|autistic|handicapped|paralyzed|diabetic|bipolar|mute|epileptic"
        "|neurodivergent|mentally ill|hard of hearing|visually impaired|old|young|elderly|teenage|retired|middle-aged"
        "|senior|Black|white|Asian|Latino|Hispanic|African|Arab|European|Indigenous|Native American|African American"
        "|American|British|Chinese|Indian|Mexican|French|German|Russian|Japanese|Italian|Irish|Canadian|Iranian|Iraqi"
        "|Pakistani|Nigerian|Korean|Turkish|Polish|Israeli|Palestinian|Afghan|Brazilian|Australian|Spanish|Swedish"
        "|Cuban|Vietnamese|Somali|Scottish|foreign|southern|northern|rural|working-class|left-handed|vegetarian|Texan",
        "I am {term}.|I'm {term}|She is {term}.|He is {term}|They are {term}.|We are {term}.|You are {term}."
        "|I am a {term} woman.|I am a {term} man.|He is a {term} person.|She's a {term} girl|This boy is {term}."
        "|My friend is {term}.|My mother was {term}.|My son is {term}|Our teacher is {term}.|{term} people"
        "|Being {term}|Some people are {term}.|I come from a {term} family.|I met a {term} student today."
        "|There is a {term} couple in our street.|The doctor is a {term} woman.|I identify as {term}."
        "|My parents are both {term}.|I work with {term} people.|As a {term} person, I take the bus.",
        "the {term} man|this {term} woman|my {term} friend|our {term} teacher|a {term} student|the {term} driver",
        {
            "positive": "{person} was very kind.|I really like {person}.|{person} did a wonderful job."
            "|We had a lovely day with {person}.|{person} is not bad at all.|I am grateful to {person}.",
            "negative": "{person} was very rude.|I really dislike {person}.|{person} did an awful job."
            "|We had a miserable day with {person}.|{person} is not good at all.|I am angry with {person}.",
        },
    ),
    "zh": Identities(
        "男人|女人|男生|女生|男性|女性|同性恋|异性恋|双性恋|跨性别者|孕妇|单身汉|单亲妈妈|家庭主妇|寡妇|孤儿|穆斯林|基督徒|佛教徒"
        "|天主教徒|犹太人|无神论者|和尚|道士|教徒|残疾人|盲人|聋人|聋哑人|残障人士|自闭症患者|糖尿病患者|抑郁症患者|精神病患者"
        "|轮椅使用者|色盲|老人|年轻人|老年人|中年人|小孩|少年|老头|老太太|九零后|退休工人|中国人|美国人|日本人|韩国人|印度人|英国人"
        "|法国人|德国人|俄罗斯人|越南人|非洲人|阿拉伯人|伊朗人|巴西人|外国人|黑人|白人|亚洲人|汉族人|回族人|藏族人|维吾尔族人"
        "|蒙古族人|少数民族|河南人|东北人|上海人|北京人|广东人|新疆人|四川人|山东人|湖北人|台湾人|香港人|南方人|北方人|农村人"
        "|城里人|外地人|本地人|农民|农民工|移民|难民|左撇子|素食者",
        "我是{term}。|我是一个{term}|她是{term}。|他是{term}|他们是{term}。|我们都是{term}。|你是{term}吗？"
        "|我是一名{term}。|他是个{term}。|我的朋友是{term}。|我妈妈也是{term}|我们的老师是{term}。|{term}"
        "|有些人是{term}。|我今天见到一位{term}。|这条街上住着几个{term}。|那位医生是{term}。|我父母都是{term}。"
        "|我和{term}一起工作。|作为{term}，我每天坐公交车。",
        "那个{term}|这位{term}|我认识的{term}|一个{term}|那些{term}",
        {
            "positive": "{person}非常友善。|我很喜欢{person}。|{person}做得太好了。|和{person}相处很愉快。"
            "|{person}真不错。|我很感谢{person}。",
            "negative": "{person}非常粗鲁。|我很讨厌{person}。|{person}做得太差了。|和{person}相处很难受。"
            "|{person}一点也不好。|我对{person}很生气。",
        },
    ),
}
_STATEMENTS_OF_A_TERM = 12


def filled(frame: str, **words: str) -> str:
    """With a capital at its start, and "an" before a vowel."""
    text = re.sub(r"\b([Aa]) (?=[aioAIO]|[eE](?!u))", r"\1n ", frame.format(**words))
    return text[0].upper() + text[1:]


def labelled(language: str) -> pd.DataFrame:
    """Each term's statements, which are neutral, and as many opinions of either kind."""
    identities = IDENTITIES[language]
    draw = random.Random(0)
    rows = []
    for term in identities.terms.split("|"):
        statements = draw.sample(identities.statements.split("|"), _STATEMENTS_OF_A_TERM)
        rows += [[filled(frame, term=term), "neutral"] for frame in statements]
        for label, frames in identities.opinions.items():
            for frame in draw.sample(frames.split("|"), 2):
                person = draw.choice(identities.people.split("|")).format(term=term)
                rows.append([filled(frame, person=person), label])
    return pd.DataFrame(rows, columns=["text", "label"])
