"""What people call their columns and splits."""

import re
import unicodedata
from typing import Literal

Role = Literal["text", "label", "split"]

_NAMES: dict[Role, str] = {
    "text": """text review content body sentence comment message document doc tweet complaint description narrative
        feedback question query utterance article post
        文本 内容 內容 评论 評論 正文 句子 描述 留言 反馈 投诉 投訴 问题""",
    "label": """label class category categories target sentiment topic tag type intent polarity rating star y cat
        标签 標籤 类别 類別 分类 分類 类型 類型 情感 情绪 倾向 主题 评分 星级 意图""",
    "split": "split subset set partition fold 划分 劃分 数据集 數據集 集合 用途",
}
_SPLITS = {
    "train": "train training trn 训练 训练集 訓練 訓練集",
    "validation": "validation dev val valid development 验证 验证集 开发集 驗證 驗證集",
    "test": "test testing tst 测试 测试集 測試 測試集",
}
_SPLIT_OF = {word: split for split, words in _SPLITS.items() for word in words.split()}


def plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_\d]+", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def name_fit(name: str, role: Role) -> int:
    """3: the role's own name. 2: a usual name for it. 1: holds such a name, as `review_text` does. 0: none."""
    if len(name) > 40:
        return 0
    usual, words = _NAMES[role].split(), [word.removesuffix("s") if word != "class" else word for word in _words(name)]
    if len(words) == 1 and words[0] in usual:
        return 3 if plain(name) == role else 2
    return int(any(word == known or (not known.isascii() and known in word) for word in words for known in usual))


def is_column_name(cell: str) -> bool:
    return any(name_fit(cell, role) >= 2 for role in _NAMES)


def split_named(value: str) -> str | None:
    """`dev` → `validation`."""
    return _SPLIT_OF.get(plain(value))


def split_in(file_name: str) -> str | None:
    """`cnews.val.txt` → `validation`."""
    return next((_SPLIT_OF[word] for word in reversed(_words(file_name)) if word in _SPLIT_OF), None)
