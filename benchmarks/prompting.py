"""Asking a language model: which prompt to use by default, and how fast we ask."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import torch

from benchmarks.measuring import show
from textcls_core import TextClassifier, load_corpus, zero_shot
from textcls_core.models.backbones.language_model import FLAN_T5_BASE, FLAN_T5_SMALL, SMOLLM2, LanguageModel
from textcls_core.models.families.hub.loading import read_weights
from textcls_core.models.families.prompted.loading import question_of
from textcls_core.models.families.prompted.options import PromptedOptions
from textcls_core.text.cache import cached_arrays

CANDIDATES = {
    "which": "Text: {text}\nWhich of these describes the text best: {classes}?",
    "classify": "Classify the text as one of: {classes}.\nText: {text}\nAnswer:",
    "one word": "Which class fits the text: {classes}? Answer with the class only.\nText: {text}",
    "options": "{text}\nWhat best describes this text?\nOptions: {classes}.\nAnswer with one of the options.",
}
# By corpus: the labels that are used, and the words that stand for them.
CLASSES = {
    "mr": {"negative": "negative", "positive": "positive"},
    "emotions": {"anger": "anger", "fear": "fear", "joy": "joy", "sadness": "sadness"},
    "20newsgroups": {
        "rec.autos": "cars",
        "rec.sport.baseball": "baseball",
        "sci.med": "medicine",
        "sci.space": "space",
    },
}
_TEXTS = {FLAN_T5_BASE: 100, SMOLLM2: 40}  # of each corpus
_TIMED_TEXTS = 20


def short_texts(corpus: str, count: int, split: str = "validation") -> pd.DataFrame:
    """Return as many short texts of each class. Of a newsgroup post, only the subject line is taken."""
    rows = load_corpus(corpus).split(split)
    classes = CLASSES[corpus]
    if corpus == "emotions":
        rows = rows[rows.label.map(len) == 1]
        rows = rows.assign(label=[label for (label,) in rows.label])
    if corpus == "20newsgroups":
        rows = rows.assign(text=rows.text.str.extract(r"Subject: (?:R[eE]: *)*(.+)")[0]).dropna(subset="text")
    rows = rows[rows.label.isin(list(classes))].drop_duplicates("text").sample(frac=1, random_state=0)
    return rows.groupby("label").head(count // len(classes))


def log_probabilities(model: TextClassifier, texts: list[str]) -> np.ndarray:
    """They are kept on disk, so a benchmark that was stopped goes on where it was."""
    network: Any = model.trained_.network
    settings = ("prompts", network.options.model_dump(exclude={"leaning"}))
    found = cached_arrays(
        settings, map(str.encode, texts), lambda: {"all": network.log_probabilities(texts).cpu().numpy()}
    )
    return found["all"]


def _accuracies(saved: LanguageModel, prompt: str, corpus: str, device: torch.device) -> list[float]:
    """Return the accuracy with no correction, and with the model's leaning subtracted."""
    rows = short_texts(corpus, _TEXTS[saved])
    model = zero_shot(CLASSES[corpus], model=saved.name, prompt=prompt, device=device.type)
    options: Any = model.trained_.options
    chances = log_probabilities(model, rows.text.tolist())
    lengths = [len(ids) for ids in question_of(options).answers]
    labels = np.array(model.trained_.labels)
    return [
        np.mean(labels[scores.argmax(1)] == rows.label) for scores in (chances / lengths, chances - options.leaning)
    ]


def _show_row(saved: LanguageModel, name: str, device: torch.device) -> list[float]:
    """Return the corrected accuracy on each corpus."""
    pairs = [_accuracies(saved, CANDIDATES[name], corpus, device) for corpus in CLASSES]
    figures = ", ".join(f"{100 * plain:.0f} → {100 * corrected:.0f}" for plain, corrected in pairs)
    show(f"{saved.name.split('/')[1]}, {_TEXTS[saved]} texts each, {name}", figures)
    return [corrected for _, corrected in pairs]


def prompts(device: torch.device) -> None:
    """Accuracy on validation texts of mr, emotions and 20newsgroups, without → with the correction for leaning."""
    means = {}
    for name in CANDIDATES:
        means[name] = np.mean(_show_row(FLAN_T5_BASE, name, device))
        show(f"mean with the correction, {name}", f"{means[name]:.1%}")
    _show_row(SMOLLM2, max(means, key=means.__getitem__), device)  # a chat model, which had no part in the choice


@torch.no_grad()
def plain_loop(model: Any, options: PromptedOptions, texts: Sequence[str]) -> np.ndarray:
    """Return [texts, labels] log-probabilities, from one whole pass of transformers for each text and each label."""
    question = question_of(options)
    found = []
    for text in texts:
        prompt = question.ids(text)
        for answer in question.answers:
            if model.config.is_encoder_decoder:
                inputs = {"input_ids": [prompt], "labels": [answer]}
            else:
                inputs = {"input_ids": [prompt + answer[:-1]]}
            logits = model(**{name: torch.tensor(ids, device=model.device) for name, ids in inputs.items()}).logits
            found.append(logits[0, -len(answer) :].log_softmax(-1)[range(len(answer)), answer].sum().item())
    return np.reshape(found, (len(texts), -1))


def _timed(work: Callable[[], np.ndarray], device: torch.device) -> tuple[np.ndarray, float]:
    """On a CPU it is the processor's time, which other programs disturb less."""
    clock = time.process_time if device.type == "cpu" else time.perf_counter
    started = clock()
    return work(), clock() - started


def _race(saved: LanguageModel, corpus: str, device: torch.device) -> None:
    texts = short_texts(corpus, _TIMED_TEXTS).text.tolist()
    ours = zero_shot(CLASSES[corpus], model=saved.name, device=device.type)
    options: Any = ours.trained_.options
    stock = read_weights(options.pinned_backbone, None)[0].eval().to(device)
    plain_loop(stock, options, [""])  # ours was warmed up by the same text

    fast, seconds = _timed(lambda: ours.predict_proba(texts), device)
    chances, plain_seconds = _timed(lambda: plain_loop(stock, options, texts), device)
    gap = np.abs(torch.tensor(chances - options.leaning).softmax(1).numpy() - fast).max()
    show(
        f"{saved.name.split('/')[1]}, {corpus}, {len(options.answers)} classes",
        f"{1000 * seconds / len(texts):.0f} ms a text, the loop {1000 * plain_seconds / len(texts):.0f} ms: "
        f"{plain_seconds / seconds:.1f} times as fast; probabilities within {gap:.0e}",
    )


def asking(device: torch.device) -> None:
    """Classifying 20 short texts, beside a plain loop over the texts and the labels."""
    for saved, corpus in (
        (FLAN_T5_SMALL, "mr"),
        (FLAN_T5_SMALL, "20newsgroups"),
        (FLAN_T5_BASE, "mr"),
        (LanguageModel("HuggingFaceTB/SmolLM2-135M-Instruct"), "mr"),
    ):
        _race(saved, corpus, device)
