"""The points that a comment makes: its clauses, less those that only say how the writer feels, or say nothing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textcls_core.system.progress import ProgressCallback
from textcls_core.text.content_words import ContentWords, without_addresses
from textcls_core.text.empty_cells import has_words
from textcls_core.text.normalise import HAN, normalise, without_escapes
from textcls_core.text.showing import as_shown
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


_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_SPACES = re.compile(r"[^\S\n]+")
_END = re.compile(
    r"[，。！？；…~～\n]+|(?<=[\u4e00-\u9fff])[,.!?;]+|(?<![.!?;])[.!?;]++(?:\s+|$)"
    r"|,? (?:but|however|plus) |, and ",
    re.IGNORECASE,
)
# The encoder reads little more than 40 words or Chinese characters, so a longer clause is cut into pieces.
_PIECE = re.compile(rf"(?:\s?(?:[{HAN}]|[^\s{HAN}]{{1,30}})){{1,40}}")
# They give a verdict, and do not say on what.
VERDICTS = word_set(
    """good great best better nice fine excellent amazing awesome wonderful fantastic perfect lovely love loved loves
    enjoy enjoyed happy glad pleased satisfied impressed favorite favourite bad worse worst awful terrible horrible
    poor disgusting gross hate hated sucks sucked disappointed disappointing disappointment unhappy sad sorry shame
    waste wasted rubbish garbage crap joke mediocre avoid recommend recommended star stars review reviews rating
    experience overall return returning coming buy buying bought purchase thanks thank wow ugh meh bother worth
    place product item stay away yuck ew boo skip pathetic lousy unacceptable decent serious improve improvement
    好 不错 很好 棒 赞 满意 喜欢 好评 推荐 值得 开心 高兴 完美 支持 谢谢 感谢 差 烂 糟 坏 差劲 很差 太差 极差
    最差 不好 不行 糟糕 垃圾 失望 差评 后悔 无语 郁闷 生气 恶心 讨厌 不满 不爽 不值 不怎么样 上当 坑人 坑爹
    骗人 气愤 遗憾 可惜 购买 购物 下次 以后 再也 再来 回购 评价 评论 建议 选择 入住 收到 商品 产品 经历 体验
    一星 五星 一般般 还行 还好 凑合 不愉快 愉快 不太好 不佳 不住 再住 太烂 好惨 可恶 无奈
    严重 改善 改进"""
)
# They name the whole of what is reviewed. Where many comments do so, that is the file's subject and not a theme.
_WHOLES = word_set("hotel restaurant store shop company business app 酒店 宾馆 旅馆 饭店 商家 店家 卖家 公司")
_MANY = 0.2


def _clauses_of(comment: str) -> list[str]:
    if not has_words(comment):
        return []
    lines = as_shown(_LINE_BREAK.sub("\n", comment))
    text = _SPACES.sub(" ", without_addresses(without_escapes(lines)[0]))
    return [piece.strip() for clause in _END.split(text) for piece in _PIECE.findall(clause)]


@dataclass(frozen=True)
class Clauses:
    texts: list[str]
    row: np.ndarray  # the comment that each is from
    content: ContentWords  # without the verdicts and the subject
    subject: frozenset[str] = frozenset()

    @classmethod
    def of(cls, comments: Sequence[str], on_progress: ProgressCallback) -> Self:
        found = [_clauses_of(comment) for comment in comments]
        texts = [clause for clauses in found for clause in clauses]
        row = np.repeat(np.arange(len(found)), np.array([len(clauses) for clauses in found], np.int64))
        points = cls(texts, row, ContentWords.of(texts, on_progress))._without(VERDICTS)
        content = points.content
        names_a_whole = content.has[:, np.isin(content.words, list(_WHOLES))].getnnz(axis=1) > 0
        if len(set(points.row[names_a_whole])) > _MANY * len(set(points.row)):
            return replace(points._without(_WHOLES), subject=_WHOLES)
        return points

    def _without(self, words: frozenset[str]) -> Self:
        """These words no longer count, and the clauses that then say nothing are left out."""
        content = self.content.of_words(np.array([word not in words for word in self.content.words], bool))
        says_nothing = [
            is_non_answer(text, content.words[content.columns_of(place)]) for place, text in enumerate(self.texts)
        ]
        return replace(self, content=content).where(~np.array(says_nothing, bool))

    def where(self, wanted: np.ndarray) -> Self:
        texts = [self.texts[place] for place in np.flatnonzero(wanted)]
        return replace(self, texts=texts, row=self.row[wanted], content=self.content.of_texts(wanted))

    def without_subject(self) -> list[str]:
        """An encoder would put together all the clauses that name it."""
        pattern = re.compile(f"(?<![a-z])(?:{'|'.join(sorted(self.subject))})(?![a-z])", re.IGNORECASE)
        return [pattern.sub("", normalise(text)) for text in self.texts] if self.subject else self.texts
