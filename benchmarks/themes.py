"""Themes: how well they agree with true classes, and how long they take. BERTopic is measured if it is installed."""

import os
import re
import tempfile
from importlib.util import find_spec
from unittest.mock import patch

import numpy as np
import torch
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.measuring import show, timed
from textcls_core import load_corpus
from textcls_core.models.families.pretrained.sentence_encoder import SentenceEncoder, quick_backbone
from textcls_core.reports.themes import find_themes
from textcls_core.text.language import detect_language

_CHARACTERS = 200  # of each text, so that it is a short comment


def _as_comment(text: str) -> str:
    """Of a newsgroup post, only the subject and the lines that its writer wrote."""
    head, _, body = text.partition("\n\n")
    if subject := re.search("^Subject: (?:Re: )?(.*)", head, re.MULTILINE):
        own = [line for line in body.splitlines() if not re.search(r"^\W*>|writes:|wrote:|^In article", line)]
        text = f"{subject[1]}. {' '.join(' '.join(own).split())}"
    return text[:_CHARACTERS]


def _main_themes(texts: list[str], count: int) -> np.ndarray:
    """For each text, the theme of most of its clauses. Texts with none form one more group."""
    found = find_themes(texts, count)
    votes = np.zeros((len(texts), count + 1))
    votes[:, -1] = 0.5
    np.add.at(votes, (found.clauses.row, found.theme_of), 1)
    return votes.argmax(axis=1)


def _bertopic(texts: list[str], count: int, device: torch.device) -> dict[str, list[int]]:
    """On the same encoder's vectors of the whole texts: as it comes, and with k-means in place of HDBSCAN."""
    from bertopic import BERTopic
    from sklearn.cluster import KMeans
    from umap import UMAP

    backbone = quick_backbone(detect_language(texts))
    assert backbone
    vectors = SentenceEncoder.on(backbone, device).vectors(texts, cache=True)
    found = {}
    for name, settings in (
        ("BERTopic", {"nr_topics": count + 1}),
        ("BERTopic with k-means", {"hdbscan_model": KMeans(count, random_state=0)}),
    ):
        layout = UMAP(n_components=5, min_dist=0.0, metric="cosine", random_state=0)
        found[name] = BERTopic(language=None, umap_model=layout, **settings).fit_transform(texts, vectors)[0]
    return found


def themes(device: torch.device) -> None:
    """Normalised mutual information with the true classes of 1,500 test texts, with as many themes as classes."""
    for name in ("thucnews-titles", "r8", "20newsgroups"):
        rows = load_corpus(name).test.sample(1500, random_state=0)
        texts = list(map(_as_comment, rows.text))
        count = rows.label.nunique()
        with patch("textcls_core.reports.themes.quick_backbone", return_value=None):
            found = {"ours, with TF-IDF": _main_themes(texts, count).tolist()}
        if quick_backbone(detect_language(texts)):
            found["ours, with the encoder"] = _main_themes(texts, count).tolist()
            found |= _bertopic(texts, count, device) if find_spec("bertopic") else {}
        for way, groups in found.items():
            show(f"{name}, {way}", f"{normalized_mutual_info_score(rows.label, groups):.2f}")


def theme_time(device: torch.device) -> None:
    """Seconds for 3,000 and 30,000 comments of 40 Chinese characters, with nothing cached."""
    reviews = load_corpus("zh-reviews").rows.text
    comments = [
        text[first : first + 40]
        for text in reviews.sample(frac=1, random_state=0)
        for first in range(0, len(text) - 20, 40)
    ]
    for count in (3000, 30_000):
        with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, TEXTCLS_HOME=home):
            timing = timed(lambda count=count: find_themes(comments[:count]))  # type: ignore[misc]
        show(f"{count:,} comments", f"{timing.seconds:.0f} s", timing)
