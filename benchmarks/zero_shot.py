"""Classifying from the names of the classes, with no labelled text."""

import numpy as np
import torch

from benchmarks.measuring import show
from textcls_core import load_corpus
from textcls_core import zero_shot as from_names

_TEXTS = 500
_TOPICS = {
    "finance": "财经", "realty": "房产", "stocks": "股票", "education": "教育", "science": "科技",
    "society": "社会", "politics": "时政", "sports": "体育", "game": "游戏", "entertainment": "娱乐",
}  # fmt: skip
CLASSES = {
    "thucnews-titles": _TOPICS,
    "hotel-reviews": {"negative": "差评，很不满意", "positive": "好评，很满意"},
    "mr": {"negative": "a bad film", "positive": "a good film"},
}


def zero_shot(device: torch.device, split: str = "test") -> None:
    """Accuracy on 500 texts, with the mean confidence beside it. The centre is taken from 500 training texts."""
    for name, described in CLASSES.items():
        corpus = load_corpus(name)
        rows = corpus.split(split).sample(_TEXTS, random_state=0)
        unlabelled = corpus.train.text.sample(_TEXTS, random_state=0)
        for way, classes, texts in (
            ("names", list(described), ()),
            ("descriptions", described, ()),
            ("descriptions and texts", described, unlabelled),
        ):
            answers = from_names(classes, texts, device=device.type).classify(rows.text)
            right = np.mean(rows.label == [one.label for one in answers])
            confidence = np.mean([one.confidence for one in answers])
            show(f"{name}, {way}", f"{right:.1%} right, {confidence:.0%} confident")
