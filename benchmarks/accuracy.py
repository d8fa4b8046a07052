"""Accuracy beside other tools, and on small corpora."""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from operator import itemgetter
from pathlib import Path

import torch

from benchmarks.measuring import show, timed
from benchmarks.waiting import HEADLINE
from textcls_core import load_corpus
from textcls_core.data.corpus import Corpus
from textcls_core.data.writing import write_rows
from textcls_core.job import Job, train_and_save
from textcls_core.text.tokens import tokenise


def _fit_fasttext(train: str, validation: str, test: str, epochs: int, rate: float, threads: int) -> tuple[float, ...]:
    import fasttext

    settings = {"wordNgrams": 2, "thread": threads, "verbose": 0, "dim": 32, "bucket": 500_000}
    fit = timed(lambda: fasttext.train_supervised(train, epoch=epochs, lr=rate, **settings))
    fit.value.save_model(f"{train}.bin")
    return fit.value.test(validation)[1], fit.value.test(test)[1], fit.seconds, Path(f"{train}.bin").stat().st_size


def _fasttext(corpus: Corpus, folder: Path) -> None:
    """On our tokens, with 1- and 2-grams. Its epochs and learning rate are chosen on validation; one fit is timed."""

    def write(split: str) -> str:
        rows = corpus.split(split).sample(frac=1, random_state=0)
        tokens = tokenise(rows.text.tolist(), "auto", 5000)
        words = [tokens.words[form] for form in tokens.form]
        end = 0
        lines = []
        for label, length in zip(rows.label, tokens.lengths, strict=True):
            lines.append(f"__label__{label} {' '.join(words[end : (end := end + length)])}\n")
        (folder / split).write_text("".join(lines), encoding="utf-8")
        return str(folder / split)

    reading = timed(lambda: write("train"))
    validation = write("validation")
    test = write("test")
    # A new process for each fit: with few threads, fastText leaves part of its matrix uninitialised.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        settings = ((10, 0.1), (10, 0.5), (25, 0.5))
        fits = [
            pool.submit(_fit_fasttext, reading.value, validation, test, *one, torch.get_num_threads())
            for one in settings
        ]
        _, accuracy, seconds, size = max((fit.result() for fit in fits), key=itemgetter(0))  # by validation alone
    show(f"{corpus.name}: fastText", f"{accuracy:.1%}; {size / 1e6:.1f} MB; {reading.seconds + seconds:.0f} s")


def rivals(device: torch.device) -> None:
    """Test accuracy, size and training time."""
    for name in ("hotel-reviews", "thucnews-titles", "en-reviews"):
        corpus = load_corpus(name)
        with tempfile.TemporaryDirectory() as folder:
            _fasttext(corpus, Path(folder))
            card = train_and_save(Job(model="svm", data=name, device=device.type), corpus, Path(folder, "svm")).card_
            size = sum(file.stat().st_size for file in Path(folder, "svm").iterdir())
        assert card.test
        show(f"{name}: `svm`", f"{card.test.accuracy:.1%}; {size / 1e6:.1f} MB; {card.seconds:.0f} s")


def defaults(device: torch.device) -> None:
    """Default settings against the SVM, on three corpora read as a user's CSV files."""
    for name in ("hotel-reviews", "mr", "r8"):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"{name}.csv")
            write_rows(path, [("text", "label"), *load_corpus(name).rows[["text", "label"]].values])
            corpus = load_corpus(path)
        cards = {
            model: Job(model=model, data=name, device=device.type).run(corpus).card_ for model in ("svm", *HEADLINE)
        }
        scores = {model: 100 * card.test.accuracy for model, card in cards.items() if card.test}
        show(f"{name}: svm", f"{scores['svm']:.1f}%")
        for model in HEADLINE:
            show(f"{name}: {model}, less the SVM", f"{scores[model] - scores['svm']:+.2f} points")
