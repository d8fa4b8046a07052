"""The recipes of the checkpoints that ship.

`python -m tools.recipes [NAME]…` trains those that are missing, and tests their behaviour.
An interrupted call goes on where it was. Every recipe was chosen on the validation split.
"""

import sys
from pathlib import Path
from typing import Any

from textcls_core import upgrading
from textcls_core.checkpoints.header import CARD, Bias, Checked
from textcls_core.checkpoints.listing import find
from textcls_core.classifier import TextClassifier, load
from textcls_core.commands.output import progress, say
from textcls_core.data.corpus import named_corpus
from textcls_core.evaluation.behaviour.checking import IDENTITY_ALONE
from textcls_core.job import Job, train_and_save
from textcls_core.system import paths
from textcls_core.system.progress import ProgressCallback
from textcls_core.system.storage import write_json
from tools.everyday.distillation import teach

_BIASES = 8  # that a card quotes
_LONG_REVIEWS = {"epochs": 3, "max_length": 600}
_ADAPTER_ON_A_SAMPLE = {"epochs": 1, "train_size": 4000, "validation_size": 500, "batch_size": 16}
_DISTILLED = {"teacher_weight": 0, "epochs": 4}  # the teacher knows sentences, so a review keeps its own label

RECIPES: dict[str, dict[str, Any]] = {
    "zh-reviews/cahan-sum": {"epochs": 4},
    "zh-reviews/cahan-taught": {
        **_DISTILLED,
        "teacher_vectors": 0.75,
        "vocabulary_size": 44_000,
        "split_unknown": True,
        "embedding_size": 56,
        "word2vec_tokens": 4_000_000,
        "word2vec_window": 5,
        "batch_size": 64,
        "learning_rate": 0.004,
        "embedding_rate": 0.7,
        "token_dropout": 0.1,
        "embedding_dropout": 0.15,
        "adversarial": 0.7,
        "unsure_below": 0.63,
    },
    "zh-reviews/han": {"epochs": 4},
    "zh-reviews/cgga": {
        "epochs": 4,
        "max_length": 300,
        "hidden_size": 64,
        "embedding_size": 48,
        "bigrams": 25000,
        "label_start": 2,
        "passage_length": 100,
        "batch_size": 32,
        "word2vec_tokens": 4000000,
        "word2vec_window": 5,
        "embedding_rate": 1,
        "token_dropout": 0.15,
        "embedding_dropout": 0.2,
        "learning_rate": 0.004,
        "adversarial": 0.5,
        "word2vec_noise": 0,
    },
    "zh-reviews/wca-dcnn": {"epochs": 3, "vocabulary_size": 12_000, "pair_vocabulary_size": 8000},
    "zh-reviews/gcn-attention": {
        "sum_depths": False,
        "hidden_size": 32,
        "vocabulary_size": 7000,
        "bigrams": 6000,
        "split_unknown": True,
        "epochs": 10,
        "learning_rate": 0.02,
        "token_dropout": 0.4,
    },
    "zh-reviews/svm": {},
    "zh-reviews/bert": _ADAPTER_ON_A_SAMPLE | {"max_length": 128},
    "en-reviews/cahan-sum": _LONG_REVIEWS,
    "en-reviews/cahan-taught": {
        **_DISTILLED,
        "max_length": 600,
        "teacher_vectors": 0.75,
        "vocabulary_size": 36_000,
        "embedding_size": 60,
        "token_dropout": 0.1,
        "word2vec_tokens": 8_000_000,
        "word2vec_window": 8,
        "batch_size": 48,
        "embedding_dropout": 0.25,
        "unsure_below": 0.64,
    },
    "en-reviews/han": _LONG_REVIEWS,
    "en-reviews/svm": {},
    "en-reviews/bert": _ADAPTER_ON_A_SAMPLE,
    "bilingual-reviews/han": {"epochs": 3, "embedding_size": 48, "vocabulary_size": 30_000, "batch_size": 64},
    "hotel-reviews/wca-dcnn": {"learning_rate": 0.001, "filters": 128, "dropout": 0.5, "embedding_dropout": 0.2},
    "hotel-reviews/svm": {},
    "thucnews-titles/cgga": {
        "epochs": 4,
        "bigrams": 90000,
        "batch_size": 128,
        "label_start": 2,
        "word2vec_tokens": 6000000,
        "word2vec_window": 5,
        "word2vec_noise": 0,
        "adversarial": 1.6,
        "token_dropout": 0.15,
        "embedding_dropout": 0.2,
        "learning_rate": 0.005,
        "embedding_rate": 1,
        "whole_numbers": False,
        "validation_size": 10000,
        "kernel_size": 2,
        "local_keys": False,
    },
    "thucnews-titles/bert": {"epochs": 1, "lora_rank": 16, "tuned_layers": 6, "validation_size": 2000},
    "sogou-news/cgga": {},
    "20newsgroups/gcn-attention": {
        "sum_depths": False,
        "bigrams": 0,
        "scale_by_labels": False,
        "layers": 1,
        "hop_start": 8,
        "hidden_size": 48,
        "learning_rate": 0.02,
        "epochs": 14,
        "dropout": 0.3,
        "token_dropout": 0.5,
        "min_windows": 100,
    },
}
_AS_PUBLISHED = {"sogou-news/cgga"}
# These recipes are changes to the presets of format 2, and the others to those of format 1.
_ON_LATER_PRESETS = {
    *(name for name in RECIPES if name.endswith("/bert")),
    "zh-reviews/cahan-taught",
    "en-reviews/cahan-taught",
    "zh-reviews/gcn-attention",
    "thucnews-titles/cgga",
    "zh-reviews/cgga",
    "sogou-news/cgga",
    "20newsgroups/gcn-attention",
}


def job_of(name: str) -> Job:
    corpus, model = name.replace("cahan-taught", "cahan-sum").split("/")
    preset = "paper" if name in _AS_PUBLISHED else "full"
    values = upgrading.preset_of_format(model, preset, 2 if name in _ON_LATER_PRESETS else 1)
    return Job(model=model, data=corpus, preset=preset, preset_values=values, options=RECIPES[name])


def train(name: str, folder: Path, on_progress: ProgressCallback) -> TextClassifier:
    job = job_of(name)
    if name.endswith("-taught"):
        return teach(job, folder, f"python -m tools.recipes {name}", on_progress)
    return train_and_save(job, job.corpus(on_progress), folder, on_progress)


def record_checks(folder: Path, on_progress: ProgressCallback) -> None:
    """Put the results of the behavioural tests on a checkpoint's card."""
    model = load(folder)
    results = model.check(texts=named_corpus(model.card_.corpus or "").validation["text"], report=on_progress)
    model.card_.checks = [Checked(name=one.name, cases=one.cases, failure_rate=one.failure_rate) for one in results]
    failures = [failure for one in results if one.name == IDENTITY_ALONE for failure in one.failures]
    model.card_.biases = [
        Bias(text=one.text, label=one.predicted, confidence=round(one.confidence, 3)) for one in failures[:_BIASES]
    ]
    write_json(folder / CARD, model.card_.model_dump())


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in RECIPES]:
        sys.exit(f"There is no recipe {unknown[0]!r}. Choose from: {', '.join(RECIPES)}.")
    for name in names or RECIPES:
        if not (paths.SHIPPED / name).is_dir():
            with progress() as on_progress:
                card = train(name, paths.SHIPPED / name, on_progress).card_
            assert card.validation
            say(f"{name}: validation accuracy {card.validation.accuracy:.1%}, {card.seconds:.0f} s")
        if not find(name).card.checks:
            with progress() as on_progress:
                record_checks(paths.SHIPPED / name, on_progress)


if __name__ == "__main__":
    main(sys.argv[1:])
