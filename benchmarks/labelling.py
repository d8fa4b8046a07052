"""Shares from labels, uncertainty sampling, the wait after a key, and a model behind HTTP."""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from benchmarks.live import ask, chromium, model_server, server
from benchmarks.measuring import show, timed
from textcls_core import load, load_corpus
from textcls_core.data.writing import write_rows
from textcls_core.evaluation.intervals import wilson
from textcls_core.labelling.guessing import Guesser, Start
from textcls_core.labelling.learner import CANDIDATES
from textcls_core.models.text_features import Features
from textcls_core.reports.shares import Rows, corrected_share
from textcls_core.text.language import detect_language

SIZES = (100, 200, 400)
DRAWS = 5
STEP = 20
_SCORED = 1000

# It is added before the page's own listener, which lets no later one see the key.
_NOTE_A_KEY = 'addEventListener("keydown", event => (window.pressed = event.timeStamp), true)'
_TIME_A_KEY = """() => { window.took = new Promise((resolve, reject) => {
  const text = () => document.querySelector(".st-key-to-label")?.textContent;
  const before = text();
  const deadline = setTimeout(() => reject(new Error("The key brought no new text.")), 30000);
  const watcher = new MutationObserver(() => {
    if (text() === before) return;
    watcher.disconnect();
    clearTimeout(deadline);
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - window.pressed)));
  });
  watcher.observe(document.body, { childList: true, subtree: true, characterData: true });
}) }"""


def _guesser(rows: pd.DataFrame, start: str = "") -> tuple[Guesser, np.ndarray]:
    """With no encoder, as on a default installation. It comes with [texts, classes] the true labels."""
    texts = rows.text.tolist()
    classes = np.array(sorted(set(rows.label)), dtype=object)
    features = Features.of(texts, detect_language(texts), encode=False)
    first = Start.of(load(start, "cpu"), texts) if start else None
    guesser = Guesser.of(features, first, {name: name for name in classes}, several=False)
    return guesser, rows.label.to_numpy(object)[:, None] == classes


def _accuracies(guesser: Guesser, y: np.ndarray, waiting: list[int], by_uncertainty: bool) -> list[float]:
    """On the first `_SCORED` texts, at each of SIZES. The corpus's labels stand in for the person."""
    known = np.zeros(0, int)
    found = []
    p = None
    for size in range(STEP, SIZES[-1] + 1, STEP):
        waiting = [text for text in waiting if text not in known]
        asked = guesser.by_uncertainty(p, waiting[:CANDIDATES]) if by_uncertainty and p is not None else waiting
        known = np.r_[known, asked[:STEP]]
        if by_uncertainty or size in SIZES:
            p = guesser.probabilities(known, y[known])
        if p is not None and size in SIZES:
            found.append(float(np.mean(p[:_SCORED].argmax(axis=1) == y[:_SCORED].argmax(axis=1))))
    return found


def doubt(device: torch.device) -> None:
    """Accuracy on 1,000 other texts at 100, 200 and 400 labels: by uncertainty sampling, and at random. Five draws."""
    for name in ("hotel-reviews", "r8", "thucnews-titles"):
        guesser, y = _guesser(load_corpus(name).train.drop_duplicates("text").sample(4000, random_state=0))
        orders = [np.random.default_rng(draw).permutation(range(_SCORED, len(y))).tolist() for draw in range(DRAWS)]
        for way, by_uncertainty in (("doubt", True), ("random", False)):
            draws = [_accuracies(guesser, y, order, by_uncertainty) for order in orders]
            show(f"{name}, {way}", "  ".join(f"{mean:.1%}" for mean in np.mean(draws, axis=0)))


def _interval_and_count(guesser: Guesser, y: np.ndarray, known: np.ndarray) -> np.ndarray:
    """[classes, 3] whether the interval covers, its half-width, and that of simply counting the same labels."""
    texts = np.arange(len(y))
    sampled = np.isin(np.arange(len(y)), known)
    p = guesser.cross_fitted(known, y[known])
    given = np.where(sampled[:, None], y, np.nan)
    rows = Rows.of(texts, np.zeros(len(y)), p, given, sampled, np.zeros(len(y), bool))
    found = []
    for column, truth in enumerate(y.mean(axis=0)):
        low, high = corrected_share(rows, column)[1]
        found.append((low <= truth <= high, (high - low) / 2, np.ptp(wilson(y[known, column].sum(), len(known))) / 2))
    return np.array(found)


def shares(device: torch.device) -> None:
    """The 95% interval of a share among 3,000 test texts, from labels in a random order. A mean over the classes."""
    for name, model, draws in (
        ("zh-reviews", "cahan-taught", 400),
        ("en-reviews", "cahan-taught", 400),
        ("thucnews-titles", "cgga", 60),
    ):
        rows = load_corpus(name).test.drop_duplicates("text").sample(3000, random_state=0)
        for start in ("", f"{name}/{model}"):
            (guesser, y) = _guesser(rows, start)
            random = np.random.default_rng(0)
            for size in (100, 300):
                found = np.vstack(
                    [_interval_and_count(guesser, y, random.permutation(len(y))[:size]) for _ in range(draws)]
                )
                covered, ours, counted = found.mean(axis=0)
                figures = f"covers {covered:.1%}; ±{100 * ours:.1f} against ±{100 * counted:.1f} ({ours / counted:.2f})"
                show(f"{start or name}, {size} labels", f"{figures}; wider in {np.mean(found[:, 1] > found[:, 2]):.0%}")


def key(device: torch.device) -> None:
    """From a key press to the next text, painted, in Chromium, with 100,000 rows and the model learning."""
    titles = load_corpus("thucnews-titles").rows.text.tolist()
    rows = [(f"{titles[number % len(titles)]} {number}",) for number in range(100_000)]
    with tempfile.TemporaryDirectory() as home, server(Path(home)) as (_, address), chromium() as browser:
        write_rows(Path(home, "pool.csv"), [("text",), *rows])
        page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en")
        times = []
        page.set_default_timeout(120_000)
        page.add_init_script(_NOTE_A_KEY)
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
    show("The median, and the 90th percentile", f"{statistics.median(times):.0f} and {np.quantile(times, 0.9):.0f} ms")


def http(device: torch.device) -> None:
    """A batch over HTTP against the same in this process; and 32 clients at once."""
    name = "zh-reviews/cahan-taught"
    texts = load_corpus("zh-reviews").test.text.tolist()[:1600]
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
        rate = f"{len(texts) / there:,.0f} texts a second, which is {here / there:.0%} of the rate in Python"
        show(f"{len(texts):,} texts in one request", rate)
        started = time.perf_counter()
        with ThreadPoolExecutor(32) as clients:
            answers = list(clients.map(lambda text: ask(port, "/predict", {"texts": [text]})[1][0], texts))
    np.testing.assert_allclose([max(one["probabilities"].values()) for one in answers], expected, atol=1e-4)  # type: ignore[arg-type]
    show(
        "32 clients, one text in each request", f"{len(texts) / (time.perf_counter() - started):,.0f} requests a second"
    )
