"""What people call their columns and splits."""

import re
import unicodedata
from enum import IntEnum
from typing import Literal

Role = Literal["text", "label", "split"]

_NAMES: dict[Role, str] = {
    "text": """text review content body sentence comment message document doc tweet complaint description narrative
        feedback question query utterance article post
        文本 内容 內容 评论 評論 正文 句子 描述 留言 反馈 投诉 投訴 问题""",
    "label": """label class category categories target sentiment topic intent polarity rating star y cat emotion
        标签 標籤 标注 標註 类别 類別 分类 分類 情感 情绪 倾向 主题 评分 星级 意图""",
    "split": "split subset set partition fold 划分 劃分 数据集 數據集 集合 用途",
}
# An export has columns of these names whether or not anyone has labelled it. So has a file that a model has classified.
_PERHAPS_LABELS = re.compile(
    r"predict|suggest|预测|(category|categories|cat|topics?|ratings?|stars?|\by|[类類][别別]|分[类類]|主题|评分|星级)$"
)
_SPLITS = {
    "train": "train training trn 训练 训练集 訓練 訓練集",
    "validation": "validation dev val valid development 验证 验证集 开发集 驗證 驗證集",
    "test": "test testing tst 测试 测试集 測試 測試集",
}
_UNLABELLED = ("unsup", "unsupervised", "unlabeled", "unlabelled", "未标注", "未標註", "待标注")
_SPLIT_OF = {word: split for split, words in _SPLITS.items() for word in words.split()}


def plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_\d]+", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


class Fit(IntEnum):
    """How well a column's name fits a role."""

    NONE = 0
    ENDING = 1  # it ends in a usual name: `customer_review`, `新闻内容`
    USUAL = 2  # `review`, `内容`
    EXACT = 3  # `text`


def name_fit(name: str, role: Role) -> Fit:
    words = _words(name) if len(name) <= 40 else []
    if not words:
        return Fit.NONE
    usual = _NAMES[role].split()
    if plain(name) == role:
        return Fit.EXACT
    if words[-1] in usual or words[-1].removesuffix("s") in usual:
        return Fit.USUAL if len(words) == 1 else Fit.ENDING
    chinese = tuple(known for known in usual if not known.isascii())  # which has no spaces between its words
    return Fit.ENDING if words[-1].endswith(chinese) else Fit.NONE


def best_fit(name: str) -> Fit:
    return max(name_fit(name, role) for role in _NAMES)


def is_column_name(cell: str) -> bool:
    return best_fit(cell) >= Fit.USUAL


def is_surely_label(name: str) -> bool:
    """`label`, `airline_sentiment` and `class_name` are. `category` and `rating` only may be."""
    name = " ".join(_words(name)).removesuffix(" name")
    return bool(name_fit(name, "label")) and not _PERHAPS_LABELS.search(name)


def is_id_name(name: str) -> bool:
    """`user_id` is; `label_id` is not, since it holds labels."""
    *before, last = _words(name) or [""]
    return last == "id" and not name_fit(" ".join(before), "label")


def mentions_labels(file_name: str) -> bool:
    return any(name_fit(word, "label") for word in _words(file_name))


def means_unlabelled(label: str) -> bool:
    return label.casefold() in _UNLABELLED


def split_named(value: str) -> str | None:
    """`dev` → `validation`."""
    return _SPLIT_OF.get(plain(value))


def split_in(file_name: str) -> str | None:
    """`cnews.val.txt` → `validation`."""
    return next((_SPLIT_OF[word] for word in reversed(_words(file_name)) if word in _SPLIT_OF), None)
