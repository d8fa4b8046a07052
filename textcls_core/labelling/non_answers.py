"""Clauses with which a writer declines to answer, such as "No comment" or 暂无意见."""

import re
from collections.abc import Iterable

from textcls_core.text.normalise import normalise
from textcls_core.text.word_classes import word_set

# These say nothing, whatever stands beside them.
_FILLERS = word_set(
    """nope nah naw nil nada na nan null idk dunno unsure ditto tbd yeah yep yup hmm lol blah dont cant havent
    同上 如题 如上 见上 随便 都行 呵呵 哈哈 哈哈哈"""
)
# These say nothing after a denial. "No feedback" declines to answer, and "More feedback" is an answer.
_DENIED = word_set(
    """comment comments add added sure certain idea ideas clue opinion opinions view views thoughts
    suggestion suggestions feedback remark remarks answer response complaint complaints complain issue issues problem
    problems concern concerns question questions applicable relevant particular specific special additional extra major
    moment present point stage today right far mind comes springs mention mentioning note report share contribute
    offer change changes improve improvement improvements needed required prefer wish remember recall provided
    given reason"""
)
_DENIED_IN_CHINESE = re.compile(
    r"(?:[无没不未暂有可说讲写提的啥想到出来上太很好了都过]|什么|意见|看法|想法|补充|评论|置评|奉告|回答|清楚|了解|知道|确定"
    r"|晓得|适用|暂时|目前|其他|其它|特别|特殊|要求|反馈|异议|所谓|问题|建议|评价|改进|发表|填写|记得|话)+"
)
_DENIAL = re.compile(r"\b(?:no|not|none|nothing|cannot|dont|cant|havent|unsure)\b|n't|[无没不未]")
# "They do not answer" and "Not enough feedback" are complaints.
_COMPLAINT = re.compile(r"\b(?:they|he|she|you|their|your|enough)\b|(?<!其)他|[她你]")
# What a shopping site writes for a buyer who wrote nothing.
_BY_THE_SITE = re.compile("用户.{0,4}(?:填写|评价|评论)|默认好评|未及时[做作]出评价")


def is_non_answer(clause: str, subjects: Iterable[str]) -> bool:
    """`subjects` are the clause's content words, as a vocabulary spells them, without those that give a verdict."""
    plain = normalise(clause).lower()
    words = [word for word in subjects if word not in _FILLERS]
    if not words:
        return True
    if _BY_THE_SITE.search(plain) and (_DENIAL.search(plain) or "默认" in plain):
        return True
    if not _DENIAL.search(plain) or _COMPLAINT.search(plain):
        return False
    return all(word in _DENIED or _DENIED_IN_CHINESE.fullmatch(word) for word in words)
