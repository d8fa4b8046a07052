"""The models on a backbone: their accuracy with few labels, and the wait for them."""

import os
import statistics
import tempfile
from functools import partial

import numpy as np
import torch

from benchmarks.measuring import show, timed
from textcls_core import TextClassifier, learning_curve, load, load_corpus
from textcls_core.experiments.plan import with_labels
from textcls_core.models.backbones.backbone import DEFAULTS
from textcls_core.models.backbones.download import fetch
from textcls_core.models.families.pretrained.sentence_encoder import SentenceEncoder

_BATCH = 32


def few(device: torch.device) -> None:
    """frozen-encoder against the SVM with 200 labels: the mean of 5 draws, on 1,000 test texts."""
    for name in ("thucnews-titles", "mr", "hotel-reviews"):
        table = learning_curve(["svm", "frozen-encoder"], name, sizes=[200], seeds=5, device=device.type)
        svm, frozen = 100 * table["accuracy"]
        show(name, f"svm {svm:.1f}%, frozen-encoder {frozen:.1f}%")


def encoder(device: torch.device) -> None:
    """From 200 short texts to a trained frozen-encoder, with an empty cache; and a sentence with its heatmap, warm."""
    for name, language in (("thucnews-titles", "zh"), ("mr", "en")):
        fetch(DEFAULTS[language])  # type: ignore[index]
        corpus = with_labels(load_corpus(name), 200, 0)
        with tempfile.TemporaryDirectory() as home:
            os.environ["TEXTCLS_HOME"] = home
            fit = partial(
                TextClassifier("frozen-encoder", device=device.type).fit, corpus.train.text, corpus.train.label
            )
            show(f"`frozen-encoder` on 200 texts of {name}, loading included", f"{timed(fit).seconds:.1f} s")
            show("The same again, from the cached vectors", f"{timed(fit).seconds:.1f} s")
        model = load(f"{language}-reviews/bert", device.type)
        times = [timed(partial(model.explain, text), device).seconds for text in corpus.test.text[:31]]
        show(f"A sentence with its heatmap, `{language}-reviews/bert`", f"{1000 * statistics.median(times[1:]):.0f} ms")


def encoding(device: torch.device) -> None:
    """bert-base-chinese over 320 titles, beside transformers on batches of 32 sorted by length: the median of three."""
    from transformers import AutoModel, AutoTokenizer

    backbone = fetch(DEFAULTS["zh"])
    texts = sorted(load_corpus("thucnews-titles").test.text[:320], key=len)
    ours = SentenceEncoder.on(backbone, device)
    tokenizer = AutoTokenizer.from_pretrained(backbone.folder())
    model = AutoModel.from_pretrained(backbone.folder()).to(device)

    @torch.inference_mode()
    def stock() -> None:
        for first in range(0, len(texts), _BATCH):
            model(**tokenizer(texts[first : first + _BATCH], padding=True, return_tensors="pt").to(device))

    rounds = [[timed(work, device).seconds for work in (stock, lambda: ours.vectors(texts))] for _ in range(3)]
    theirs, rate = len(texts) / np.median(rounds, axis=0)
    show("transformers, on batches sorted by length", f"{theirs:.0f} titles a second")
    show("Ours", f"{rate:.0f}, which is {rate / theirs:.1f} times as fast")


def setfit(device: torch.device) -> None:
    """200 labels of mr, and 1,000 test texts. SetFit gets our backbone, and its paper's 20 rounds of pairs."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    corpus = with_labels(load_corpus("mr"), 200, 0)
    folder = fetch(DEFAULTS["en"]).folder()
    train = corpus.train
    test = corpus.test
    with tempfile.TemporaryDirectory() as home:
        os.environ["TEXTCLS_HOME"] = home
        ours = timed(partial(TextClassifier("frozen-encoder", device=device.type).fit, train.text, train.label))
        show("`frozen-encoder`", f"accuracy {ours.value.score(test.text, test.label):.1%}; {ours.seconds:.0f} s")
        model = SetFitModel.from_pretrained(str(folder), device=device.type, local_files_only=True)
        arguments = TrainingArguments(
            home, num_iterations=20, save_strategy="no", report_to="none", show_progress_bar=False
        )
        rows = Dataset.from_dict({"text": train.text.tolist(), "label": train.label.tolist()})
        seconds = timed(Trainer(model, arguments, rows).train, device).seconds
    accuracy = np.mean(np.array(model.predict(test.text.tolist())) == test.label)
    show("SetFit", f"accuracy {accuracy:.1%}; {seconds:.0f} s")
