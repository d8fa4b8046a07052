"""What each tuning trick is worth: the validation accuracy that is lost when it alone is switched off."""

from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

import torch

from benchmarks.measuring import show
from textcls_core import load_corpus
from textcls_core.experiments.plan import comparison
from textcls_core.experiments.trials import run_trials
from textcls_core.job import Job

SEEDS = 3
_SAMPLE = {"train_size": 3000, "max_length": 150}  # so that a full run takes under a minute


@dataclass(frozen=True)
class Setting:
    """A model and a preset that use the tricks."""

    model: str
    preset: str
    off: dict[str, Any]  # each trick, with the value that switches it off
    options: dict[str, Any] = field(default_factory=dict)
    corpora: tuple[str, ...] = ("mr", "zh-reviews", "thucnews-titles")
    teacher: str = ""


SETTINGS = [
    Setting(
        "cgga",
        "quick",
        {"word2vec_tokens": 0, "label_start": 0, "passage_length": 0, "bigrams": 0}
        | {"equal_lengths": False, "local_keys": False},
        {"train_size": 8000, "batch_size": 32},  # fixed, or it would change with passage_length
    ),
    Setting("cgga", "full", {"adversarial": 0, "embedding_rate": 1}, _SAMPLE),
    Setting(
        "cahan-sum",
        "quick",
        {"split_unknown": False},
        {"train_size": 8000, "batch_size": 32, "learning_rate": 0.006},
        ("hotel-reviews", "zh-reviews", "thucnews-titles"),
    ),
    Setting("gcn-attention", "quick", {"sum_depths": False, "scale_by_labels": False}, _SAMPLE),
    Setting("gcn-attention", "paper", {"hop_start": 0}, _SAMPLE),
    Setting(
        "cahan-sum",
        "quick",
        {"teacher_vectors": 0},
        _SAMPLE | {"teacher_weight": 0, "batch_size": 32, "learning_rate": 0.006},
        ("mr", "en-reviews", "imdb"),
        "en-reviews/bert",
    ),
]


def _accuracy(setting: Setting, name: str, changes: dict[str, Any], device: torch.device) -> float:
    """The mean over the seeds. The corpus is given without its test split."""
    corpus = load_corpus(name)
    corpus = replace(corpus, rows=corpus.rows[corpus.rows["split"] != "test"])
    options = setting.options | {"validation_size": 2500} | changes
    job = Job(
        model=setting.model,
        data=name,
        preset=setting.preset,
        options=options,
        teacher=setting.teacher,
        device=device.type,
    )
    finished = run_trials(comparison({setting.model: job}, SEEDS, on_validation=True).trials(corpus))
    return 100 * fmean(trial.validation.accuracy for _, trial in finished)


def tricks(device: torch.device) -> None:
    """Points of validation accuracy that each trick adds: on three corpora, and their mean."""
    for setting in SETTINGS:
        usual = {name: _accuracy(setting, name, {}, device) for name in setting.corpora}
        show(f"{setting.model}, {setting.preset}", ", ".join(f"{name} {score:.1f}" for name, score in usual.items()))
        for trick, off in setting.off.items():
            gains = [score - _accuracy(setting, name, {trick: off}, device) for name, score in usual.items()]
            show(f"  {trick}", "  ".join(f"{gain:+.2f}" for gain in gains) + f"   mean {fmean(gains):+.2f}")
