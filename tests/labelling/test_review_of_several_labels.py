"""Which rows a multi-label model marks for review."""

import random

import numpy as np

from textcls_core import TextClassifier, load
from textcls_core.classify_file import THRESHOLD, Prediction

TOPICS = ["food", "noise", "price", "staff", "parking", "wifi", "pool", "breakfast"]
FILLER = "the was and we our it very really stay hotel room night day time family trip good bad okay nice"


def rare_topics(count, seed):
    """Each topic is so rare that an SVM's probabilities, and so its thresholds, stay far below a half."""
    draw = random.Random(seed)
    labels = [draw.sample(TOPICS, draw.choice([1, 1, 2])) for _ in range(count)]
    words = [draw.choices(FILLER.split(), k=8) + some for some in labels]
    return [" ".join(draw.sample(some, len(some))) for some in words], labels


def test_a_model_with_low_thresholds_marks_its_mistakes_and_not_every_row(tmp_path):
    TextClassifier("svm").fit(*rare_topics(240, seed=0)).save(tmp_path / "model")
    model = load(tmp_path / "model")
    assert max(model.trained_.thresholds) < 0.35
    texts, labels = rare_topics(400, seed=1)
    predictions = [Prediction.of(answer) for answer in model.classify(texts)]
    right = np.array([set(one.labels) == set(true) for one, true in zip(predictions, labels, strict=True)])
    marked = np.array([one.needs_review(THRESHOLD) for one in predictions])
    assert min(one.confidence for one in predictions) >= 0.5
    assert marked.mean() < 0.4
    assert right[~marked].mean() > right[marked].mean()
