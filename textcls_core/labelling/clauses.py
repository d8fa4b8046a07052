"""The points that a comment makes: its clauses, less those that only say how the writer feels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textcls_core.system.progress import ProgressCallback
from textcls_core.text.content_words import ContentWords
from textcls_core.text.normalise import without_escapes
from textcls_core.text.word_classes import word_set

_MOST_OF_A_TEXT, _LONGEST = 12, 300  # clauses; and characters of one
_END = re.compile(
    r"[，。！？；…~～\n]+|(?<=[\u4e00-\u9fff])[,.!?;]+|[.!?;]+(?:\s+|$)|,? +(?:but|however|plus) +|, +and +",
    re.IGNORECASE,
)
# They give a verdict, and do not say on what.
VERDICTS = word_set(
    """good great best better nice fine excellent amazing awesome wonderful fantastic perfect lovely love loved loves
    enjoy enjoyed happy glad pleased satisfied impressed favorite favourite bad worse worst awful terrible horrible
    poor disgusting gross hate hated sucks sucked disappointed disappointing disappointment unhappy sad sorry shame
    waste wasted rubbish garbage crap joke mediocre avoid recommend recommended star stars review reviews rating
    experience overall return returning coming buy buying bought purchase thanks thank wow ugh meh bother worth
    place product item stay away yuck ew boo skip pathetic lousy unacceptable decent
    好 不错 很好 棒 赞 满意 喜欢 好评 推荐 值得 开心 高兴 完美 支持 谢谢 感谢 差 烂 糟 坏 差劲 很差 太差 极差
    最差 不好 不行 糟糕 垃圾 失望 差评 后悔 无语 郁闷 生气 恶心 讨厌 不满 不爽 不值 不怎么样 上当 坑人 坑爹
    骗人 气愤 遗憾 可惜 购买 购物 下次 以后 再也 再来 回购 评价 评论 建议 选择 入住 收到 商品 产品 经历 体验
    一星 五星 一般般 还行 还好 凑合 不愉快 愉快 不太好 不佳 不住 再住 太烂 好惨 可恶 无奈"""
)
# They name the whole of what is reviewed. Where many comments do so, that is the file's subject and not a theme.
_WHOLES = word_set("hotel restaurant store shop company business app 酒店 宾馆 旅馆 饭店 商家 店家 卖家 公司")
_MANY = 0.2


@dataclass(frozen=True)
class Clauses:
    texts: list[str]
    row: np.ndarray  # the comment that each is from
    content: ContentWords  # without the verdicts and the subject
    subject: frozenset[str] = frozenset()

    @classmethod
    def of(cls, comments: Sequence[str], report: ProgressCallback) -> Self:
        found = [
            (row, clause.strip()[:_LONGEST])
            for row, comment in enumerate(comments)
            for clause in _END.split(without_escapes(comment[: _MOST_OF_A_TEXT * _LONGEST])[0])[:_MOST_OF_A_TEXT]
            if clause.strip()
        ]
        content = ContentWords.of([clause for _, clause in found], report)
        names_a_whole = content.has[:, np.isin(content.words, list(_WHOLES))].getnnz(axis=1) > 0
        naming = {found[place][0] for place in np.flatnonzero(names_a_whole)}
        subject = _WHOLES if len(naming) > _MANY * len(comments) else frozenset()
        topical = np.array([word not in VERDICTS and word not in subject for word in content.words], bool)
        has = content.has[:, topical]
        kept = np.flatnonzero(has.getnnz(axis=1))
        rows = np.array([found[place][0] for place in kept], np.int64)
        return cls([found[place][1] for place in kept], rows, ContentWords(content.words[topical], has[kept]), subject)

    def where(self, wanted: np.ndarray) -> Self:
        content = ContentWords(self.content.words, self.content.has[wanted])
        return type(self)(
            [self.texts[place] for place in np.flatnonzero(wanted)], self.row[wanted], content, self.subject
        )

    def without_subject(self) -> list[str]:
        """An encoder would put together all the clauses that name it."""
        pattern = re.compile(f"(?<![a-z])(?:{'|'.join(sorted(self.subject))})(?![a-z])", re.IGNORECASE)
        return [pattern.sub("", text) for text in self.texts] if self.subject else self.texts
