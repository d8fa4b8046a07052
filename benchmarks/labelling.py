"""Uncertainty sampling, multi-label models, and a model behind HTTP."""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from benchmarks.live import ask, chromium, model_server, server
from benchmarks.measuring import against, show, timed
from textcls_core import load, load_corpus
from textcls_core.data.writing import write_rows
from textcls_core.experiments.job import Job
from textcls_core.labelling.guessing import RANDOM_START, Guesser
from textcls_core.labelling.learner import CANDIDATES
from textcls_core.text.language import detect_language

SIZES, DRAWS, STEP = (100, 200, 400), 5, 20

_TIME_A_KEY = """() => { window.took = new Promise(resolve => {
  const text = () => document.querySelector(".st-key-to-label")?.textContent;
  const before = text();
  let pressed;
  document.addEventListener("keydown", () => (pressed = performance.now()), { once: true, capture: true });
  const watcher = new MutationObserver(() => {
    if (text() === before) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
  });
  watcher.observe(document.body, { childList: true, subtree: true, characterData: true });
}) }"""


def _accuracies(model: str, pool: pd.DataFrame, test: pd.DataFrame, by_uncertainty: bool) -> list[float]:
    """At each of SIZES. The corpus's labels stand in for the person."""
    waiting, language = dict(zip(pool.text, pool.label, strict=True)), detect_language(test.text.tolist())
    labelled: dict[str, str] = {}
    found, guesser = [], None
    for size in range(STEP, SIZES[-1] + 1, STEP):
        texts = list(waiting)[: CANDIDATES[model]]
        if by_uncertainty and guesser and len(labelled) >= RANDOM_START:
            texts = [texts[place] for place, _ in guesser.by_uncertainty(texts)]
        labelled |= {text: waiting.pop(text) for text in texts[:STEP]}
        if by_uncertainty or size in SIZES:
            guesser = Guesser.of(model, language, labelled)
        if guesser and size in SIZES:
            found.append(float(np.mean(guesser.guesses(test.text.tolist()) == test.label.to_numpy())))
    return found


def doubt(device: torch.device) -> None:
    """Accuracy on validation texts at 100, 200 and 400 labels: by uncertainty sampling, and at random. Five draws."""
    for model, name in (("svm", "hotel-reviews"), ("svm", "r8"), ("svm", "thucnews-titles"), ("frozen-encoder", "mr")):
        corpus = load_corpus(name)
        test, pool = corpus.validation.sample(frac=1, random_state=0)[:1000], corpus.train.drop_duplicates("text")
        pool = pool.sample(2 * CANDIDATES[model] + SIZES[-1], random_state=0)
        for order, by_uncertainty in (("doubt", True), ("random", False)):
            draws = [
                _accuracies(model, pool.sample(frac=1, random_state=n), test, by_uncertainty) for n in range(DRAWS)
            ]
            show(f"{name}, {model}, {order}", "  ".join(f"{mean:.1%}" for mean in np.mean(draws, axis=0)))


def key(device: torch.device) -> None:
    """From a key press to the next text, painted, in Chromium, with 100,000 rows and the model learning."""
    titles = load_corpus("thucnews-titles").rows.text.tolist()
    rows = [(f"{titles[number % len(titles)]} {number}",) for number in range(100_000)]
    with tempfile.TemporaryDirectory() as home, server(Path(home)) as (_, address), chromium() as browser:
        write_rows(Path(home, "pool.csv"), [("text",), *rows])
        page, times = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en"), []
        page.set_default_timeout(120_000)
        page.goto(f"{address}/Label")
        page.locator("input[type=file]").set_input_files(Path(home, "pool.csv"))
        page.get_by_role("button", name="Start labelling").click()
        page.get_by_role("textbox", name="Name the classes").fill("a, b")
        page.get_by_role("button", name="Add").click()
        page.wait_for_selector(".st-key-to-label .tc-quote")
        for number in range(60):
            page.wait_for_timeout(800)
            page.evaluate(_TIME_A_KEY)
            page.keyboard.press("12"[number % 2])
            times.append(page.evaluate("window.took"))
    against("median", statistics.median(times), 200, at_most=True, unit=" ms")
    show("nine in ten within", f"{np.quantile(times, 0.9):.0f} ms")


def _on_emotions(model: str, target: int, device: torch.device) -> None:
    card = Job(model=model, data="emotions", device=device.type).run().card_
    assert card.test and card.validation
    show(f"{model}: validation, and seconds", f"{card.validation.macro_f1:.1%}, {card.seconds:.0f}")
    against(f"{model}: test macro F1", 100 * card.test.macro_f1, target, unit="%")


def emotions(device: torch.device) -> None:
    """Logistic regression with several labels a text."""
    _on_emotions("tfidf-lr", 58, device)


def emotions_bert(device: torch.device) -> None:
    """bert with several labels a text, and its default settings. It takes about an hour on one core."""
    _on_emotions("bert", 61, device)


def http(device: torch.device) -> None:
    """A batch over HTTP against the same in this process; and 32 clients at once."""
    name, texts = "zh-reviews/cahan-taught", load_corpus("zh-reviews").test.text.tolist()[:1600]
    model = load(name, "cpu")
    expected = [answer.confidence for answer in model.classify(texts)]
    with model_server(name) as port:
        pairs = [
            (
                timed(lambda: model.classify(texts)).seconds,
                timed(lambda: ask(port, "/predict", {"texts": texts})).seconds,
            )
            for _ in range(5)
        ]
        here, there = np.median(pairs, axis=0)
        against(f"{len(texts) / there:,.0f} texts a second; of the rate here", 100 * here / there, 80, unit="%")
        started = time.perf_counter()
        with ThreadPoolExecutor(32) as clients:
            answers = list(clients.map(lambda text: ask(port, "/predict", {"texts": [text]})[1][0], texts))
    np.testing.assert_allclose([max(one["probabilities"].values()) for one in answers], expected, atol=1e-4)  # type: ignore[arg-type]
    show("32 clients, none wrong or crossed", f"{len(texts) / (time.perf_counter() - started):,.0f} requests a second")
